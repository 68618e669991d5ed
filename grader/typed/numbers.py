"""Reads one number, with its name, its unit and its working."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from ..algebra.notation import FormulaError, Notation, Tree
from ..algebra.numeric import evaluate
from ..algebra.parser import parse
from . import prose
from .text import UnreadableAnswer, plain, unwrapped

WORDS = prose.FILLER | prose.word_set(
    "about approx approximately around roughly circa ca rounded all total altogether only distinct different "
    "bit bits bits/symbol sh shannon shannons feature features binary attributes fraud frauds found gain "
    "gains leaf leaves level levels literal literals row rows test tests tree trees models values node nodes "
    "examples points payments branches cuts folds computations grown depth cut split threshold error mean "
    "entropy prediction predict predicts cost information ratio wrong misclassified unit units"
)
_COUNTING = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
_NAMED = {word: str(value) for value, word in enumerate(_COUNTING.split())} | {
    "half": "1/2",
    "one half": "1/2",
}
_DECIMAL = r"(?:\d+(?:\.\d*)?|\.\d+)"
_SPELLINGS = [
    (re.compile(pattern, re.I), meaning)
    for pattern, meaning in (
        (r"(log ?\(\d+),(?=\d+\))", r"\1, "),  # Here a comma comes before the base.
        (r"(?<![\w)] )(?<![^ (=≈-]),(?=\d)|(?<=\d),(?=\d)", "."),
        (r" ?(?:percent|per cent)\b", "%"),
        (r"(?<=\d)(?=bits?\b)", " "),
        (r" \(?(?:rounded )?(?:to )?\d ?(?:d\.?p|s\.?f|decimal places|decimals?)\b\.?\)?", ""),
        (r"(?<=\d) (?:out of|over) (?=\d)", "/"),
        (r"(?<=[\d)]) ?x ?(?=[\d(.]|log)", "*"),
        (r"(\.\d*?)(?:\\(?:overline|bar|dot) ?\{(\d+)\}|(\d)[\u0304\u0305\u0307])", r"\1" + r"\2\3" * 9),
        (r"(\.\d*(\d))(?: recurring| repeating|(?<=\2\2) ?\.\.\.)", r"\1" + r"\2" * 9),
        (r" ?\.{2,}", ""),
    )
]
_MIXED = re.compile(r"(-?)(\d+)(?:(?: and)? (\d+) ?/ ?(\d+)| ?\\frac ?\{(\d+)\} ?\{(\d+)\})")
_THOUSANDS = re.compile(r"(?<![\d.,])\d+ ?(?:/|\}\{) ?[1-9]\d{0,2}[.,]\d{3}(?!\d)")  # 5,686: 5686 or 5.686?
_ROUNDED = re.compile(r"[+-]?\d*\.(\d+)|[+-]?\d*\.?(\d*) ?%")
_LONE = re.compile(r"-?[\d./ %]+")
_SEVERAL = re.compile(rf"(?:between |from )?{_DECIMAL}%?(?:[,;]? (?:and |to )?|;){_DECIMAL}.*", re.I)


@dataclass(frozen=True)
class Number:
    tree: Tree
    value: Fraction
    last_place: float = 0  # Of a lone decimal, which may have been rounded there.


def number(text: str, places: int = 3, context: str = "") -> Number:
    """The value that the working ends in, or that this rounds, if it has fewer decimals than `places`.

    `context` is a pattern for words that this question allows beside the number, such as "at least".
    """
    text = plain(text)
    if _THOUSANDS.search(text):
        raise UnreadableAnswer(
            "thousands", "it may have a point or comma between the thousands. Leave that out"
        )
    text = re.sub(context, " = ", text, flags=re.I) if context else text
    for pattern, meaning in _SPELLINGS:
        text = pattern.sub(meaning, text)
    text = prose.claim(text)
    working, aside = prose.remark(text)
    again = _restated(working, aside) if aside else []
    if again is None:
        working, again = text, []
    alternatives = re.split(r"(?i),? or ", working, maxsplit=2)
    found = [step for each in alternatives for step in _working(each)] + again

    is_working, tolerance = len(alternatives) == 1 and not again, 10.0**-places
    for one, other in combinations(found, 2):
        if not _agree(one, other, tolerance * is_working):
            both = f"{float(one.value):.6g} and {float(other.value):.6g}"
            if is_working:
                raise UnreadableAnswer("steps-disagree", f"its steps disagree: they come to {both}")
            raise UnreadableAnswer("hedged", f"it gives two values, {both}. Give one")
    end = found[-1]
    for step in reversed(found):
        if end.last_place > 1.5 * tolerance and step.last_place < end.last_place and _rounds(end, step, 0):
            end = step
    return end


def _restated(working: str, aside: str) -> list[Number] | None:
    """The steps of a remark, as in "0.25 (1/4)". None if it is no remark, as in "2 + 3 (1/4)"."""
    aside = re.sub(r"(?i)^or ", "", aside)
    try:
        again = _working(aside)
    except UnreadableAnswer:
        return [] if prose.is_aside(aside) else None
    last = prose.trimmed((prose.steps(working) or [""])[-1], WORDS)
    if not _LONE.fullmatch(last):
        return None
    is_factor = not _LONE.fullmatch(aside) and len(again) == 1 and isinstance(again[0].tree, list)
    return None if is_factor and not _agree(_step(last), again[0], 0) else again


def _working(text: str) -> list[Number]:
    prose.refuse_doubt(text)
    prose.refuse_denial(re.sub(r"(?i)(?<!is) wrong$", "", text))
    *earlier, last = prose.steps(unwrapped(text)) or [""]
    found = []
    for place, step in enumerate(earlier):
        try:
            found.append(_step(step))
        except UnreadableAnswer:
            if not prose.is_restatement(step, is_first=place == 0):
                raise
    return [*found, _step(last)]


def _step(text: str) -> Number:
    text = unwrapped(prose.trimmed(text, WORDS))
    text = _NAMED.get(text.lower(), text)
    if mixed := _MIXED.fullmatch(text):
        sign, whole, above, below = (each for each in mixed.groups() if each is not None)
        if int(above) >= int(below):
            raise UnreadableAnswer(
                "ambiguous", "it may be a mixed number or a product. Put + or * between its parts"
            )
        text = f"{sign}({whole} + {above}/{below})"
    try:
        tree = parse(re.sub(rf"({_DECIMAL}) ?%", r"(\1/100)", text), Notation())
    except FormulaError as error:
        raise _explained(text, error) from None
    if (value := _value(tree)) is None:
        raise UnreadableAnswer(
            "no-value", "it has no value: it divides by zero, is undefined, or is too large"
        )
    rounded = _ROUNDED.fullmatch(text)
    last_place = 10.0 ** -(len(rounded[1]) if rounded[1] else len(rounded[2]) + 2) if rounded else 0
    return Number(tree, Fraction(value).limit_denominator(10**9), last_place)


def _explained(text: str, error: FormulaError) -> UnreadableAnswer:
    if _SEVERAL.fullmatch(text):
        return UnreadableAnswer("hedged", "it gives more than one number. Give one")
    if re.search(r"[<>]|\b(?:least|most|more|less|under|over|above|below)\b", text):
        return UnreadableAnswer("bound", "it gives a bound. Give the value itself")
    if re.search(r"\b[Oo]\.\d|\d[Oo]|\.[Oo]", text):
        return UnreadableAnswer("letter-for-digit", "it has the letter O where the digit 0 may be meant")
    if re.search(r"(?i)\bnats?\b", text):
        return UnreadableAnswer("unit", "it is in nats. Give bits, which take the logarithm to base 2")
    return UnreadableAnswer("malformed", str(error))


def _value(tree: Tree) -> float | None:
    try:
        value = evaluate(tree, {})
    except ArithmeticError, ValueError:
        return None
    return value if math.isfinite(value) else None


def _agree(one: Number, other: Number, tolerance: float) -> bool:
    slack = _slack(one) + _slack(other) + 1e-9
    if abs(one.value - other.value) <= slack + tolerance:
        return True
    finer, coarser = sorted((one, other), key=lambda each: each.last_place)
    return _rounds(coarser, finer, slack)


def _rounds(short: Number, full: Number, slack: float) -> bool:
    """Whether the one is the other, rounded or cut off."""
    beyond = float(full.value - short.value) * (-1 if short.value < 0 else 1)
    return -0.5001 * short.last_place - slack <= beyond < 0.9999 * short.last_place + slack


def _slack(step: Number) -> float:
    """How far arithmetic may be off, because the decimals in it were rounded."""
    values = () if step.last_place else map(_value, _nudged(step.tree))
    return sum(abs(value - float(step.value)) for value in values if value is not None)


def _nudged(tree: Tree) -> Iterator[Tree]:
    """With each decimal in turn moved by its rounding. One place, as in 0.5, is taken as exact."""
    if isinstance(tree, list):
        for place, operand in enumerate(tree[1:], 1):
            yield from ([*tree[:place], each, *tree[place + 1 :]] for each in _nudged(operand))
    elif isinstance(tree, float) and (places := len(f"{tree:.12f}".rstrip("0").partition(".")[2])) > 1:
        yield tree + 10.0**-places / 2
