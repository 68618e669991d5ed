"""Checks a pack's work again and again, on one warm grader, for `--watch`."""

import re
from contextlib import ExitStack, suppress
from pathlib import Path

from ..engine.grading.grader import Grader
from ..engine.limits import GraderError
from ..engine.results import Report
from ..engine.student import WHOLE_SUBMISSION
from ..engine.submission import Submission
from ..files import read_folder
from .choices import CHOICES, OWN, Choices
from .declared import PUBLIC
from .work import read_work


class Rechecker:
    def __init__(self, folder: Path, exercises: tuple[str, ...]) -> None:
        self.folder, self.exercises, self.stack = folder, exercises, ExitStack()
        self.grader: Grader | None = None
        self.course: dict[str, bytes] = {}  # The files from which the grader was made.

    def check(self) -> tuple[Choices, Submission, Report]:
        course = dict(read_folder(self.folder / OWN))
        with suppress(OSError):  # `Choices` says what to do about it.
            course[CHOICES] = (self.folder / CHOICES).read_bytes()
        if self.grader is None or course != self.course:
            self.close()
            self.choices, self.course = Choices.of(self.folder), course
            attributes = re.findall(r"\.\s*(\w+)", course.get(PUBLIC, b"").decode(errors="replace"))
            grader = self.choices.grader(
                *self.exercises, keeps_results=WHOLE_SUBMISSION.isdisjoint(attributes)
            )
            self.grader = self.stack.enter_context(grader)
        work = read_work(self.folder)
        try:
            report = self.grader.grade(work)
        except GraderError:
            self.close()
            raise
        if report.score is None:  # Its processes may have failed, so the next check gets new ones.
            self.close()
        return self.choices, work, report

    def close(self) -> None:
        self.grader = None
        with suppress(GraderError):
            self.stack.close()
