"""Renders one LaTeX formula as MathML, or as typed if any part of it would be lost."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from html import escape, unescape
from xml.etree.ElementTree import Element, fromstring, tostring

from math_core import LatexToMathML

MAX_FORMULA_LENGTH = 3_000
STACK_SIZE = 64 << 20  # Bytes.
MAX_DEPTH = 100  # Of elements. Browsers flatten a tree that is much deeper.
# These hide or overprint their arguments. A macro definition may also expand exponentially.
UNSAFE_COMMAND = re.compile(
    r"\\(?:[egx]?def|(?:future)?let|(?:re)?newcommand|providecommand|[hv]?phantom|(?:math)?[lrc]lap|smash)(?![a-zA-Z])"
)
# Each formula is converted alone, so automatic equation numbers would all be (1).
NUMBERED_ENVIRONMENT = re.compile(r"(\\(?:begin|end)\{(?:align|alignat|eqnarray|equation|gather|multline))\}")
LABEL = re.compile(r"\\label\{[^{}]*\}")
ALIASES = {"split": "aligned", "equation*": "gather*", "eqnarray*": "darray"}  # Of environments.
ENVIRONMENT_DELIMITER = re.compile(r"\\(begin|end)\{([a-z]+\*?)\}")
ENVIRONMENT = re.compile(r"\\begin\{([^{}]*)\}.*?\\end\{\1\}|\\substack\{(?:[^{}]|\{[^{}]*\})*\}", re.DOTALL)
LINE_BREAK = re.compile(r"\\\\(?!\s*(?:\\end|\\hline|\Z))")
UNSAFE_STYLE = re.compile(
    r"(?<!current)color|margin-left:(?!-0\.[0-2]\d*em)"
)  # A thin negative space is safe.
HTML_ENTITY = re.compile(r"&(?!(?:lt|gt|amp|quot);)\w+;")
NOTATIONS = {"", "box", "updiagonalstrike", "downdiagonalstrike", "horizontalstrike"}  # See prose.css.
RELATIONS = {*"=≠<>≤≥≈→⇒⇔"}
COMBINING_SLASH = "\N{COMBINING LONG SOLIDUS OVERLAY}"  # Many fonts draw it beside the negated symbol.

_CONVERTER = LatexToMathML(fancy_error=False, macros={"substack": r"\begin{subarray}{c}#1\end{subarray}"})


def render_formula(latex: str, is_block: bool) -> str | None:
    """Return the HTML for `latex`, or None if it must be shown as typed."""
    if len(latex) > MAX_FORMULA_LENGTH or UNSAFE_COMMAND.search(latex):
        return None
    conversion = _start_executor().submit(_convert_latex, _normalize_latex(latex), is_block)
    if conversion.exception():  # A syntax error, or a panic in the converter.
        return None
    math = conversion.result()
    if not ("".join(math.itertext()).strip() and _is_faithful(math)):
        return None
    row_break_count = len(math.findall(".//mtr")) - len(math.findall(".//mtable"))
    if row_break_count < len(LINE_BREAK.findall(latex)):
        return None
    for element in math.iter():
        element.attrib.pop("class", None)
    html = "".join(
        tostring(part, "unicode", short_empty_elements=False) for part in _split_at_relations(math)
    )
    return f'<span role="math">{html}</span>' if is_block else html


@cache
def _start_executor() -> ThreadPoolExecutor:
    """Return a thread with a large stack. The converter recurses, and an overflow would end the process."""
    executor, previous_size = ThreadPoolExecutor(1), threading.stack_size(STACK_SIZE)
    try:
        executor.submit(int).result()
    finally:
        threading.stack_size(previous_size)
    return executor


def _convert_latex(latex: str, is_block: bool) -> Element:
    mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=is_block)
    return fromstring(HTML_ENTITY.sub(lambda entity: escape(unescape(entity[0])), mathml))


def _normalize_latex(latex: str) -> str:
    latex = re.sub(r"\\.|%", lambda token: r"\%" if token[0] == "%" else token[0], latex)  # As in "50% of n".
    latex = NUMBERED_ENVIRONMENT.sub(r"\1*}", LABEL.sub("", latex))
    latex = latex.replace(r"\begin{eqnarray*}", r"\begin{darray}{rcl}")
    latex = ENVIRONMENT_DELIMITER.sub(
        lambda match: rf"\{match[1]}{{{ALIASES.get(match[2], match[2])}}}", latex
    )
    # Outside an environment, the converter ignores a line break.
    has_rows = re.search(r"\\\\|\\newline|(?<!\\)&", ENVIRONMENT.sub("", latex))
    latex = latex.replace(r"\newline", r"\\")
    return rf"\begin{{aligned}}{latex}\end{{aligned}}" if has_rows else latex


def _is_faithful(element: Element, depth: int = 0) -> bool:
    """Return whether a browser shows all of `element`, in the page's own colour."""
    return (
        depth <= MAX_DEPTH
        and (element.tag.startswith("m") or element.tag in ("b", "i", "code"))
        and element.tag not in ("mphantom", "merror")
        and COMBINING_SLASH not in (element.text or "")
        and NOTATIONS.issuperset(element.get("notation", "").split())
        and not {"href", "id"} & element.attrib.keys()
        and not UNSAFE_STYLE.search(element.get("style", ""))
        and all(_is_faithful(child, depth + 1) for child in element)
    )


def _split_at_relations(math: Element) -> list[Element]:
    """Browsers never wrap a <math> element, so a new one begins at each top-level relation."""
    parts: list[Element] = []
    for child in math:
        is_relation = child.tag == "mo" and child.text in RELATIONS
        if is_relation or not parts:
            parts.append(Element("math", displaystyle=str(math.get("display") == "block").lower()))
        child.attrib |= {"form": "infix"} if is_relation else {}
        parts[-1].append(child)
    return parts
