"""A report as lines of plain text. All that the layout adds is ASCII, so any console can show it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..engine.results import CheckResult, ExerciseResult, Figure, Note, Outcome, Report
from . import wording
from .figures import drawings
from .figures.tree import MARK

MARGIN = " " * 6
LABEL_WIDTH = 9


@dataclass(frozen=True)
class Line:
    """`label` stands in a column before `text`. `role` says what the line is, for views that style it."""

    text: str = ""
    role: str = "prose"
    label: str = ""
    outcome: Outcome | None = None

    def __str__(self) -> str:
        return f"{self.label}{self.text}".rstrip()


def describe(check: CheckResult, heading: str = "") -> str:
    """One failure in full."""
    return "\n".join(map(str, check_lines(check, heading or wording.verdict(check))))


def describe_note(note: Note) -> str:
    """One note, with its figures."""
    return "\n".join(map(str, _notes([note], "", is_drawn=True)))


def check_lines(check: CheckResult, heading: str, margin: str = "") -> Iterator[Line]:
    yield from _block(heading, "rule", margin)
    margin += "  "
    yield from _block(wording.message(check), "prose", margin)
    if not (fault := check.fault):
        return
    if fault.diagnosis:
        yield from _block(fault.diagnosis.hint, "hint", f"{margin}{'hint':<{LABEL_WIDTH}}")
    for label, fact in wording.evidence(fault).items():
        yield from _block(fact, "code", f"{margin}{label:<{LABEL_WIDTH}}")
    yield from _figures(fault.figures, margin)


def report_lines(report: Report, scores: bool = True, details: int | None = None) -> Iterator[Line]:
    """`details` limits how many failures are shown in full. The others get one line each.

    A report so limited draws the figures of its notes only if it is of one exercise.
    """
    is_drawn = details is None or len(report.exercises) == 1
    for limitation in wording.list_limitations(report):
        yield from (*_block(limitation, "prose"), Line())
    yield from _block(f"{report.submission}: {report.assignment}", "heading")
    yield from _block(f"Checks version {report.version}", "aside")
    yield Line()
    left = math.inf if details is None else details
    for exercise in report.exercises:
        yield _summary(exercise, scores)
        for position, check in enumerate(wording.failures(exercise)):
            heading = wording.heading(check, exercise, scores)
            if left > 0 and (position == 0 or len(report.exercises) == 1):
                left -= 1
                yield from check_lines(check, heading, MARGIN)
                yield Line()
            else:
                yield from _block(f"{heading}: {wording.gist(check, exercise)}", "prose", f"{MARGIN}- ")
        for reason in (*wording.pending(exercise), *wording.rulings(exercise, report.override is not None)):
            yield from _block(reason, "aside", MARGIN)
        for points, comment in wording.remarks(exercise):
            yield from _block(comment, "prose", f"{MARGIN}{points or 'Comment':<{LABEL_WIDTH - 1}} ")
        yield from _notes(wording.asides(exercise.notes), MARGIN, is_drawn)
    yield from _notes(report.notes, "", is_drawn)
    yield Line()
    yield from map(Line, wording.adjustments(report))
    yield Line(": ".join(wording.total(report, scores)), "heading")


def _summary(exercise: ExerciseResult, scores: bool) -> Line:
    reached, possible = wording.tally(exercise, scores)
    badge = wording.badge(exercise).ljust(len(MARGIN))
    outcome = None if wording.standing(exercise) in wording.STANDINGS else exercise.outcome
    return Line(f"{exercise.name:<18}{reached:>5} / {possible}", "code", badge, outcome)


def _notes(notes: Iterable[Note], margin: str, is_drawn: bool) -> Iterator[Line]:
    for note in notes:
        yield from _block(note.text, "aside", f"{margin}{'Flag' if note.flag else 'Note'}: ")
        if is_drawn:
            yield from _figures(note.figures, f"{margin}  ")


def _figures(figures: Iterable[Figure], margin: str) -> Iterator[Line]:
    for caption, drawing in drawings(figures):
        yield from _block(caption, "aside", margin)
        for row in drawing.text():
            yield from _block(row, "marked" if row.endswith(MARK) else "code", f"{margin}  ")


def _block(text: str, role: str, label: str = "") -> Iterator[Line]:
    for row in wording.plain(text).splitlines():
        yield Line(row, role, label)
        label = " " * len(label)
