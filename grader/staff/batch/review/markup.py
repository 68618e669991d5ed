"""Students' Markdown, maths and code as HTML. All that they wrote stays text: no tags, links or pictures."""

import re
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from ....views.wording import plain
from .formulas import MAX_FORMULA_LENGTH, render_formula

LONGEST_SET = 50_000  # Characters. A longer text is shown as it is, at once.
CODE_STYLES = {"light": "default", "dark": "github-dark"}

REPEAT = f"{{1,{MAX_FORMULA_LENGTH}}}"
IN_PARAGRAPH = r"(?!\n *\n)"
# Code and escapes are matched too, so that no formula begins inside them.
FORMULA = re.compile(
    r"^ *(?P<fence>`{3,}+|~{3,}+)[^`\n]*+$.*?(?:^ *(?P=fence)|\Z)"
    rf"|(?P<ticks>`++)(?:(?:{IN_PARAGRAPH}.){REPEAT}?(?<!`)(?P=ticks)(?!`))?"
    rf"|\$\$(?P<block_dollars>.{REPEAT}?)\$\$"
    rf"|\\\[(?P<block_brackets>.{REPEAT}?)\\\]"
    rf"|(?P<block_environment>\\begin\{{(?P<name>[a-zA-Z]+\*?)\}}.{REPEAT}?\\end\{{(?P=name)\}})"
    rf"|\\\((?P<inline_brackets>.{REPEAT}?)\\\)"
    rf"|(?<!\d)\$(?P<inline_dollars>(?:{IN_PARAGRAPH}(?:\\.|[^\\$`])){REPEAT}+)\$(?!\d)"
    r"|\\.|\$\$",
    re.DOTALL | re.MULTILINE,
)
PLACEHOLDER = re.compile("\ue000(\\d+)\ue001")  # `plain` escapes private-use characters in the input.
# Markdown would drop these from working in plain text: 2*p*q, w^* + v^*, {a}_i + {b}_j, __init__, \{x\}.
LITERAL = re.compile(
    r"(?<=\^)[*_]+"
    r"|(?<=[^\s*_(\[\"'“])[*_]++(?![\s.,;:!?)\]\"'”]|\Z|-[a-z]{2})"
    r"|__[a-z]+__"
    r"|\\[^*_$#`\n]|\\(?=\n)"
)
MARKDOWN_SYNTAX = re.compile(r"[\s#*`~|:.)+_-]")


def markdown(text: str) -> Markup:
    """Formulas are replaced with placeholders during parsing, so that no Markdown rule applies in them."""
    text = plain(text.expandtabs(4))
    if len(text) <= LONGEST_SET:
        formulas: list[re.Match[str]] = []

        def extract_formula(match: re.Match[str]) -> str:
            if match.lastgroup in (None, "fence", "ticks"):
                return match[0]
            formulas.append(match)
            return f"\ue000{len(formulas) - 1}\ue001"

        source = FORMULA.sub(extract_formula, text)
        tokens = _MARKDOWN.parse(source)
        if _is_whole(source, tokens):
            for token in tokens:
                if token.type in ("fence", "code_block"):
                    token.info = ""
                    token.content = PLACEHOLDER.sub(lambda index: formulas[int(index[1])][0], token.content)
            html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
            return Markup(PLACEHOLDER.sub(lambda index: _render_match(formulas[int(index[1])]), html))
    return Markup("<pre>{}</pre>").format(text)


def _is_whole(text: str, tokens: Sequence[Token]) -> bool:
    """Markdown drops a table's extra cells, the words after a code fence, and what is nested deeply."""
    kept = "".join(token.content + re.sub(r"[^a-zA-Z0-9].*", "", token.info.strip()) for token in tokens)
    return len(MARKDOWN_SYNTAX.sub("", kept)) >= len(MARKDOWN_SYNTAX.sub("", text))


def _render_match(formula: re.Match[str]) -> str:
    group = formula.lastgroup or ""
    return render_formula(formula[group], group.startswith("block")) or f"<code>{escape(formula[0])}</code>"


def code(text: str, file: str = "") -> Markup:
    text = plain(text.expandtabs(4).replace("\r\n", "\n"))
    if len(text) > LONGEST_SET or file.lower().endswith(".txt"):
        return escape(text)
    lexer = get_lexer_by_name("octave" if file.lower().endswith(".m") else "python")
    return Markup(highlight(text, lexer, HtmlFormatter(nowrap=True)))


def code_styles() -> str:
    rules = {
        scheme: "\n".join(HtmlFormatter(style=style).get_token_style_defs(".code"))  # type: ignore[no-untyped-call]
        for scheme, style in CODE_STYLES.items()
    }
    return "\n".join(
        f"@media (prefers-color-scheme: {scheme}) {{\n{each}\n}}" for scheme, each in rules.items()
    )


def _parse_literal(state: StateInline, silent: bool) -> bool:
    if literal := LITERAL.match(state.src, state.pos, state.posMax):
        state.pending += "" if silent else literal[0]
        state.pos = literal.end()
    return bool(literal)


def _render_list_item(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """The marker is shown as typed: "- 2ab" may continue a formula, and "7." may follow "3."."""
    return f"<li><span>{tokens[index].info}{tokens[index].markup} </span>"


def _render_heading(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """In "# of nodes = 3", the sign is a word."""
    is_word = re.match(r"of\b|[a-z]+ *[=<>]", tokens[index + 1].content)
    return f"<{tokens[index].tag}>{f'{tokens[index].markup} ' if is_word else ''}"


def _create_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
    # A line of working may begin with ">", or be "=" or a fraction bar. An entity could forge a placeholder.
    parser.disable(["link", "image", "autolink", "reference", "blockquote", "lheading", "entity"])
    parser.inline.ruler.before("escape", "literal", _parse_literal)
    parser.add_render_rule("list_item_open", _render_list_item)
    parser.add_render_rule("heading_open", _render_heading)
    return parser


_MARKDOWN = _create_parser()
