"""A grade that fell says why."""

import shutil

import pytest
from staff.batch.term import FLAWED, RIGHT, Term

LATE = 'due = "2027-03-01 12:00"\nlate = { percent_per_day = 20 }'


@pytest.fixture
def term(tmp_path):
    term = Term(tmp_path)
    for student in ("ada", "bo"):
        term.hand_in(student, RIGHT)
    term.run()
    return term


def cause(term, *options):
    term.run(*options)
    return term.grades("flags")["ada"].partition("in this run: ")[2].partition(" | ")[0]


def test_other_work(term):
    term.hand_in("ada", FLAWED)
    assert cause(term) == "other work counts now; evaltree went from 5 to 4."
    term.hand_in("ada", {"evaltree.py": "def evaltree(T, X):\n    raise NotImplementedError\n"})
    assert cause(term).endswith("from 4 to 0 (not written).")
    assert "evaltree 0/5</span> not written" in (term.out / "index.html").read_text("utf-8")


def test_overrides(term):
    term.override("ada,evaltree,3,Copied")
    assert cause(term) == "evaltree went from 5 to 3 (overridden)."
    term.override("ada,evaltree,3,Copied", "ada,total,4,Appeal")
    assert cause(term) == ""
    term.override("ada,evaltree,3,Copied")
    assert cause(term) == "the total is no longer overridden."
    term.override("ada,total,1,Copied")
    assert cause(term) == "staff set the total."


def test_the_course_s_terms(term):
    term.course(LATE)
    times = term.write("times.csv", "student,time\nada,2027-03-02 09:00\nbo,2027-03-01 09:00\n")
    assert cause(term, "--times", times) == "the late penalty rose from 0 to 1."
    term.course("staff_share.evaltree = 0.4")
    assert cause(term) == "evaltree awaits a mark."


def test_work_that_is_gone(term):
    term.hand_in("cy", RIGHT)
    shutil.rmtree(term.folder / "subs/ada")
    assert cause(term, "--roster", term.export("ada", "bo", "cy")) == "there is no longer a submission."
