"""Applies the marks and overrides that staff have typed. It only ever adds files to their folder."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ....engine.results import ExerciseResult, Note, Report
from ...course.essays import with_mark
from ..history import History, Names
from .answers import Answer
from .cells import add_sheet, cell, id_cell
from .filing import FiledRows
from .scoring import get_start
from .sheets import EARLIER, MARK, OVERRIDE, REMARK, ROUNDING, TOTAL, SheetRow, Sheets

HEADERS = {
    MARK: (
        *("student", "exercise", MARK, "out of", "comment"),
        *("earlier mark", "earlier comment", "answer", "version"),
    ),
    OVERRIDE: (
        *("student", "exercise", OVERRIDE, "reason", "out of"),
        *("earlier override", "earlier reason", "work", "version"),
    ),
}
NO_WORK = "no work"
UNKNOWN_WORK = "earlier work"


@dataclass(frozen=True)
class Work:
    """What was handed in. A row under any of its authors counts for all of them."""

    authors: Sequence[str]
    digest: str = NO_WORK
    key: str | None = None


@dataclass(frozen=True)
class Ruling:
    """What the rows on one exercise, or on the total, come to."""

    value: float | None = None
    rows: Sequence[SheetRow] = ()
    problems: Sequence[str] = ()  # Why there is no value, though something is typed.
    is_outdated: bool = False  # What is typed is for other work, or out of other points.
    conflicting_ids: Sequence[str] = ()  # The rows of concurrent saves that differ.


class Marks:
    """`staff_points` and `points` are by exercise: the part that staff mark, and the whole."""

    def __init__(
        self,
        sheets: Sheets,
        staff_points: Mapping[str, float],
        points: Mapping[str, float],
        students: Collection[str],
        names: Names,
        history: History,
    ) -> None:
        self._sheets, self._pins, self._history = sheets, sheets.pins, history
        self.limits = {MARK: dict(staff_points), OVERRIDE: {**points, TOTAL: sum(points.values())}}
        self.rows = FiledRows(sheets, students, names)
        self._seen = {
            names.successors[label].student: seen
            for label, seen in history.students.items()
            if seen.is_present and label in names.successors
        }
        self._missing: dict[str, dict[tuple[str, str], dict[str, str]]] = {MARK: {}, OVERRIDE: {}}
        # By exercise and digest, the handins whose answer `apply` needed a mark for.
        self.answers: dict[str, dict[str, list[str]]] = {name: {} for name in staff_points}

    def apply(self, report: Report, work: Work, answers: Mapping[str, Answer]) -> Report:
        """`answers` holds one for each staff-marked exercise of the report."""
        exercises = []
        for exercise in report.exercises:
            ruling = self.override(work, exercise.name, [exercise])
            notes = [
                Note("Held back. {why}", True, holds=True, code="override-held", params={"why": why})
                for why in ruling.problems
            ]
            notes += reasons(ruling, "this score")
            exercise = replace(exercise, override=ruling.value, notes=(*exercise.notes, *notes))
            if exercise.name in self.limits[MARK] and exercise.override is None and not exercise.excused:
                exercise = self._marked(exercise, work, answers[exercise.name])
            elif exercise.staff_points:
                self.rows.take(MARK, work.authors, exercise.name)  # An override or excuse makes them moot.
            exercises.append(exercise)
        return replace(report, exercises=tuple(exercises))

    def total(self, student: str, work: Work, report: Report | None) -> Ruling:
        """The total is the student's own, also in a group."""
        return self.override(replace(work, authors=[student]), TOTAL, report.exercises if report else ())

    def finish(self, folder: Path) -> list[str]:
        """Writes the rows that are missing, and names the typed ones that counted for nothing."""
        order = {name: index for index, name in enumerate(self.limits[OVERRIDE])}
        for kind, missing in self._missing.items():
            rows = [missing[key] for key in sorted(missing, key=lambda key: (order[key[0]], key))]
            if rows or (kind == OVERRIDE and not self._sheets.has_overrides):
                lines = ([row.get(column, "") for column in HEADERS[kind]] for row in rows)
                add_sheet(folder, f"{kind}s", [HEADERS[kind], *lines])
        self._pins.save(folder)
        return [*self._sheets.warnings, *map(self._why_unused, self.rows.unused)]

    def _why_unused(self, row: SheetRow) -> str:
        if not row.owner:
            why = f"{row.student} has left the class"
        elif row.exercise in self.limits[row.kind]:
            why = f"{row.owner} has no graded {row.exercise} (only their total can be set)"
        else:
            why = f"{row.exercise} takes no {row.kind}"
        return f"{row.place}: {why}, so the row does not count."

    def _rows_on(self, kind: str, work: Work, exercise: str) -> list[SheetRow]:
        """A typed row that does not say what it is out of is out of what the last whole run showed."""
        limit = self._history.limits.get(kind, {}).get(exercise, self.limits[kind][exercise])
        return [
            replace(row, out_of=self._pins.limits.setdefault(row.identity, limit))
            if row.has_value and row.out_of is None
            else row
            for row in self.rows.take(kind, work.authors, exercise)
        ]

    def override(self, work: Work, name: str, results: Sequence[ExerciseResult] = ()) -> Ruling:
        rows, limit = self._rows_on(OVERRIDE, work, name), self.limits[OVERRIDE][name]
        if not any(row.is_typed for row in rows):
            return Ruling()
        current = [row for row in rows if row.digest == work.digest and not row.is_rescaled(limit)]
        cells = {"out of": f"{limit:g}", "work": work.digest}
        ruling = self._ruling(rows, current, work, results, limit)
        return ruling or self._ask_again(OVERRIDE, work, name, rows, current, cells)

    def mark(self, work: Work, name: str, answer: Answer) -> Ruling:
        points, rows = self.limits[MARK][name], self._rows_on(MARK, work, name)
        current = [row for row in rows if self._is_for(row, answer) and not row.is_rescaled(points)]
        cells = {"out of": f"{points:g}", "answer": answer.digest}
        ruling = self._ruling(rows, current, work, (), points)
        return ruling or self._ask_again(MARK, work, name, rows, current, cells)

    def _marked(self, exercise: ExerciseResult, work: Work, answer: Answer) -> ExerciseResult:
        points, rows = exercise.staff_points, self._rows_on(MARK, work, exercise.name)
        if answer.is_empty and not any(row.has_value for row in rows):
            message = "No answer was found for the part that staff mark, so it gets 0 of {points:g}."
            note = Note(message, code="no-answer", params={"points": points})
            return replace(with_mark(exercise, 0, is_answered=False), notes=(*exercise.notes, note))
        alike = self.answers[exercise.name].setdefault(answer.digest, [])
        alike += [work.key] if work.key and work.key not in alike else []
        ruling = self.mark(work, exercise.name, answer)
        notes = [
            Note("The mark is still awaited. {why}", True, code="mark-awaited", params={"why": why})
            for why in ruling.problems
        ]
        if (
            ruling.value is not None
            and ruling.value < points
            and all(self._predates(row, answer) for row in ruling.rows)
        ):
            message = "The mark was given before all of this answer was shown to staff."
            notes.append(Note(message, True, code="mark-predates-answer"))
        notes += _rubric_notes(ruling, points)
        notes += [
            Note("From staff: {comment}", code="comment", params={"comment": each})
            for each in _remarks(ruling.rows)
        ]
        return replace(with_mark(exercise, ruling.value), notes=(*exercise.notes, *notes))

    def _is_for(self, row: SheetRow, answer: Answer) -> bool:
        # An earlier release showed the marker fewer kinds of document, and a 0 may mean that it showed none.
        may_be_unseen = row.value == 0 and any(not name.endswith("written.pdf") for name in answer.links)
        is_renamed = (row.digest, answer.digest) in self._pins.renamed_answers
        return (
            row.digest == answer.digest or (is_renamed and not may_be_unseen) or self._predates(row, answer)
        )

    def _predates(self, row: SheetRow, answer: Answer) -> bool:
        """Return whether `row` marks the same work as `answer`, when less of it was shown."""
        return (row.digest, answer.digest) in self._pins.extended_answers

    def _ruling(
        self,
        rows: Sequence[SheetRow],
        current: Sequence[SheetRow],
        work: Work,
        results: Sequence[ExerciseResult],
        limit: float,
    ) -> Ruling | None:
        """None unless something is typed for the present work."""
        by_hand = [row for row in rows if row.is_typed and not row.digest]
        for row in by_hand:
            self._pins.works.setdefault(row.identity, self._work_seen(row, work, results))
        applicable = [
            row
            for row in by_hand
            if self._pins.works[row.identity] == work.digest and not row.is_rescaled(limit)
        ]
        if conflict := _find_concurrent_saves([*(row for row in current if row.is_decision), *applicable]):
            return conflict
        if confirmations := [row for row in current if row.has_value]:
            replaced = {value for row in confirmations for value in row.earlier}
            counted = [row for row in current if row.is_typed]
            counted += [row for row in by_hand if row.value is None or round(row.value, 2) not in replaced]
        elif applicable:
            counted = by_hand
        else:
            return None
        if len(work.authors) > 1:
            self._pins.authors |= {row.identity: list(work.authors) for row in counted}
        return _agreed(counted, limit)

    def _work_seen(self, row: SheetRow, work: Work, results: Sequence[ExerciseResult]) -> str:
        """The work that staff had before them as they typed a row: that of the last whole run."""
        seen = self._seen.get(row.owner)
        if seen and (digest := seen.counted_work if row.exercise == TOTAL else seen.work):
            return digest
        # Of an earlier release's run only the results are known. They may show a change.
        before = (self._history.earlier_shares or {}).get(work.key or "", {})
        has_risen = any(each.share > before.get(each.name, 1) for each in results)
        is_capped = sum(each.score or 0 for each in results) > (row.value or 0)
        return UNKNOWN_WORK if has_risen and is_capped else work.digest

    def _ask_again(
        self,
        kind: str,
        work: Work,
        name: str,
        rows: Sequence[SheetRow],
        current: Sequence[SheetRow],
        cells: dict[str, str],
    ) -> Ruling:
        """Sees that there is a row for the present work, which shows what was typed for earlier work."""
        typed = [row for row in rows if row.has_value]
        last = max(typed, key=lambda row: (row.version, bool(row.remark)), default=None)
        if not current:
            student = last.owner if last and last.owner in work.authors else min(work.authors)
            remark = last.remark if last and (kind == MARK or last.owner == student) else ""
            self._missing[kind][name, min(work.authors)] = cells | {
                "student": id_cell(student),
                "exercise": cell(name),
                f"earlier {kind}": EARLIER.join(
                    dict.fromkeys(f"{row.value:g}" for row in typed if row.value is not None)
                ),
                f"earlier {REMARK[kind]}": cell(remark),
                "version": f"{max((row.version for row in rows), default=0) + 1:g}",
            }
        if last is None:
            return Ruling(
                problems=[_fault(row, 0) or "" for row in rows if row.is_typed and kind == OVERRIDE]
            )
        cause = "is for work that has since changed"
        if last.is_rescaled(self.limits[kind][name]):
            cause = f"was given out of {last.out_of:g}, not {cells['out of']}"
        problem = f"The {kind} in {last.place} {cause}. To confirm or change it, type it in the row for "
        problem += f"{cells['answer']}." if kind == MARK else f"{work.digest}. To withdraw it, clear it."
        return Ruling(problems=[problem], is_outdated=True)


def reasons(ruling: Ruling, what: str) -> list[Note]:
    """A reason may be private, so of a group only the student whom its row names may read it."""
    given = dict.fromkeys((row.owner, row.remark) for row in ruling.rows if row.remark)
    message, params = "Staff set {what} to {score:g}: {reason}", {"what": what, "score": ruling.value}
    return [
        Note(message, readers=(owner,), code="overridden", params=params | {"reason": reason})
        for owner, reason in given
    ]


def _find_concurrent_saves(rows: Sequence[SheetRow]) -> Ruling | None:
    """Concurrent saves conflict on any difference, even a comment. Partners' reasons are independent.

    A save on a copy of the directory cannot know that it is stale, but its editor differs.
    """
    editors = {row.origin.editor for row in rows if row.origin.editor}
    if len(editors) < 2 and not any(row.origin.is_stale for row in rows):
        return None
    scores = {(row.value, frozenset(row.items)) for row in rows}
    remarks = {(row.owner if row.kind == OVERRIDE else "", row.remark) for row in rows}
    if len(scores) == 1 and len(remarks) == len(dict(remarks)):
        return None
    problem = f"These conflict: {'; '.join(row.place for row in rows)}. "
    problem += "Choose one in `treegrade review`, or clear all but one."
    return Ruling(problems=[problem], conflicting_ids=[row.id for row in rows])


def _agreed(entries: Sequence[SheetRow], limit: float) -> Ruling:
    """The value that they all give, or else why there is none."""
    valued = [entry for entry in entries if entry.has_value or entry.kind == OVERRIDE]
    problems = [problem for entry in valued if (problem := _fault(entry, limit))]
    if not problems and not any(entry.remark for entry in entries):
        problems = [f"{row.place}: an override needs a reason." for row in entries if row.kind == OVERRIDE]
    values = {entry.value for entry in valued if entry.value is not None}
    choices = {frozenset(entry.items) for entry in valued if entry.items}
    if not problems and max(len(values), len(choices)) > 1:
        listed = "; ".join(
            f"{entry.value:g}{' by rubric' * bool(entry.items)} in {entry.place}" for entry in valued
        )
        problems.append(f"These conflict: {listed}. Make them agree, or clear all but one.")
    return Ruling(problems=problems) if problems or not values else Ruling(min(values.pop(), limit), entries)


def _fault(entry: SheetRow, limit: float) -> str | None:
    if entry.value is None:
        return entry.problem or f"{entry.place}: there is a reason, but no number in the column 'override'."
    if not 0 <= entry.value <= limit + ROUNDING:
        return f"{entry.place}: the {entry.kind} {entry.value:g} is not between 0 and {limit:g}."
    return None


def _rubric_notes(ruling: Ruling, limit: float) -> list[Note]:
    row = next((row for row in ruling.rows if row.awarded), None)
    given = [(item.points, item.comment) for item in (row.awarded if row else ())]
    if row and row.start is not None and (adjustment := round(row.start - get_start(row.scoring, limit), 2)):
        given.append((adjustment, "The marker's adjustment"))
    return [
        Note("{points:+g}: {comment}", code="rubric-item", params={"points": points, "comment": comment})
        for points, comment in given
    ]


def _remarks(entries: Iterable[SheetRow]) -> list[str]:
    return list(dict.fromkeys(entry.remark for entry in entries if entry.remark))
