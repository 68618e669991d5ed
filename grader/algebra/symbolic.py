"""Turns trees into SymPy expressions."""

from collections.abc import Mapping
from typing import Any

import sympy

from .notation import LABEL, SIDES, Tree

type Expression = Any  # SymPy ships no types.

MAX_EXPONENT = 64
OPERATIONS = {
    "+": sympy.Add,
    "*": sympy.Mul,
    "ln": sympy.log,
    "exp": sympy.exp,
    "ceil": sympy.ceiling,
    "floor": sympy.floor,
    "abs": lambda value: sympy.sqrt(value**2),  # Unlike Abs, its square cancels without a proof of realness.
}


class OutOfReach(Exception):
    """A formula that is not worth handing to SymPy, or that it cannot settle."""


def expression(tree: Tree, known: Mapping[str, Expression], log_base: Expression = 2) -> Expression:
    """The tree, with the `known` symbols replaced. Decimals become the fractions that they spell."""
    if isinstance(tree, str):
        return known[tree] if tree in known else sympy.Symbol(tree, real=True)
    if not isinstance(tree, list):
        return sympy.Integer(tree) if isinstance(tree, int) else sympy.Rational(repr(tree))
    operator, *operands = tree
    values = [expression(operand, known, log_base) for operand in operands]
    if operator in SIDES:
        return sympy.Add(*(_total(values[0], side) for side in SIDES[operator]))
    if operator == "log":
        return sympy.log(values[0]) / sympy.log(log_base)
    if operator == "^":
        base, exponent = values
        if exponent.is_Rational and abs(exponent) > MAX_EXPONENT:
            raise OutOfReach
        return base**exponent
    return OPERATIONS[operator](*values)


def _total(term: Expression, side: str) -> Expression:
    """The sum of a polynomial over one side's labels, through symbols for the sums of their powers.

    An identity in those symbols holds for any number of labels.
    """
    label = sympy.Symbol(LABEL, real=True)
    if not term.is_polynomial(label):
        raise OutOfReach
    monomials = (part.as_coeff_exponent(label) for part in sympy.Add.make_args(sympy.expand(term)))
    return sympy.Add(*(factor * sympy.Symbol(f"{side}^{power}", real=True) for factor, power in monomials))
