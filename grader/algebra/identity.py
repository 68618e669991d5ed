"""Proves formulas equal, with SymPy."""

import sympy

from .notation import Tree
from .symbolic import Expression, expression


def prove(pairs: list[list[Tree]], definitions: dict[str, Tree]) -> list[bool]:
    """For each [answer, key], whether the two are equal for all values of the free symbols.

    `definitions` gives further symbols in terms of earlier ones. False means unproved, not unequal:
    only `numeric.refute` shows that.
    """
    known: dict[str, Expression] = {}
    for name, tree in definitions.items():
        known[name] = expression(tree, known)
    return [_equal(answer, key, known) for answer, key in pairs]


def _equal(answer: Tree, key: Tree, known: dict[str, Expression]) -> bool:
    expected = expression(key, known)
    try:
        readings = dict.fromkeys(expression(answer, known, base) for base in (2, sympy.E))
        return any(_vanishes(reading - expected) for reading in readings)
    except Exception:  # SymPy gives up in many ways, and an odd answer is no error of the grader's.
        return False


def _vanishes(difference: Expression) -> bool:
    if difference.has(sympy.log):
        difference = sympy.expand_log(difference, force=True)
    # Arithmetic in a field of fractions cancels as it goes, which is quicker than expanding.
    fractions, *_ = sympy.field(_unknowns(difference), sympy.QQ)
    return not fractions.from_expr(difference)


def _unknowns(part: Expression) -> list[Expression]:
    """The symbols, logarithms and the like of which an expression is a rational function."""
    if part.is_Rational:
        return []
    if part.is_Add or part.is_Mul or (part.is_Pow and part.exp.is_Integer):
        return list(dict.fromkeys(unknown for operand in part.args for unknown in _unknowns(operand)))
    return [part]
