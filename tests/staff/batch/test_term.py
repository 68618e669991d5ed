"""Whatever happens in a term, each grade is that of one clean run on the final files, or is held back."""

import shutil
import tempfile
from contextlib import suppress
from itertools import count
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from staff.batch.term import FLAWED, RIGHT, Term, rows_of, save_rows

from treegrade import files
from treegrade.engine.submission import Submission
from treegrade.staff.batch import regrade as runner

pytestmark = pytest.mark.slow

STUDENTS = ["ada", "bo", "cy", "di"]
WORKS = [RIGHT, FLAWED, RIGHT | {"proof.pdf": "%PDF"}, {"other.py": "x = 1"}]
student, small = st.sampled_from(STUDENTS), st.integers(0, 2)
STEPS = st.one_of(
    st.tuples(st.just("run"), st.booleans()),
    st.tuples(st.just("interrupt"), st.integers(0, 12)),
    st.tuples(st.just("roster"), st.permutations(STUDENTS)),
    st.tuples(st.just("resubmit"), student, st.sampled_from(WORKS), st.none() | student),
    st.tuples(st.just("mark"), small),
    st.tuples(st.just("override"), student, st.sampled_from(["evaltree", "total"]), small),
    st.tuples(st.just("annotate"), student),
)


class Staff:
    """Each method is a step. `written` holds what people have saved."""

    def __init__(self, folder):
        self.term, self.written, self.serial = Term(folder, "staff_share.evaltree = 0.4"), {}, count()
        self.roster(STUDENTS)
        self.resubmit("ada", FLAWED, "bo")
        self.resubmit("cy", RIGHT, None)
        self.run(True)

    def run(self, has_roster):
        self.term.run(*["--gradebook", self.term.folder / "export.csv"] * has_roster)

    def interrupt(self, writes):
        left, write = count(writes, -1), files.writing

        def failing(*args):
            if next(left) <= 0:
                raise KeyboardInterrupt
            return write(*args)

        with patch.object(files, "writing", failing), suppress(KeyboardInterrupt):
            self.term.run("--gradebook", self.term.folder / "export.csv", status=None)

    def roster(self, order):
        self.term.export(*order)

    def resubmit(self, student, work, partner):
        self.term.hand_in(student, work | {"partners.txt": partner or ""})

    def mark(self, value):
        """Fills in every empty row, confirmations of overrides too."""
        for sheet in self.term.out.glob("marks/*.csv"):
            if rows := rows_of(sheet):
                kind, more = ("mark", {}) if "mark" in rows[0] else ("override", {"reason": "Confirmed"})
                save_rows(sheet, [row if row[kind] else row | {kind: value} | more for row in rows])
                self.written[sheet] = sheet.read_bytes()

    def override(self, student, exercise, value):
        self.save(
            f"out/marks/{student}-{exercise}.csv",
            f"student,exercise,override,reason\n{student},{exercise},{value},Ill",
        )

    def annotate(self, student):
        self.save(f"out/feedback/{student}-{next(self.serial)}.html", "Well done")

    def save(self, name, text):
        self.written[self.term.write(name, text)] = text.encode()


def test_any_term_ends_as_a_clean_run_does(grader):
    reports = {}

    def grade_each(tasks, job, executor):
        """The real checks, run once for each of the few works."""
        for task in tasks:
            work = tuple(task.submission.files.items())
            if work not in reports:
                reports[work] = grader.grade(Submission("work", dict(work)), ["evaltree"])
            yield task, reports[work]

    @settings(max_examples=20)
    @given(st.lists(STEPS, min_size=6, max_size=14))
    def check(steps):
        with tempfile.TemporaryDirectory() as folder:
            staff = Staff(folder)
            for name, *details in [*steps, ("run", True)]:
                getattr(staff, name)(*details)
                assert all(path.read_bytes() == data for path, data in staff.written.items())
            term = staff.term
            final, flags, statuses = term.gradebook(), term.grades("flags"), term.grades("status")
            shutil.copytree(
                term.out / "marks", term.folder / "clean/marks", ignore=shutil.ignore_patterns(".*")
            )
            term.out = term.folder / "clean"
            staff.run(True)
            clean = term.gradebook()
            assert final.items() <= clean.items()
            for student in clean.keys() - final.keys():
                assert statuses[student] == "held back" and flags[student]

    with patch.object(runner, "grade_each", grade_each):
        check()
