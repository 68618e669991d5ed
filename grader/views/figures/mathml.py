"""Typesets a formula's tree, putting back the minus signs, fractions and roots that parsing took out."""

from typing import cast

from markupsafe import Markup

from ...algebra.notation import SIDES, Tree
from ..wording import plain
from .numbers import number

SUM, PRODUCT, POWER, ATOM = range(4)  # How tightly a piece holds together.
MINUS, TIMES, SIGMA = "\N{MINUS SIGN}", "\N{DOT OPERATOR}", "\N{N-ARY SUMMATION}"


def typeset(tree: Tree) -> Markup:
    return Markup('<math display="block">{}</math>').format(_within(tree, SUM))


def _tag(name: str, *content: str) -> Markup:
    """Escapes whatever is not markup yet."""
    return Markup("<{0}>{1}</{0}>").format(name, Markup().join(content))


def _row(*content: str) -> Markup:
    return _tag("mrow", *content)


def _fenced(opening: str, piece: Markup, closing: str) -> Markup:
    """Brackets grow only around a fraction: without a maths font, browsers overdo it."""
    fence = Markup('<mo stretchy="{}">{}</mo>')
    grows = "true" if "<mfrac>" in piece else "false"
    return _row(fence.format(grows, opening), piece, fence.format(grows, closing))


def _within(tree: Tree, needed: int) -> Markup:
    piece, tightness = _piece(tree)
    return piece if tightness >= needed else _fenced("(", piece, ")")


def _piece(tree: Tree) -> tuple[Markup, int]:
    if (positive := _negated(tree)) is not None:
        return _row(_tag("mo", MINUS), _within(positive, PRODUCT)), SUM
    if isinstance(tree, str):
        name, _, index = plain(tree).partition("_")
        return (_tag("msub", _tag("mi", name), _tag("mi", index)) if index else _tag("mi", name)), ATOM
    if not isinstance(tree, list):
        return _tag("mn", number(tree, 15)), ATOM
    match tree:
        case ["+", first, *others]:
            return _row(_within(first, SUM), *map(_term, others)), SUM
        case ["*", *factors]:
            return _product(factors)
        case ["^", _, -1]:
            return _product([tree])
        case ["^", base, 0.5]:
            return _tag("msqrt", _within(base, SUM)), POWER
        case ["^", base, exponent]:
            return _tag("msup", _within(base, ATOM), _within(exponent, SUM)), POWER
        case ["exp", 1]:
            return _tag("mi", "e"), ATOM
        case ["abs", operand]:
            return _fenced("|", _within(operand, SUM), "|"), ATOM
        case [name, body] if name in SIDES:
            sign, side = _tag("mo", SIGMA), name.partition("_")[2]
            return _row(_tag("munder", sign, _tag("mtext", side)), _within(body, POWER)), PRODUCT
    name, operand = tree
    return _row(_tag("mi", name), _within(operand, ATOM + 1)), POWER


def _negated(tree: Tree) -> Tree | None:
    """What a tree is the negative of, if it begins with a minus sign."""
    match tree:
        case ["*", -1, operand]:
            return cast(Tree, operand)
        case ["*", first, *others] if (positive := _negated(first)) is not None:
            return ["*", positive, *others]
        case int() | float() if tree < 0:
            return -tree
    return None


def _term(tree: Tree) -> Markup:
    positive = _negated(tree)
    if positive is None:
        return _tag("mo", "+") + _within(tree, PRODUCT)
    return _tag("mo", MINUS) + _within(positive, PRODUCT)


def _product(factors: list[Tree]) -> tuple[Markup, int]:
    above: list[Tree] = []
    below: list[Tree] = []
    for factor in factors:
        match factor:
            case ["^", divisor, -1]:
                below.append(divisor)
            case _:
                above.append(factor)
    if below:
        return _tag("mfrac", _factors(above or [1]), _factors(below)), POWER
    return _factors(above), PRODUCT


def _factors(factors: list[Tree]) -> Markup:
    """Only the last factor may be left open: a sum sign would seem to cover those after it."""
    *leading, last = factors
    pieces = [_within(factor, POWER) for factor in leading] + [_within(last, PRODUCT if leading else SUM)]
    return _row(_tag("mo", TIMES).join(pieces))
