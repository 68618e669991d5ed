from dataclasses import replace
from itertools import combinations

import pytest
from browser import NARROW, WIDE, visit
from click.testing import CliRunner
from support import EVALTREE

from treegrade.cli import main
from treegrade.engine.results import CheckResult, Fault, Figure, Outcome
from treegrade.views.figures.tree import Diagram
from treegrade.views.html import report_page

MARKUP = "\"'></title></svg><script>alert(1)</script><img src=x>"


def test_a_students_text_stays_text(report_saying):
    page = report_page(report_saying(MARKUP + "\x1b\ud800")).encode()
    assert not any(piece in page for piece in (b"<script", b"<img", b"\x1b"))
    assert rb"&lt;img src=x&gt;\x1b\ud800" in page


def test_without_scores_no_points_show(report):
    assert "1.5 / 6" in report_page(report)
    page = report_page(report, scores=False)
    assert "1 / 4 checks" in page
    assert "/ 6" not in page
    assert "Score" not in page


def test_boxes_stay_apart_and_inside_the_picture(report, report_saying):
    faults = (
        report["prunetree"].faults + report["figures"].faults + report_saying("a" * 40)["evaltree"].faults
    )
    diagrams = [Diagram(each.data) for fault in faults for each in fault.figures if each.kind == "tree"]
    assert len(diagrams) == 5
    for diagram in diagrams:
        for node in diagram.nodes:
            assert node.width / 2 <= node.x <= diagram.width - node.width / 2
            assert node.y + node.height <= diagram.height
        for a, b in combinations(diagram.nodes, 2):
            assert abs(a.x - b.x) > (a.width + b.width) / 2 or abs(a.y - b.y) > max(a.height, b.height)


def test_in_a_browser(report, report_saying, tmp_path):
    path = tmp_path / "report.html"
    path.write_text(report_page(report), encoding="utf-8")
    with visit(path) as seen:
        assert seen.page.locator("#prunetree .marked:visible").count() == 2
        assert seen.page.locator("math mfrac").is_visible()
        assert not seen.page.locator("svg.chart").first.is_visible()
        seen.page.locator("summary", has_text="Charts").click()
        assert seen.page.locator("svg.chart").first.is_visible()
        assert not seen.overflows(WIDE)
        assert not seen.overflows(NARROW)

        path.write_text(report_page(report_saying(MARKUP + "w" * 300)), encoding="utf-8")
        seen.page.reload()
        assert seen.page.locator("h1").inner_text().startswith(MARKUP)
        assert not seen.overflows(NARROW)
    assert (seen.errors, seen.requests) == ([], [])


CUT_OFF = """[...document.querySelectorAll("pre, .scroll")].filter(each =>
    each.scrollWidth > each.clientWidth + 1 || each.scrollHeight > each.clientHeight + 4).length"""


def test_nothing_is_cut_off_on_a_phone_or_on_paper(report, report_saying, tmp_path):
    terms = ["+", *(["*", number, f"n_{side}"] for number in range(2, 5) for side in ("left", "right"))]
    long = {"formula": "as it was typed", "tree": terms, "values": {}, "got": 1, "expected": 2}
    fault = Fault(
        "Wrong.", call="f(\n" + f"[{'1., ' * 40}],\n" * 40, figures=(Figure("counterexample", "", long),)
    )
    wide = replace(
        report["cart"], name="wide", checks=(CheckResult("a", "It runs", Outcome.FAILED, 1, fault),)
    )
    exercises = (*report.exercises, wide, replace(report_saying("x")["evaltree"], name="large"))
    path = tmp_path / "report.html"
    path.write_text(report_page(replace(report, exercises=exercises)), encoding="utf-8")
    with visit(path) as seen:
        page = seen.page
        assert page.locator("#wide math").is_visible()
        page.emulate_media(media="print")
        assert not seen.overflows(700) and page.evaluate(CUT_OFF) == 0
        assert "IndexError" in page.inner_text("#prunetree .failure:not([open]) > p")
        assert page.locator(".bar").first.evaluate("bar => getComputedStyle(bar).printColorAdjust") == "exact"

        page.emulate_media(media="screen")
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert not seen.overflows(NARROW) and page.evaluate(CUT_OFF) == 0
        assert "as it was typed" in page.inner_text("#wide")
        assert "[node 62] predicts 1 <== here" in page.inner_text("#large")
        assert page.locator("#prunetree svg:visible").count() == 2


@pytest.fixture
def grade_to(tmp_path):
    (tmp_path / "mine.py").write_text(EVALTREE)
    command = ["grade", str(tmp_path / "mine.py"), "--only", "evaltree", "--html"]
    return lambda name: CliRunner().invoke(main, [*command, str(tmp_path / name)])


def test_grade_writes_the_page(grade_to, tmp_path):
    assert "Score: 5 / 5" in grade_to("report.html").stdout
    assert "5 / 5" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["mine.py", "missing/report.html"])
def test_a_bad_place_for_the_page_is_named(grade_to, tmp_path, name):
    result = grade_to(name)
    assert result.exit_code == 2
    assert name in result.stderr
    assert (tmp_path / "mine.py").read_text() == EVALTREE
