"""How the grades differ from those of the last run."""

from collections.abc import Iterator, Sequence

from .history import History, Names, Seen
from .model import GradeRow, Status
from .wording import listed

LOST = {
    Status.MISSING: "there is no longer a submission",
    Status.UNREADABLE: "the submission cannot be read",
    Status.NOT_GRADED: "the grader failed",
}
ROUNDING = 0.01


def moves(rows: Sequence[GradeRow], history: History, names: Names) -> list[str]:
    """A line for each grade that moved. It also flags each that fell."""
    earlier = {
        names.successors[label].student: seen
        for label, seen in history.students.items()
        if seen.is_present and label in names.successors
    }
    moved = []
    for row in rows:
        before = earlier[row.student].score if row.student in earlier else row.score
        if before != row.score:
            moved.append(f"{row.student}: {_points(before)} to {_points(row.score)}")
        if before is not None and not row.holds and (row.score is None or row.score < before):
            why = "; ".join(_causes(earlier[row.student], row)) or "the checks or the course changed"
            row.flags.append(
                f"The grade fell from {_points(before)} to {_points(row.score)} in this run: {why}."
            )
    return moved


def _causes(before: Seen, row: GradeRow) -> Iterator[str]:
    if row.is_overridden:
        yield "staff set the total"
        return
    if row.status is not Status.GRADED:
        yield LOST[row.status]
        return
    if before.counted_work not in (None, row.work):
        yield "other work counts now"
    scores = {name: score for name, score in before.exercises.items() if score}
    if fell := [_fall(name, score, row) for name, score in scores.items() if _scored(row, name) < score]:
        yield listed(fell)
    if row.penalty > before.penalty:
        yield f"the late penalty rose from {before.penalty:g} to {row.penalty:g}"
    if before.exercises and (before.score or 0) > sum(scores.values()) - before.penalty + ROUNDING:
        yield "the total is no longer overridden"


def _scored(row: GradeRow, exercise: str) -> float:
    return row.exercises.get(exercise) or 0


def _fall(exercise: str, before: float, row: GradeRow) -> str:
    if exercise not in row.exercises:
        return f"{exercise} no longer counts"
    if exercise in row.awaiting:
        return f"{exercise} awaits a mark"
    fall = f"{exercise} went from {before:g} to {_scored(row, exercise):g}"
    return f"{fall} ({row.findings[exercise]})" if exercise in row.findings else fall


def _points(score: float | None) -> str:
    return "no grade" if score is None else f"{score:g}"
