"""Right work is drawn too: in every view, in the pack, and never where a course conceals it."""

import json
import subprocess
import sys

import pytest
from support import files_in

from treegrade.staff.course.config import AssignmentConfig
from treegrade.staff.course.definition import Course
from treegrade.staff.gradescope.feedback import Feedback
from treegrade.staff.handout.build import write_pack
from treegrade.views.as_json import report_json
from treegrade.views.html import report_page
from treegrade.views.text import report_lines

NAME = "generalization"
TREE, CURVES = "with the number of examples at each node", "The exact gap"


@pytest.fixture(scope="module")
def report(mark):
    return mark(files_in("reference/generalization"))


def text(report, **options):
    return "\n".join(map(str, report_lines(report, **options)))


def gradescope(report, course):
    feedback = Feedback(course.policy(NAME), course.exercises(course.assignment(NAME)))
    return "\n".join(each.output for each in feedback.entries(report, []) if each.visibility == "visible")


def test_every_view_draws_the_tree_and_both_curves(report):
    handed_back = Course().policy(NAME).for_student(report)
    for view in (text(handed_back), report_page(handed_back), gradescope(report, Course())):
        assert all(piece in view for piece in (TREE, "X1?", CURVES, "m = 160"))
    assert report_page(report).count("<svg") == 3
    [note] = json.loads(json.dumps(report_json(report), allow_nan=False))["exercises"]["own_measure"]["notes"]
    assert list(note["figures"][0]["data"]["series"]) == ["information gain", "own measure"]


def test_a_brief_report_leaves_them_out(report):
    assert TREE not in text(report, details=1)


def test_no_figure_tells_of_a_hidden_exercise(report):
    course = Course(assignments={NAME: AssignmentConfig(visibility={"fit": "hidden"})})
    for view in (report_page(course.policy(NAME).for_student(report)), gradescope(report, course)):
        assert "Every node splits by your measure" in view
        assert not any(piece in view for piece in (TREE, CURVES, "your estimate"))


def test_the_pack_checks_and_draws_by_itself(tmp_path):
    write_pack(Course(), NAME, tmp_path)
    assert not list(tmp_path.rglob("assignments/**/stand_ins.py"))
    for name, source in files_in("reference/generalization").items():
        (tmp_path / name).write_bytes(source)
    output = subprocess.check_output([sys.executable, "check.py", "--html"], cwd=tmp_path)
    assert b"to see its figures: fit, gap_curve, own_measure." in output
    assert (tmp_path / "report.html").read_text("utf-8").count("<svg") == 3
