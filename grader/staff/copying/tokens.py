"""Splits code into functions, and those into tokens that layout, comments and names do not change.

One regular expression for each language reads any text, broken or not, in linear time. Pygments' lexers take
ten times as long, so they only lend their lists of words.
"""

import builtins
import keyword
import math
import re
from collections import Counter, deque
from dataclasses import dataclass, field

import numpy as np
from pygments.lexers.matlab import OctaveLexer

VARIABLE = ""
TOP_LEVEL = "top-level code"
ANSWERS_FILE = re.compile(r"answers[^/]*\.py$", re.IGNORECASE)
# Comparisons can be turned round, and MATLAB spells some things in two ways.
SYNONYMS = {">": "<", ">=": "<=", "~=": "!=", "&&": "&", "||": "|", "numel": "length"} | dict.fromkeys(
    ("endif", "endfor", "endwhile", "endfunction"), "end"
)
_COMMON = r"""
    | (?P<member> \.[^\W\d]\w* ) | (?P<name> [^\W\d]\w* ) (?P<call> (?=[ \t]*\() )?
    | (?P<number> (?:[0-9]+\.?[0-9]*|\.[0-9]+) (?:[eE][-+]?[0-9]+)? )
    | (?P<open> [(\[{] ) | (?P<close> [)\]}] )
    | (?P<operator> [<>=!~]= | \*\* | && | \|\| | [-+*/<>=~&|^%@:'] )
"""
_PYTHON = r"""
      (?P<indent> (?<!\\\n)^[ \t]*(?=[^\s\#]) )
    | (?P<skip> \#.* | (?:lazy[ ]+)?(?:from[ ]+[\w.]+[ ]+)?import[ ](?:\([^()]*\)|.*)
        | [rRbBfFtTuU]{0,2} (?P<quotes>"{3}|'{3}) (?s:.*?) (?:(?P=quotes)|\Z) )
    | (?P<header> def[ \t]+(?P<title>\w+) (?: (?s:(?!def[ \t]).)*? \)[ ]*(?:->[^:\n]{0,100})?: )? )
    | (?P<string> [rRbBfFtTuU]{0,2} (?: "(?:[^"\\\n]|\\.)*"? | '(?:[^'\\\n]|\\.)*'? ) )
"""
_MATLAB = r"""
      (?P<skip> ^[ \t]*[%\#]\{[ \t]*$ (?s:.*?) (?:^[ \t]*[%\#]\}|\Z) | (?:[%\#]|\.\.\.).* )
    | (?P<header> function\b (?:[^=(%\n]{0,200}=)? [ \t]* (?P<title>\w*) (?:[ \t]*\([^()]*\))? )
    | (?P<string> "[^"\n]*"? | (?<![\w)\]}.'])'(?:[^'\n]|'')*'? )
"""


@dataclass(frozen=True)
class Syntax:
    pattern: re.Pattern[str]
    keywords: frozenset[str]
    library: frozenset[str]  # Names that keep their meaning where they are called, or follow a dot.


PYTHON = Syntax(
    re.compile(_PYTHON + _COMMON, re.MULTILINE | re.VERBOSE),
    frozenset(keyword.kwlist),
    frozenset(
        name
        for owner in (
            builtins,
            math,
            np,
            np.ndarray,
            np.random,
            np.random.Generator,
            Counter,
            deque,
            list,
            set,
        )
        for name in dir(owner)
    ),
)
MATLAB = Syntax(
    re.compile(_MATLAB + _COMMON, re.MULTILINE | re.VERBOSE),
    frozenset(
        {"if", "elseif", "else", "for", "while", "switch", "case", "end", "break", "continue", "return"}
        | {"true", "false", "nargin", *SYNONYMS}
    ),
    frozenset([*OctaveLexer.builtin_kw, *OctaveLexer.function_kw, *OctaveLexer.mapping_kw]),
)


@dataclass
class Tokens:
    """The body of one function or method, with any functions inside it; or a file's top-level code."""

    name: str
    start: int  # Of its header, or else its first token, in the text.
    symbols: list[str] = field(default_factory=list)
    gaps: list[int] = field(default_factory=list)  # How many tokens ago a variable last came up, or 0.
    spans: list[tuple[int, int]] = field(default_factory=list)


def tokenize(path: str, text: str) -> list[Tokens]:
    """Return each function, then the top-level code. Signatures and typed answers are left out."""
    syntax = MATLAB if path.lower().endswith(".m") else PYTHON
    functions: list[Tokens] = []
    body = script = Tokens(TOP_LEVEL, 0)
    indent = own_indent = depth = statement_start = 0
    seen = script_seen = dict[str, int]()
    for token in syntax.pattern.finditer(text):
        kind, symbol, gap = token.lastgroup, token[0], 0
        if kind == "indent":
            indent = len(symbol)
            if (
                body is not script
                and indent <= own_indent
                and (depth <= 0 or text.startswith("def ", token.end()))
            ):
                body, depth, seen = script, 0, script_seen
            if not indent and depth <= 0:
                statement_start = _drop_constant(script, statement_start)
        elif kind == "header":
            if body is script or syntax is MATLAB:
                body, own_indent, depth, seen = Tokens(token["title"], token.start()), indent, 0, {}
                functions.append(body)
        elif kind == "skip":
            pass
        elif kind == "close":
            depth -= 1
        else:
            if kind in ("name", "call", "member"):
                symbol = symbol.removeprefix(".")
                if symbol not in syntax.keywords and (kind == "name" or symbol not in syntax.library):
                    place = len(body.symbols)
                    gap, seen[symbol], symbol = place - seen.get(symbol, place), place, VARIABLE
            elif kind == "open":
                depth += 1
                if symbol == "(":  # Formatters add and remove these.
                    continue
            elif kind == "number":
                symbol = str(float(symbol))
            elif kind == "string":
                symbol = '"'
            body.symbols.append(SYNONYMS.get(symbol, symbol))
            body.gaps.append(gap)
            body.spans.append(token.span())
    if _drop_constant(script, statement_start) and not ANSWERS_FILE.search(path):
        script.start = script.spans[0][0]
        functions.append(script)
    return functions


def _drop_constant(script: Tokens, start: int) -> int:
    """Remove the statement at index `start` if it assigns only literals. Return the new token count."""
    statement = script.symbols[start:]
    if statement[:2] == [VARIABLE, "="] and statement.count(VARIABLE) == 1:
        del script.symbols[start:], script.gaps[start:], script.spans[start:]
    return len(script.symbols)
