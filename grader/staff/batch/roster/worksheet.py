"""What Moodle's grading worksheet says of each student's submission: its deadline, and if it is a draft."""

import re
from collections.abc import Sequence
from datetime import datetime

from ....engine.results import Note
from ....tables import Row, Table, fold
from ...course.timestamps import time_or_none
from .times import FIX, NO_TIME
from .translations import find, translated

# The only date in a status is that of an extension: "Submitted - Extension granted until: DATE".
EXTENSION = re.compile(r"(?:[^\d:]*:)?(?P<date>.*\b20\d\d\b.*)")
DRAFT = Note(
    "Moodle has this work as a draft that was never submitted. It is graded as it stands.", True, code="draft"
)


def deadlines_and_notes(
    table: Table, rows: Sequence[Row]
) -> tuple[dict[int, datetime], dict[int, list[Note]]]:
    """By index into `rows`."""
    columns = find(table, "status"), find(table, "due date")
    dues: dict[int, datetime] = {}
    notes: dict[int, list[Note]] = {}
    for index, row in enumerate(rows):
        status, due = ("" if column is None else row.cells[column] for column in columns)
        if fold(status).startswith(translated("draft")):
            notes[index] = [DRAFT]
        extensions = [match["date"] for part in status.split(" - ") if (match := EXTENSION.fullmatch(part))]
        stated = extensions[0].strip(" -") if extensions else due  # An extension goes first, as in Moodle.
        if fold(stated) in NO_TIME:
            continue
        if time := time_or_none(stated):
            dues[index] = time
        else:
            problem = f"the deadline {stated!r:.60} cannot be read. {FIX}"
            notes.setdefault(index, []).append(
                Note(table.error(row, problem).message, True, holds=True, code="deadline-unreadable")
            )
    return dues, notes
