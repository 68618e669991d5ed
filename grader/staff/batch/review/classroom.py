"""A graded class with its sheets, as they stood at one moment. The batch's own rules decide every mark."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ....errors import UserError
from ..collected import read_work
from ..history import History, Names
from ..marking.answers import Answer
from ..marking.marks import Marks, Work
from ..marking.sheets import MARK, OVERRIDE, TOTAL, SheetRow, Sheets
from ..wording import listed
from ..worklist import Worklist
from .standings import Standing, build_item_standing, build_standing


class GradedClass:
    """What the last batch left, which marking does not change."""

    def __init__(self, out: Path) -> None:
        self.out, self.worklist = out, Worklist.of(out)
        self.history = History.of(out) or History(assignment="")
        self.rows = {row.student: row for row in self.worklist.rows}
        self.members = {member.student: member for member in self.worklist.members}
        self.questions = {question.name: question for question in self.worklist.questions}
        self.names = Names(self.worklist.members, self.history)

    def works(self, exercise: str, digest: str) -> list[Work]:
        """Those that hold this answer."""
        return [self.worklist.works[key] for key in self.worklist.answers[exercise][digest]]

    def authors(self, exercise: str, digest: str) -> list[str]:
        return list(dict.fromkeys(each for work in self.works(exercise, digest) for each in work.authors))

    def answer(self, exercise: str, digest: str) -> Answer:
        answer = read_work(self.out, self.worklist.answers[exercise][digest][0]).answers.get(exercise)
        if answer is None or answer.digest != digest:
            raise UserError("A batch is replacing this answer. Reload the page when it has ended.")
        return answer

    def overridden(self, student: str, exercise: str) -> Work:
        """What an override under this student's name is for."""
        counted = self.rows[student].key
        key = counted if exercise == TOTAL else self.members[student].key or counted
        work = self.worklist.works[key] if key else Work([student])
        return replace(work, authors=[student]) if exercise == TOTAL else work


class Classroom:
    def __init__(self, graded: GradedClass, earlier: Sheets | None = None) -> None:
        self.graded, worklist = graded, graded.worklist
        self.sheets = Sheets(
            graded.out / "marks", worklist.exercises, worklist.rubric, worklist.scoring, earlier
        )
        self.limits = {**worklist.points, TOTAL: round(sum(worklist.points.values()), 2)}

    @cached_property
    def marks(self) -> Marks:
        graded, worklist = self.graded, self.graded.worklist
        return Marks(
            self.sheets, worklist.staff_points, worklist.points, graded.rows, graded.names, graded.history
        )

    def get_decisions(self, kind: str, work: Work, exercise: str) -> list[SheetRow]:
        return [row for row in self.marks.rows.take(kind, work.authors, exercise) if row.is_decision]

    def mark(self, exercise: str, digest: str) -> Standing:
        """Of all the identical answers."""
        works, answer = self.graded.works(exercise, digest), Answer(digest=digest)
        rows = [row for work in works for row in self.get_decisions(MARK, work, exercise)]
        if not rows:
            return Standing("open")
        if any(new == digest for _, new in self.sheets.pins.renamed_answers):
            answer = self.graded.answer(exercise, digest)  # Its documents decide whether an old mark holds.
        rulings = [self.marks.mark(work, exercise, answer) for work in works]
        return build_standing(rulings, rows, digest, self.graded.worklist.staff_points[exercise])

    def override(self, student: str, exercise: str) -> Standing:
        """It omits partners' reasons, so that no form or offer can copy one into the row of `student`."""
        work = self.graded.overridden(student, exercise)
        if not (rows := self.get_decisions(OVERRIDE, work, exercise)):
            return Standing("open")
        rulings, limit = [self.marks.override(work, exercise)], self.limits[exercise]
        standing = build_standing(rulings, _redact_reasons(rows, student), work.digest, limit)
        if partners := sorted({row.owner or row.student for row in rows if row.remark} - {student}):
            note = f"The score is the group's. The reason given to {listed(partners)} stays private to them."
            return replace(standing, note=note)
        return standing

    def work_digests(self, student: str) -> dict[str, str]:
        """Of what each of their overrides is for."""
        return {name: self.graded.overridden(student, name).digest for name in self.limits}

    def rubric(self, exercise: str) -> dict[str, Standing]:
        definitions = self.sheets.rubric.definitions[exercise]
        return {key: build_item_standing(rows) for key, rows in definitions.items()}


def _redact_reasons(rows: Sequence[SheetRow], student: str) -> list[SheetRow]:
    """Give each partner's row the reason that `student` has for the same score, if any."""
    reasons = {(row.value, row.digest): row.remark for row in rows if row.owner == student}
    return [
        row if row.owner == student else replace(row, remark=reasons.get((row.value, row.digest), ""))
        for row in rows
    ]
