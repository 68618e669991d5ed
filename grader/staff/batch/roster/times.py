"""Reads submission times as people and spreadsheets write them."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from ....tables import Row, Table, fold, read_table
from ...course.timestamps import Unclear, parse_time, shows_day_first
from .id_columns import ID_COLUMNS, parse_id
from .identity import Finder
from .translations import translated

# The others hold ids of no fixed kind, such as the `student` of grades.csv or a repository's name.
STUDENT_COLUMNS = ("student", *ID_COLUMNS, "user id", "student repository name")
TIME_COLUMNS = translated(
    *("submission time", "submitted at", "submitted", "date submitted", "submission date"),
    *("submission timestamp", "last modified (submission)", "timestamp", "time", "date"),
)
NO_TIME = ("", "-", "'-", "n/a")  # Moodle may guard its dash against spreadsheets.
FIX = "Write it as 2025-03-04 21:15."


def read_times(path: Path, find: Finder) -> tuple[dict[str, datetime], list[str]]:
    """Times by student, and a sentence for each row that was left out. An unclear time is an error."""
    table = read_table(path, _is_header, "a student column and a submission time column")
    ids = [column for name in STUDENT_COLUMNS if (column := table.find(name)) is not None]
    found: dict[str, dict[datetime, Row]] = {}
    problems = []
    for row, time in times_in(table, table.column(*TIME_COLUMNS), table.rows).items():
        typed = [row.cells[column] for column in ids if row.cells[column]]
        students = {member.student for member in map(find, map(parse_id, typed)) if member}
        if len(students) == 1:
            found.setdefault(students.pop(), {}).setdefault(time, row)
        else:
            problem = f"{', '.join(typed)!r:.80} names no single student, so this time is not used."
            problems.append(table.error(row, problem).message)
    for student, rows in found.items():
        if len(rows) > 1:
            first, second, *_ = rows.values()
            problem = f"{student} has another time on line {first.line}. Keep the one that counts."
            raise table.error(second, problem)
    return {student: next(iter(rows)) for student, rows in found.items()}, problems


def times_in(table: Table, column: int, rows: Sequence[Row]) -> dict[Row, datetime]:
    """The times of the rows that have one. They have a zone only where the cell gives it."""
    cells = {row: row.cells[column] for row in rows if fold(row.cells[column]) not in NO_TIME}
    is_day_first = _is_day_first(table, cells)
    times = {}
    for row, cell in cells.items():
        try:
            times[row] = parse_time(cell, is_day_first)
        except Unclear as error:
            raise table.error(row, f"{cell!r:.60} {error}. {FIX}") from error
    return times


def _is_header(cells: Sequence[str]) -> bool:
    names = set(map(fold, cells))
    return not names.isdisjoint(STUDENT_COLUMNS) and not names.isdisjoint(TIME_COLUMNS)


def _is_day_first(table: Table, cells: dict[Row, str]) -> bool | None:
    shown = {shows_day_first(cell): row for row, cell in reversed(cells.items())}
    if True in shown and False in shown:
        problem = f"the day comes first here, but the month does on line {shown[False].line}. {FIX}"
        raise table.error(shown[True], problem)
    return next((each for each in shown if each is not None), None)
