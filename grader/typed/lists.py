"""Reads a list: of numbers, which may have labels, or of letters."""

import re
from fractions import Fraction
from typing import NamedTuple

from . import prose
from .numbers import WORDS, number
from .text import UnreadableAnswer, outline, plain, split, unwrapped

_DECIMAL_COMMA = re.compile(r"(?<![\d.,/])(\d{1,2}),(?=\d+(?![\d./]|,\d))")
_SEPARATOR = r"(?i)[,;]? (?:and|&) |;"
_COMMA = r"(?<!/\d),|,(?!\d{3}(?![\d/]))"  # But not that of 35/5,686, which `number` has a message for.
_NO_LABEL = "(?!)"
_NAMES = WORDS | prose.word_set("count counts errors candidates neighbours neighbors nearest list")
_MATHS = re.compile(r"\\[a-z]+|\b(?:log|bits?|percent)|(?<=\d)e(?=[-+]?\d)|(?<=[\d)]) ?x ?(?=[\d(])", re.I)


class Numbers(NamedTuple):
    values: list[Fraction]
    labels: list[str]  # One for each value, or none at all.


def items(text: str, whole: bool = False) -> list[str]:
    """Among `whole` numbers, a comma between digits is a decimal comma only if semicolons separate."""
    text = unwrapped(text)
    if not whole:
        text = _DECIMAL_COMMA.sub(r"\1.", text)
    return split(text, _SEPARATOR if ";" in text else f"{_SEPARATOR}|{_COMMA}")


def numbers(text: str, label: str = _NO_LABEL, places: int = 3, whole: bool = False) -> Numbers:
    """`label` is a pattern. Labels may stand before or after their numbers, or together before them all."""
    text, label = prose.without_reason(plain(text)), f"(?i:{label})"
    prose.refuse_doubt(text)
    prose.refuse_denial(text)
    heading, text = _heading(text, label)
    pieces = items(text, whole)
    if len(pieces) == 1:
        pieces = _spaced(pieces[0], label)
    if not pieces:
        raise UnreadableAnswer("malformed", "it holds no number")
    found = [_labelled(piece, label) for piece in pieces]
    labels = [*heading, *(name for name, _ in found if name)]
    if labels and len(labels) != len(found):
        raise UnreadableAnswer(
            "labels", "its labels and numbers do not pair up. Label each number once, or none"
        )
    if len({each.lower() for each in labels}) < len(labels):
        raise UnreadableAnswer("labels", "it gives one label to two numbers")
    return Numbers([number(value, places).value for _, value in found], labels)


def letters(text: str) -> list[str]:
    """In capitals. Each may have a remark in brackets."""
    text = re.sub(r" \([^()]{4,}\)", " ", _heading(prose.without_reason(plain(text)), _NO_LABEL)[1])
    prose.refuse_doubt(text)
    prose.refuse_denial(text)
    words = re.findall(r"[^ ,;.&()\[\]{}]+", text)
    words = [word for word in words if word.lower() not in ("and", "node", "nodes", "only", "the")]
    if len(words) == 1 and re.fullmatch("[A-Z]{2,4}", words[0]):
        words = list(words[0])
    if strange := [word for word in words or [text] if not re.fullmatch("[A-Za-z]", word)]:
        raise UnreadableAnswer("malformed", f"{strange[0][:20]!r} is not a letter")
    found = [word.upper() for word in words]
    if len(set(found)) < len(found):
        raise UnreadableAnswer("repeated", "it gives a letter twice")
    return found


def _heading(text: str, label: str) -> tuple[list[str], str]:
    """The labels of "(-, +) = (8, 12)", and the rest. A plain name, as in "counts = (12, 8)", is dropped."""
    if found := re.search("[=:]", outline(text)):
        head, rest = text[: found.start()].strip(), text[found.end() :]
        names = items(head)
        if len(names) > 1 and all(re.fullmatch(label, each) for each in names):
            return names, rest
        if set(head.lower().split()) <= _NAMES:
            return [], rest
    return [], text


def _spaced(text: str, label: str) -> list[str]:
    """The items of a list that has nothing but labels or spaces between them."""
    if re.match(label, text):
        return split(text, rf"(?<=[\d%)}}]) (?={label})")
    if re.search(rf"{label}\)?$", text):
        return split(re.sub(rf"({label}\)?)[ /]*(?=\d)", r"\1;", text), ";")
    return split(text, r"(?<=[\d%)}]) (?=[\d.(\\])")


def _labelled(piece: str, label: str) -> tuple[str, str]:
    """A label that cannot be tied to its number is refused, as it would otherwise go unheeded."""
    name = (
        rf"[(\[]?(?i:for |of |if |class |node |prun\w+ |[a-z]+[(\[_])*(?P<label>{label})(?: is pruned)?[)\]]?"
    )
    own, value = "", piece
    for pattern in (
        rf"{name} ?(?:=>|[:=≈,]|-(?= )|is )? ?(?P<value>[\d.(\\≈].*)",
        rf"(?P<value>.*?[\d%)}}]) ?{name}(?: examples)?",
    ):
        if found := re.fullmatch(pattern, unwrapped(piece)):
            own, value = found["label"], found["value"]
            break
    words = _MATHS.sub(" ", value)
    is_named = re.search(r"[^\W\d] ?[:=]|\d \([^\W\d]+\)$", words)
    if is_named or (re.search(r"[^\W\d]", words) and re.search(label, words)):
        raise UnreadableAnswer("labels", f"the label in {piece[:30]!r} cannot be read")
    return own, value
