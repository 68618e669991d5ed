"""The facts about impurity on which keys and explanations rest, proved with SymPy."""

import pytest
from sympy import Interval, Rational, S, diff, limit, log, simplify, solveset, sqrt, symbols
from sympy.stats import Bernoulli, variance

p = symbols("p", real=True)
a, b, c = symbols("a b c", positive=True)
HALF = Rational(1, 2)

ENTROPY = -(p * log(p) + (1 - p) * log(1 - p)) / log(2)
GINI = 2 * p * (1 - p)
MINORITY = HALF - abs(p - HALF)
SMOOTH = {"entropy": ENTROPY, "gini": GINI, "root of gini": sqrt(GINI)}


def at_counts(expression, positives, negatives):
    return expression.subs(p, positives / (positives + negatives))


@pytest.mark.parametrize("name", SMOOTH)
def test_it_is_strictly_concave(name):
    """So, by Jensen's inequality, no gain is negative. Positive a and b give every p in (0, 1)."""
    assert simplify(at_counts(diff(SMOOTH[name], p, 2), a, b)).is_negative


@pytest.mark.parametrize("name", SMOOTH)
def test_it_bounds_the_error(name):
    """The error is linear on each half, so a concave function that bounds it at the ends does between."""
    impurity = SMOOTH[name]
    assert limit(impurity, p, 0, "+") == limit(impurity, p, 1, "-") == 0
    assert simplify(impurity.subs(p, HALF)) >= MINORITY.subs(p, HALF)


def test_entropy_bounds_gini():
    """Their difference is concave, and 0 at both ends."""
    assert solveset(diff(ENTROPY - GINI, p, 2).simplify() >= 0, p, Interval.open(0, 1)) == S.EmptySet
    assert limit(ENTROPY - GINI, p, 0, "+") == limit(ENTROPY - GINI, p, 1, "-") == 0


def test_the_error_is_at_least_half_the_gini():
    assert solveset(p < GINI / 2, p, Interval(0, HALF)) == S.EmptySet


def test_a_booleans_variance_is_half_its_gini():
    assert simplify(variance(Bernoulli("y", p)) - GINI / 2) == 0


def mass(impurity, positives, negatives):
    """What a child adds to its split's score."""
    return (positives + negatives) * at_counts(impurity, positives, negatives)


def test_weighting_a_class_scales_every_root_gini_score_alike():
    assert simplify(mass(sqrt(GINI), c * a, b) / mass(sqrt(GINI), a, b)) == sqrt(c)


@pytest.mark.parametrize("impurity", [ENTROPY, GINI, GINI / 2, MINORITY], ids=str)
def test_weighting_a_class_reverses_a_ranking_under_the_others(impurity):
    def lead(weight):
        """Of the split (8, 2), (2, 8) over (10, 6), (0, 4), whose pure child adds nothing."""
        first = mass(impurity, S(8) * weight, 2) + mass(impurity, S(2) * weight, 8)
        return mass(impurity, S(10) * weight, 6) - first

    assert lead(1) > 0 > lead(10)
