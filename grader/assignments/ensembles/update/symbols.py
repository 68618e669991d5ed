"""Traces a function's arithmetic into expression trees. This runs in the student's worker.

The trees have the form of `treegrade.algebra.notation.Tree`.
"""

import math
import numbers
from collections.abc import Callable
from typing import Any, NoReturn

MAX_SIZE = 500
MAX_DEPTH = 24


class Untraceable(BaseException):
    """The code needs a number. Not an `Exception`, so that it passes through the student's handlers."""


class Symbol:
    """Records the arithmetic done to it, and refuses whatever would let code branch on its value."""

    def __init__(self, tree: Any, refusals: list[None], size: int = 1, depth: int = 1) -> None:
        self.tree, self.refusals, self.size, self.depth = tree, refusals, size, depth

    def refuse(self, *ignored: object) -> NoReturn:
        self.refusals.append(None)  # Remembered, since a bare `except` may hide it.
        raise Untraceable

    __bool__ = __float__ = __int__ = __index__ = __round__ = __hash__ = refuse
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = refuse

    def lift(self, value: object) -> Symbol:
        if isinstance(value, Symbol):
            return value
        if not isinstance(value, numbers.Real) or not math.isfinite(value):
            self.refuse()
        number = float(value)
        return Symbol(int(number) if number.is_integer() and abs(number) < 2**53 else number, self.refusals)

    def apply(self, operator: str, *values: object) -> Symbol:
        operands = [self.lift(value) for value in values]
        size = 1 + sum(operand.size for operand in operands)
        depth = 1 + max(operand.depth for operand in operands)
        if size > MAX_SIZE or depth > MAX_DEPTH:
            self.refuse()
        return Symbol([operator, *(operand.tree for operand in operands)], self.refusals, size, depth)

    def __add__(self, other: object) -> Symbol:
        return self.apply("+", self, other)

    def __mul__(self, other: object) -> Symbol:
        return self.apply("*", self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: object) -> Symbol:
        return self + -self.lift(other)

    def __rsub__(self, other: object) -> Symbol:
        return -self + other

    def __truediv__(self, other: object) -> Symbol:
        return self * self.lift(other) ** -1

    def __rtruediv__(self, other: object) -> Symbol:
        return self**-1 * other

    def __pow__(self, other: object) -> Symbol:
        return self.apply("^", self, other)

    def __neg__(self) -> Symbol:
        return self * -1

    def __pos__(self) -> Symbol:
        return self

    def __abs__(self) -> Symbol:
        return self.apply("abs", self)


def trace(function: Callable[..., Any], *names: str) -> list[Any] | None:
    """The trees of what `function` returns for symbols with these names; None if it cannot take symbols."""
    refusals: list[None] = []
    symbols = [Symbol(name, refusals) for name in names]
    try:
        trees = [symbols[0].lift(result).tree for result in function(*symbols)]
    except Exception, Untraceable:
        return None
    return None if refusals else trees
