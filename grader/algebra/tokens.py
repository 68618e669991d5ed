"""Cuts plain text into tokens, giving each thing's many spellings one name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .notation import LABEL, FormulaError, Notation


class Token(NamedTuple):
    kind: str  # "number", "symbol", "function", "sum", "mean", "end", or the sign itself.
    value: str
    start: int
    end: int


FUNCTIONS = ("log", "ln", "lg", "exp", "sqrt", "abs", "ceil", "floor", "frac")
BOUNDS = ("O", "Theta", "Θ", "θ", "bigO", "bigTheta", "\N{GREEK CAPITAL LETTER OMICRON}")
SIGNS = {sign: sign for sign in "+-*/^(),_"} | {"**": "^", "[": "(", "{": "(", "]": ")", "}": ")"}
SUM_LIMITS = {
    ("1", "i"): "sum_left",
    ("1", "n_left"): "sum_left",
    ("i+1", "n"): "sum_right",
    ("n_left+1", "n"): "sum_right",
    ("1", "n"): "sum",
}

_TOKEN = re.compile(
    rf"""
      (?P<blank>     \s+ )
    | (?P<limits>    (?:\\?sum|Σ) _[{{(] \s*[a-z]\s*= (?P<first>[^{{}}()]*) [}})]
                     \s* \^ (?P<last>\w|\{{[^{{}}]*\}}|\([^()]*\)) )
    | (?P<number>    (?:[0-9]+\.?[0-9]*|\.[0-9]+) (?:[eE][+-]?[0-9]+)? )
    | (?P<sign>      {"|".join(map(re.escape, sorted(SIGNS, key=len, reverse=True)))} )
    | (?P<natural>   (?:np|numpy|math)\.log (?=\s*\() )
    | (?P<mean>      (?:(?:np|numpy)\.)? (?:mean|average|avg) (?=\() )
    | (?P<word>      (?:(?:np|numpy|math)\.)? (?: \\?[A-Za-zΘθ\u039f]+ | [Σ√] )
                     (?: _[A-Za-z]+ | _\{{[A-Za-z]+\}} )* )
    """,
    re.VERBOSE,
)
_DECORATION = re.compile(r"^(?:np|numpy|math)\.|[\\{}]")


def tokenize(text: str, notation: Notation) -> Iterator[Token]:
    """The tokens of a formula, and then an "end" token."""
    words, position = _vocabulary(notation), 0
    while position < len(text):
        match = _TOKEN.match(text, position)
        if not match:
            raise FormulaError(f"{text[position]!r} at character {position + 1} has no meaning in a formula")
        yield from (Token(kind, value, *match.span()) for kind, value in _read(match, words, notation))
        position = match.end()
    yield Token("end", "", position, position)


Meaning = tuple[str, str]  # A token's kind and value.


def _vocabulary(notation: Notation) -> dict[str, Meaning]:
    words = {name: ("function", name) for name in FUNCTIONS}
    words |= {"√": ("function", "sqrt"), "e": ("symbol", "e"), "_": ("_", "")}
    words |= dict.fromkeys(BOUNDS if notation.growth else (), ("function", "O"))
    words |= {name: ("symbol", name) for name in notation.symbols}
    if notation.sums:
        words |= {name: ("sum", name) for name in notation.sums}
        words |= {LABEL + index: ("symbol", LABEL) for index in ("", "_i", "_j", "_k")}
        words |= {name.replace("sum", "Σ"): ("sum", name) for name in notation.sums}
    words |= {alias: words[name] for alias, name in notation.aliases.items() if name in words}
    return words | {name.replace("_", ""): meaning for name, meaning in words.items() if len(name) > 3}


def _read(match: re.Match[str], words: dict[str, Meaning], notation: Notation) -> list[Meaning]:
    typed, where = match[0], f"at character {match.start() + 1}"
    match match.lastgroup:
        case "blank":
            return []
        case "number":
            return [("number", typed)]
        case "sign":
            return [(SIGNS[typed], typed)]
        case "natural":
            return [("function", "ln")]
        case "mean" if "sum" in notation.sums:
            return [("mean", "sum")]
        case "limits":
            first, last = (re.sub(r"[\s{}()]", "", match[limit]) for limit in ("first", "last"))
            if (name := SUM_LIMITS.get((first, last), "")) in notation.sums:
                return [("sum", name)]
    if meanings := _split(_DECORATION.sub("", typed), words):
        return meanings
    allowed = ", ".join([*notation.symbols, *(f"{name}(...)" for name in notation.sums)]) or "numbers only"
    raise FormulaError(f"{typed!r} {where} is not part of this question, which allows {allowed}")


def _split(word: str, words: dict[str, Meaning]) -> list[Meaning]:
    """Reads a run of letters such as "nlogn" as known words, longest first. Empty if it is not one."""
    meanings = []
    while word:
        fits = [name for name in words if word[: len(name)].lower() == name.lower()]
        longest = [name for name in fits if len(name) == max(map(len, fits))]
        # Letter case matters only where it tells two words apart.
        found = {words[name] for name in [name for name in longest if word.startswith(name)] or longest}
        if len(found) != 1:
            return []
        meanings.append(found.pop())
        word = word[len(longest[0]) :]
    return meanings
