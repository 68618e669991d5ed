import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from treegrade.algebra.notation import SIDES, FormulaError, Notation, is_arithmetic
from treegrade.algebra.numeric import evaluate
from treegrade.algebra.parser import MAX_LENGTH, parse
from treegrade.algebra.printing import printed
from treegrade.typed.formulas import formula

NOTATION = Notation(("n", "d", "K", "i", "n_left"), tuple(SIDES), {"n_l": "n_left"}, growth=True)
POINT = {"n": 8, "d": 3, "K": 16, "i": 2, "n_left": 5, "left": [1, 3], "right": [6]}

VALUES = {
    24: [
        *("n log n", "nlogn", "n*log(n)", "N LOG N", "n lg n", "nlog2n", "n log_2 n", "n log₂ n", "Θ(nd)"),
        *(
            "n·d",
            "n \N{MULTIPLICATION SIGN} d",
            r"$n \cdot d$",
            r"\mathcal{O}(nd)",
            r"\Theta\left(n\,d\right)",
        ),
        *("T(n, d) = O(dn)", "d * O(n)", "n \times d", "O(nd).", "[n]{d}", "log n d n / d"),
    ],
    64: ["n^2", "n**2", "n²", "n^{2}", "nn", "2^2^3 / 4", "--n^2", "6.4e1"],
    -64: ["-n^2", "\N{MINUS SIGN}n²"],
    4: [
        *("log2(K)", "log_2 K", r"\log_{2}{K}", "log(K, 2)", "log(K)/log(2)", "log K / log2", "np.log2(k)"),
        *("math.log(K, 2)", "ln K / ln 2", "log2(e) log_e K", "log 2n", "1/2n", "0.5 n", "sqrt(K)", "√K"),
        *(r"\frac{n}{2}", "\frac{n}{2}", r"\dfrac{n}{2}", "KL(p || q) = log K", "n * 2^-1"),
        *("sum_left(y)", "sumleft(y_j)", r"\sum_{j=1}^{i} y_j", "Σ_left y", "abs(-4)"),
    ],
    9: ["log^2 n", "(log n)^2", "log(n)^2", "log²n", "log_2^2 n", "log^2_2 n", "log2^2(n)"],
    6: ["log n^2", "2(n - n_left)", "2(n-n_L)", r"2(n - n_{\text{left}})", r"\sum_{j=i+1}^n y_j"],
    16: ["sum_left(y)^2"],
    10: ["sum_left(y^2)", "sum(y)", r"\sum_{j=1}^{i} (y_j)^2", "sum_left (y)^2"],
    math.log(16): ["ln(K)", "np.log(K)", "math.log(K)"],
}


@pytest.mark.parametrize(("text", "value"), [(text, value) for value in VALUES for text in VALUES[value]])
def test_spellings(text, value):
    (tree,) = formula(text, NOTATION)
    assert evaluate(tree, POINT) == pytest.approx(value)
    assert evaluate(parse(printed(tree), NOTATION), POINT) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("1/2n", "(1 / 2) * n"),
        ("-2/n d", "-(2 / n) * d"),
        ("n log n^2", "n * log(n^2)"),
        ("lg^2 n", "(log2(n))^2"),
        ("sum(y - d)^2", "(sum(y - d))^2"),
        ("n - (d - i)", "n - (d - i)"),
    ],
)
def test_a_reading_shows_its_products_and_brackets(text, reading):
    assert printed(parse(text, NOTATION)) == reading


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "missing at the end"),
        ("n +", "missing at the end"),
        ("(n + d", "a closing bracket is missing"),
        ("n + d)", "')' at character 6"),
        ("n2", "'2' at character 2 stands where an operator should be"),
        ("n + x", "'x' at character 5 is not part of this question, which allows n, d"),
        ("2(n - d) = 0", "'=' at character 10"),
        ("y + 1", "belongs inside a sum"),
        (r"\sum_{j=2}^{n} y_j", "allows n, d"),
        ("1e999", "too large"),
        ("(" * 50 + "n" + ")" * 50, "nests more than"),
        ("sqrt " * 50 + "n", "nests more than"),
        ("n" * (MAX_LENGTH + 1), "the limit is"),
        ("__import__('os')", "at character"),
    ],
)
def test_errors_say_what_and_where(text, message):
    with pytest.raises(FormulaError) as error:
        parse(text, NOTATION)
    assert message in str(error.value)


def test_letter_case_matters_only_between_two_symbols():
    notation = Notation(("h", "H", "n"))
    assert parse("H h N", notation) == ["*", "H", "h", "n"]


def test_bounds_belong_to_growth_rates_only():
    with pytest.raises(FormulaError):
        parse("O(n)", Notation(("n",)))


PIECES = [*"ndy2()^*/+-_,={} .\\²₂Σ", "log", "log2", "ln", "sum", "\\frac", "O", "e", "10", "sqrt", "np."]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_a_plain_tree_or_a_clear_error(text):
    try:
        tree = parse(text, NOTATION)
    except FormulaError as error:
        assert "character" in str(error) or "at the end" in str(error)
    else:
        assert json.loads(json.dumps(tree, allow_nan=False)) == tree


@pytest.mark.parametrize("tree", [None, "x", [], ["+", 1], ["ln", "n"], ["^", "n", math.nan], {"n": 1}])
def test_malformed_trees_are_not_arithmetic(tree):
    assert is_arithmetic(["+", ["abs", "n"], 0.5], ("n",))
    assert not is_arithmetic(tree, ("n",))
