"""Reports, the class page, the summary and grades.csv agree on whether a score is final."""

import html
import re

import pytest
from staff.batch.term import FLAWED, RIGHT, Term
from support import evaltree_that

ESSAY = '[assignments.ensembles.essays.proof]\npoints = 5\nprompt = "Prove it."\n'
PROOF = {"written.md": "## proof\nBy induction.\n"}


def read_text(term, page, pattern):
    fragment = re.search(pattern, (term.out / page).read_text("utf-8"), re.DOTALL)[0]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", fragment)).split())


def read_total(term, page):
    return read_text(term, page, r'<p class="total">.*?</p>')


@pytest.mark.parametrize(
    ("settings", "files", "override", "cause"),
    [
        ("", {}, "ada,evaltree,3,", "needs a reason"),
        ("", {}, "ada,total,9,Appeal", "not between 0 and 5"),
        ("", {}, "ada,evaltre,3,Appeal", "is none of"),
        ('due = "2027-03-01"\nlate.percent_per_day = 10', {}, "", "needs a submission time"),
        ("", {"evaltree.py": evaltree_that("import absent_library")}, "", "absent_library"),
    ],
)
def test_a_held_report_shows_the_cause_and_no_total(tmp_path, settings, files, override, cause):
    term = Term(tmp_path, settings)
    term.hand_in("ada", RIGHT | files)
    term.hand_in("bo", FLAWED)
    term.run()
    term.override(override)
    term.run()
    assert term.grades("status")["ada"] == "held back"
    assert read_total(term, "reports/ada.html") == "No score yet Held back"
    assert cause in read_text(term, "reports/ada.html", r"<body.*?<section")


@pytest.mark.parametrize("settings", ["", 'visibility.proof = "hidden"\n'])
def test_a_score_that_awaits_marks_is_labelled_as_partial(tmp_path, settings):
    term = Term(tmp_path, settings + ESSAY)
    term.hand_in("ada", RIGHT | PROOF)
    term.hand_in("bo", FLAWED | PROOF)
    term.run()
    term.type_in("marks.csv", "bo", mark="2")
    term.run()
    for directory in "reports", "feedback":
        assert read_total(term, f"{directory}/ada.html") == "Score so far 5 / 10"
        assert read_total(term, f"{directory}/bo.html") == "Score 6 / 10"


def test_an_overridden_total_counts_as_graded_whatever_was_submitted(tmp_path):
    term = Term(tmp_path, ESSAY)
    term.hand_in("ada", RIGHT | PROOF)
    term.hand_in("bo", {"work.zip": "damaged"})
    options = "--roster", term.write("roster.csv", "Name,Login\nAda,ada\nBo,bo\nCy,cy\nDi,di\n")
    term.run(*options)
    assert list(term.grades("status").values()) == ["awaiting marks", "unreadable", *["no submission"] * 2]

    term.override("ada,total,9,Oral", "bo,total,2,Oral", "cy,total,4,Oral")
    assert "Students: 3 graded, 1 no submission." in term.run(*options)
    assert list(term.grades("status").values()) == [*["graded"] * 3, "no submission"]
    assert term.grades("proof")["ada"] == ""
    headlines = read_text(term, "index.html", r'<div class="headlines">.*?<button')
    assert headlines.startswith("Graded 3 of 4 Median score 40 % Mean score 50 %")
    attention = read_text(term, "index.html", r'<section class="card" id="attention">.*?</section>')
    assert "No submission 1 Di" in attention and "Unreadable" not in attention
