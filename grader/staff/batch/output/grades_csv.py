"""The class as a table, with a row for each student. It is saved as grades.csv."""

import csv
import io
from collections.abc import Callable, Collection
from typing import Any

from ....tables import BOM
from ....views.wording import one_line
from ..marking.cells import cell, id_cell
from ..model import GradeRow

# These come before a column for each exercise, and the flags.
COLUMNS: dict[str, Callable[[GradeRow], Any]] = {
    "student": lambda row: id_cell(row.student, is_read_back=False),
    "name": lambda row: cell(one_line(row.person.name)),
    "score": lambda row: row.score,
    "raw": lambda row: row.raw,
    "penalty": lambda row: row.penalty,
    "max_score": lambda row: row.max_score,
    "status": lambda row: row.standing,
    "submitted": lambda row: row.time and row.time.isoformat(" ", "seconds"),
}


def grades_csv(rows: Collection[GradeRow], exercises: Collection[str]) -> str:
    """With a byte-order mark, without which Excel takes it for Windows-1252."""
    table = csv.writer(text := io.StringIO())
    table.writerow([*COLUMNS, *exercises, "flags"])
    for row in rows:
        values = *(value(row) for value in COLUMNS.values()), *map(row.exercises.get, exercises)
        flags = cell(one_line(" | ".join(row.flags)))
        table.writerow([*(f"{each:.10g}" if isinstance(each, float) else each for each in values), flags])
    return BOM + text.getvalue()
