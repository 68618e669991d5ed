"""Reads a formula, with its name and its working."""

import re

from ..algebra.notation import FormulaError, Notation, Tree
from ..algebra.parser import parse
from . import prose
from .text import UnreadableAnswer, plain

WORDS = (prose.FILLER - {"i"}) | prose.word_set(
    "bit bits time steps operations total overall complexity cost order all worst case"
)
_PHRASES = {
    r"^(-?\d+),(\d+)$": r"\1.\2",
    r"\|([^|]+)\|": r" abs(\1)",
    r"\blog,? base (\d+)(?: of)?": r"log_\1 ",
    " plus ": " + ",
    " minus ": " - ",
    " times ": " * ",
    " squared": "^2",
}


def formula(text: str, notation: Notation) -> list[Tree]:
    """Each step of the working. The last is the answer, and the others claim to equal it."""
    text = prose.claim(plain(text))
    prose.refuse_doubt(text)
    prose.refuse_denial(text)
    try:
        return _working(text, notation)
    except UnreadableAnswer:
        working, aside = prose.remark(text)
        # A symbol in it may be a mistyped factor, or a second answer.
        if not prose.is_aside(aside) or re.search(r"(?<!\bin )(?<!\bof )\b[b-z]\b|[^a-z ,.-]", aside, re.I):
            if aside and text[len(working)] in ",;":
                raise UnreadableAnswer(
                    "hedged", f"it goes on after {working[-30:]!r}. Give one formula"
                ) from None
            raise
    return _working(working, notation)


def _working(text: str, notation: Notation) -> list[Tree]:
    *earlier, last = prose.steps(text) or [""]
    found = []
    for place, step in enumerate(earlier):
        try:
            tree = _step(step, notation)
        except UnreadableAnswer:
            if not prose.is_restatement(step, is_first=place == 0):
                raise
        else:
            found += [] if place == 0 and isinstance(tree, str) else [tree]  # A lone symbol is a name.
    end = _step(last, notation)
    if found and end == 0:
        raise UnreadableAnswer("equation", "it is an equation. Give the formula, without '= 0'")
    return [*found, end]


def _step(text: str, notation: Notation) -> Tree:
    text = prose.trimmed(text, WORDS).rstrip(" .,;")
    for pattern, meaning in (_PHRASES | dict(notation.phrases)).items():
        text = re.sub(pattern, meaning, text, flags=re.I)
    try:
        return parse(text, notation)
    except FormulaError as error:
        raise UnreadableAnswer("malformed", str(error)) from None
