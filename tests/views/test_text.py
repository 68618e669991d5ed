import io
import re
from dataclasses import replace

import pytest
from rich.console import Console

from treegrade.engine.results import CheckResult, Diagnosis, Fault, Outcome
from treegrade.views.as_json import report_json
from treegrade.views.terminal import print_report
from treegrade.views.text import describe


def printed(report, encoding="utf-8", terminal=False, **options):
    stream = io.TextIOWrapper(io.BytesIO(), encoding, newline="")
    print_report(report, Console(file=stream, width=60, force_terminal=terminal), **options)
    return stream.buffer.getvalue().decode(encoding)


def test_a_report(report, snapshot):
    assert printed(report) == snapshot


def test_a_report_without_points_or_details(report, snapshot):
    assert printed(report, scores=False, details=0) == snapshot


def test_each_kind_of_figure(report, snapshot):
    assert "\n".join(map(describe, report["figures"].checks)) == snapshot


def test_details_counts_failures_across_exercises(report):
    text = printed(report, details=1)
    assert "<== here" in text
    assert re.search(r"- Failed: A formula \([\d.]+ points?\): It is wrong\.", text)


def test_a_lone_exercise_shows_every_failure_as_describe_does(report):
    lone = report["prunetree"]
    text = re.sub(r"(?m)^ {6}", "", printed(replace(report, exercises=(lone,))))
    for check in lone.checks[1:3]:
        assert describe(check, f"Failed: {check.title} (1.5 points)") in text


def test_a_one_line_hint_about_an_exception_follows_it(report):
    fault = Fault(
        "It raised NameError: 'np'", diagnosis=Diagnosis("name", "Check its spelling."), place="a.py"
    )
    raised = replace(report["evaltree"], checks=(CheckResult("a", "It runs", Outcome.FAILED, 1, fault),))
    text = printed(replace(report, exercises=(raised,)), details=0)
    assert "- Failed: It runs (6 points): It raised NameError: 'np'. Check its spelling." in text


def test_a_narrow_window_wraps_sentences_but_not_code(report):
    lines = re.sub(r"\x1b\[[\d;]*m", "", printed(report, terminal=True)).splitlines()
    assert max(len(line) for line in lines if "errs more" in line or "Count the" in line) <= 60
    assert all(any(row in line for line in lines) for row in report["prunetree"].faults[0].call.splitlines())


def test_a_fault_of_the_grader_is_no_zero(report):
    broken = replace(
        report["evaltree"], checks=(CheckResult("a", "It runs", Outcome.ERROR, 1, Fault("Oh.")),)
    )
    text = printed(replace(report, exercises=(broken,)))
    assert "? / 6" in text
    assert text.endswith("Score: none, as some work could not be judged\n")


def test_escape_codes_and_markup_stay_text(report_saying):
    report = report_saying("\x1b[2J\x9b\r\u202e[bold]:smile:\ud800")
    for text in printed(report), describe(report["evaltree"].checks[0]):
        assert r"\x1b[2J\x9b\r\u202e[bold]:smile:\ud800" in text
        assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("encoding", "shown"), [("ascii", r"\xe9\u03a3"), ("cp1252", r"é\u03a3"), ("utf-8", "éΣ")]
)
def test_a_narrow_encoding_loses_nothing(report_saying, encoding, shown):
    assert shown in printed(report_saying("éΣ"), encoding)


def test_json_gives_the_version_of_the_checks(report):
    assert report_json(report)["version"] == "1.0+test"
