import pytest

from treegrade.algebra.growth import compare
from treegrade.algebra.identity import prove
from treegrade.algebra.notation import SIDES, Notation
from treegrade.algebra.numeric import refute
from treegrade.algebra.parser import parse


def read(text):
    return parse(text, Notation(("n", "d", "K", "m"), tuple(SIDES), growth=True))


DEFINITIONS = {"n": read("sum(1)"), "m": read("sum(y) / n")}
POINTS = [{"K": 2, "left": [1], "right": []}, {"K": 3, "left": [1, 2], "right": [6]}]


@pytest.mark.parametrize(
    ("answer", "key", "equal"),
    [
        ("0.1 K + 0.2 K", "3K / 10", True),
        ("-log2(1/K)", "log2 K", True),
        ("log K", "log2 K", True),
        ("log K / ln 2", "log2 K", True),
        ("sum((y - m)^2) / n", "sum(y^2) / n - m^2", True),
        ("sum((y - sum(y)/n)^2)", "sum(abs(y - m)^2)", True),
        ("sum_left(y) + sum_right(y)", "n m", True),
        ("ln K", "log2 K", False),
        ("sum(y)^2", "sum(y^2)", False),
        ("sum(abs(y - m))", "sum((y - m)^2)", False),
        ("K + 0.000001", "K", False),
        ("K / (K - K)", "K", False),
        ("9^9^9^9", "K", False),
    ],
)
def test_a_formula_is_either_proved_or_refuted(answer, key, equal):
    answer, key = read(answer), read(key)
    assert prove([[answer, key]], DEFINITIONS) == [equal]
    assert (refute(answer, key, DEFINITIONS, POINTS, 1e-9) is None) == equal


def test_a_counterexample_holds_both_values():
    found = refute(read("sum(y)"), read("m"), DEFINITIONS, POINTS, 1e-9)
    assert (found["point"]["n"], found["got"], found["expected"]) == (3, 9, 3)


def test_a_formula_must_have_a_value_wherever_the_key_has():
    only_at_two = read("2 + sqrt(2 - K)")
    assert refute(only_at_two, read("K"), {}, POINTS, 1e-9)["got"] is None
    assert refute(read("K"), only_at_two, {}, POINTS, 1e-9) is None


@pytest.mark.parametrize(
    ("answer", "verdict", "growing"),
    [
        ("3 d n ln n", "same", ""),
        ("d (n log n + n) + 1000 d + n", "same", ""),
        ("K d (n - 1) log(n^2)", "same", ""),
        ("d n log(n + 1)", "same", ""),
        ("d n^2 log n / (n + 1)", "same", ""),
        ("d n log n + n^1.01", "faster", "n"),
        ("d n log n log log n", "faster", "n"),
        ("d n log(n d)", "faster", "d"),
        ("d n log(n + d)", "faster", "d"),
        ("d * 2^n", "faster", "n"),
        ("d n", "slower", "n"),
        ("n log n", "slower", "d"),
        ("d n + n log n", "slower", "nd"),
        ("0", "slower", "n"),
        ("-d n log n", "unknown", ""),
        ("n^9^9^9", "unknown", ""),
        ("n / 0", "unknown", ""),
    ],
)
def test_growth(answer, verdict, growing):
    found = compare(read(answer), read("d n log n"), ["n", "d"], ["K"])
    assert found == {"verdict": verdict, "growing": list(growing)}
