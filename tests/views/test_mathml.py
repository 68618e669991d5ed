from xml.etree import ElementTree

import pytest

from treegrade.algebra.notation import Notation
from treegrade.algebra.parser import parse
from treegrade.views.figures.mathml import MINUS, SIGMA, TIMES, typeset

LAYOUTS = {"mfrac": "{{{} over {}}}", "msup": "{}^{{{}}}", "msub": "{}_{}", "msqrt": "root{{{}}}"}


def read_aloud(element):
    parts = [read_aloud(child) for child in element]
    return LAYOUTS[element.tag].format(*parts) if element.tag in LAYOUTS else element.text or "".join(parts)


@pytest.mark.parametrize(
    ("typed", "seen"),
    [
        ("a - (b - c)", "a-(b-c)"),
        ("a - b*c", "a-b*c"),
        ("a - (-b)", "a-(-b)"),
        ("-(a + b)", "-(a+b)"),
        ("a * -b", "a*(-b)"),
        ("(-a)^2 - a^2", "(-a)^{2}-a^{2}"),
        ("(a^b)^c", "(a^{b})^{c}"),
        ("(a + b)/c/2", "{a+b over c*2}"),
        ("(a/b)^2", "({a over b})^{2}"),
        ("(a + b)*c", "(a+b)*c"),
        ("sqrt(a + 0.125)", "root{a+0.125}"),
        ("log(a)^2", "(log(a))^{2}"),
        ("sum(y)^2 - sum(y^2)", "(Sy)^{2}-Sy^{2}"),
        ("sum(y - a)*b", "(S(y-a))*b"),
        ("abs(a - e)", "|a-e|"),
    ],
)
def test_a_formula_keeps_its_meaning(typed, seen):
    page = ElementTree.fromstring(typeset(parse(typed, Notation(("a", "b", "c"), ("sum",)))))
    assert read_aloud(page).translate(str.maketrans(MINUS + TIMES + SIGMA, "-*S")) == seen
