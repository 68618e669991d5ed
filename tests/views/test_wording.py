"""No view says anything that the score belies."""

import html
import re
from dataclasses import replace

import pytest

from treegrade.engine.results import CheckResult, ExerciseResult, Fault, Note, Outcome, Report
from treegrade.views.as_json import report_json
from treegrade.views.html import report_page
from treegrade.views.text import describe, report_lines

RIGHT = CheckResult("a", "It is right", Outcome.PASSED, 1)
WRONG = replace(RIGHT, outcome=Outcome.FAILED, fault=Fault("It is 3."))


def exercise(check=RIGHT, name="proof", **more):
    return ExerciseResult(name, "", "a.py", 12, False, (check,), **more)


def report(*exercises, **more):
    return Report("trees", "sample", exercises, **more)


def texts(report):
    """The terminal's and the page's, without the page's list of all checks."""
    page = re.sub(r'(?s)<head>.*</head>|<details class="checks">.*?</details>', "", report_page(report))
    views = "\n".join(map(str, report_lines(report))), html.unescape(re.sub("<[^>]*>", " ", page))
    return [" ".join(view.split()) for view in views]


def test_a_claim_that_failed_never_stands_alone():
    for text in (*texts(report(exercise(WRONG))), describe(WRONG)):
        assert text.count("It is right") == text.count("Failed: It is right") == 1


@pytest.mark.parametrize(
    ("result", "badge", "outcome", "bar"),
    [
        (exercise(override=0), "SET", "overridden", 0),
        (exercise(WRONG, override=12), "SET", "overridden", 100),
        (exercise(staff_points=12, mark=3), "MARK", "marked", 25),
        (exercise(staff_points=6), "STAFF", "passed", 50),
        (exercise(staff_points=6, mark=6), "PASS", "passed", 100),
        (exercise(WRONG, staff_points=6, mark=6), "FAIL", "failed", 50),
    ],
)
def test_the_badge_and_the_bar_follow_the_score(result, badge, outcome, bar):
    both = report(result, exercise(WRONG, "other"))
    assert all(f"{badge} proof" in text for text in texts(both))
    assert report_json(both)["exercises"]["proof"]["outcome"] == outcome
    assert re.search(r'"width: (\d+)%', report_page(both))[1] == str(bar)


def test_an_overridden_total_promises_nothing_more():
    waiting = report(exercise(staff_points=2), penalty=1)
    assert all("up to 2 more" in text and "1 off" in text for text in texts(waiting))
    settled = replace(waiting, override=7)
    for text in texts(settled):
        assert "7 / 12" in text and "total that staff set" in text
        assert "Awaiting" not in text and "1 off" not in text
    data = report_json(settled)
    assert (data["override"], data["exercises"]["proof"]["awaiting_marks"]) == (7, False)


def test_a_marker_s_remarks_show_also_with_full_marks():
    notes = (
        Note("{comment}", code="rubric-item", params={"points": 13, "comment": "Uses <b>Jensen</b> {x}"}),
        Note("{comment}", code="rubric-item", params={"points": -1.0, "comment": "No base case"}),
        Note("From staff: {comment}", code="comment", params={"comment": "Neat."}),
    )
    marked = report(exercise(name="plain"), exercise(staff_points=12, mark=12, notes=notes))
    for text in texts(marked):
        assert re.search(r"\+13 Uses <b>Jensen</b> \{x\} -1 No base case (Comment )?Neat\.", text)
        assert text.count("Neat.") == 1
    assert re.findall(r'<section class="card" id="(\w+)"', report_page(marked)) == ["proof", "plain"]
