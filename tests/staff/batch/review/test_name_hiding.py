"""Hiding names masks the name, and no formula, code or word that is spelled like it."""

import pytest

from treegrade.staff.batch.review.veil import without_names


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("Ada P. Li", "ADA of Canada, p", "███ of Canada, p"),
        ("Ada Lim", "_Ada_ ada_tree ada99 $\\lim x$", "_███_ ███_tree ███99 $\\lim x$"),
        ("Émile Roy", "é Emile, E\u0301mile, EmileRoy", "é ███, ███, ███"),
        ("Li, Bo", "by Bo Li", "by ███"),
        ("李明", "我是李明。", "我是███。"),
        ("123", "s123 of 1234", "s███ of 1234"),
    ],
)
def test_names_are_hidden_as_whole_words(name, text, shown):
    assert without_names(text, [name]) == shown


MAX_TAN = ["max-tan", "Max Tan", "mtan3", "max.tan@school.example", "100", "20271234"]


@pytest.mark.parametrize(
    "text",
    [
        *(
            r"$\max_i \tan x_i + max(a, b)$",
            r"$\operatorname{Max}_i x$",
            "$Max(a, b) = Tan(x)$",
            "max tan(x)",
        ),
        *("max_depth = max(np.tan(x))", "MAX_DEPTH = X.max()", "from numpy import max, tan", "n = MAX + 1"),
        *("Divide by max, and take the tan of it.", "Max depth is 3. Tan grows.", "max", "## Max margin"),
        *("100 points, 0.20271234, for example at school", "the maximum tangent"),
    ],
)
def test_words_spelled_like_a_name_are_kept(text):
    assert without_names(text, MAX_TAN) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((name, "███") for name in ("Max Tan", "max tan", "TAN, MAX", "MaxTan", "maxtan", "Max J. Tan")),
        *(
            (name, "███")
            for name in ("M. Tan", "Max T.", "Max", "mtan3", "max.tan@school.example", "20271234")
        ),
        (r"$\text{Max Tan}: \max x$", r"$\text{███}: \max x$"),
        ("# Author: max\nmax(x)", "# Author: ███\nmax(x)"),
        ("Max wrote this. Ask Tan about Max's max.", "███ wrote this. Ask ███ about ███'s max."),
        ("Proof (Max) -- max", "Proof (███) -- ███"),
        (r"C:\Users\max\max_tan_hw3.py", r"C:\Users\███\███_hw3.py"),
        ("Student ID: 100", "Student ID: ███"),
        ("我是Max Tan。", "我是███。"),
    ],
)
def test_name_is_hidden(text, expected):
    assert without_names(text, MAX_TAN) == expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "Will Long",
            "It will take long. Long paths cost more. Will",
            "It will take long. Long paths cost more. ███",
        ),
        ("Grace Young", "A young tree, by grace", "A young tree, by ███"),
        ("Min Li", "min(Li, x). Name: Li", "min(Li, x). Name: ███"),
        ("Priya Rao", "Priya thinks so, in priya's rao_hw.py", "███ thinks so, in ███'s ███_hw.py"),
        ("Иван Петров", "Решил Иван", "Решил ███"),
    ],
)
def test_other_names_are_told_from_words(name, text, expected):
    assert without_names(text, [name]) == expected
