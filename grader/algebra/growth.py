"""Compares growth rates, up to a constant factor and lower-order terms, with SymPy."""

from typing import Any

import sympy

from .notation import Tree
from .symbolic import Expression, OutOfReach, expression

Order = tuple[Expression, Expression]  # The powers (a, b) in x^a * log(x)^b. Tuples compare as orders do.
CONSTANT: Order = (0, 0)
HELD_AT = 7  # The value of a size while another one grows.


def compare(answer: Tree, key: Tree, sizes: list[str], constants: list[str]) -> dict[str, Any]:
    """Whether the answer grows the "same" as the key, "faster" or "slower", or that is "unknown".

    Returns that "verdict", and under "growing" the sizes that show it when they grow and the others stay.
    The key must be one product of powers and logarithms.
    """
    variables = [sympy.Symbol(name, positive=True) for name in sizes]
    known = dict(zip(sizes, variables, strict=True)) | dict.fromkeys(constants, sympy.Integer(HELD_AT))
    expected = expression(key, known)
    try:
        ratio = sympy.expand(expression(answer, known) / expected)
        if ratio.has(sympy.zoo, sympy.nan):
            raise OutOfReach
        rays = [[variable] for variable in variables] + [variables]
        limits = [(_limit(ratio, ray, variables), ray) for ray in rays]
    except Exception:  # SymPy gives up in many ways, and an odd answer is no error of the grader's.
        return {"verdict": "unknown", "growing": []}
    for limit, ray in limits:
        if limit.is_infinite:
            return {"verdict": "faster", "growing": list(map(str, ray))}
    for limit, ray in limits:
        if limit.is_zero:
            return {"verdict": "slower", "growing": list(map(str, ray))}
    return {"verdict": "same" if limits[-1][0].is_positive else "unknown", "growing": []}


def _limit(ratio: Expression, growing: list[Expression], variables: list[Expression]) -> Expression:
    """The ratio's limit as some variables grow together. The others stay symbols if they can."""
    size, *others = growing
    ratio = ratio.xreplace(dict.fromkeys(others, size))
    try:
        return _leading_limit(ratio, size)
    except OutOfReach:
        held = {variable: sympy.Integer(HELD_AT) for variable in variables if variable != size}
        return sympy.limit(ratio.xreplace(held), size, sympy.oo)


def _leading_limit(ratio: Expression, size: Expression) -> Expression:
    """The limit of a sum of powers and logarithms, read off its terms: far quicker than `sympy.limit`."""
    coefficients: dict[Order, Expression] = {}
    for term in sympy.Add.make_args(ratio):
        coefficient, rest = term.as_independent(size, as_Add=False)
        powers = rest.as_powers_dict()
        order = (powers.pop(size, sympy.S.Zero), powers.pop(sympy.log(size), sympy.S.Zero))
        if set(powers) - {1} or not all(power.is_Rational for power in order):
            raise OutOfReach
        coefficients[order] = coefficients.get(order, 0) + coefficient
    highest = max((order for order, total in coefficients.items() if total != 0), default=None)
    if highest is None or highest < CONSTANT:
        return sympy.S.Zero
    return coefficients[highest] if highest == CONSTANT else sympy.oo
