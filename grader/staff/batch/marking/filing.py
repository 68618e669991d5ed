"""Files the rows of the sheets under the students whom they concern."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from ....errors import UserError
from ..history import Names
from .cells import GUARD
from .sheets import SheetRow, Sheets, loosely

MISSING_DIRECTORY = (
    "Their directory is gone. If it was renamed, write the new name in the row. "
    "If the student has left, clear the row."
)


class FiledRows:
    def __init__(self, sheets: Sheets, students: Collection[str], names: Names) -> None:
        self.holds: dict[str, list[str]] = defaultdict(list)  # By student, their rows that name no exercise.
        self.orphans: list[str] = []  # Rows that may be meant for anyone.
        self._rows: dict[tuple[str, str, str], list[SheetRow]] = defaultdict(list)
        self._unused: dict[SheetRow, None] = {}

        alike = defaultdict(list)
        for student in students:
            alike[loosely(student)].append(student)
        for row in sheets.entries:
            typed = row.student.removeprefix(GUARD)
            named = sorted(filter(row.names, alike[loosely(typed)]))
            if len(named) > 1 and row.is_typed:
                choices = " or ".join(GUARD + student for student in named)
                raise UserError(f"{row.place}: {row.student} fits several students. Write {choices}.")
            named = named or [member.student for member in filter(None, [names.find(typed)])]
            if not named and row.is_typed and not names.has_left(typed):
                advice = MISSING_DIRECTORY if names.was_known(typed) else "Correct or clear the row."
                self.orphans.append(f"{row.place}: {typed!r:.80} names no student. {advice}")
            elif named and row.is_typed and row.exercise not in sheets.exercises:
                choices = ", ".join(sheets.exercises)
                self.holds[named[0]].append(f"{row.place}: {row.exercise!r:.80} is none of: {choices}.")
            elif len(named) < 2:
                # It stays with the work's other authors if the one that it names leaves the group.
                authors = filter(None, map(names.find, sheets.pins.authors.get(row.identity, ())))
                self._file(replace(row, owner="".join(named)), {*named, *(each.student for each in authors)})

    def _file(self, row: SheetRow, students: Iterable[str]) -> None:
        for student in students:
            self._rows[row.kind, student, row.exercise].append(row)
        if row.is_typed:
            self._unused[row] = None

    def take(self, kind: str, students: Iterable[str], exercise: str) -> list[SheetRow]:
        rows = dict.fromkeys(row for each in students for row in self._rows.get((kind, each, exercise), ()))
        for row in rows:
            self._unused.pop(row, None)
        return list(rows)

    @property
    def unused(self) -> list[SheetRow]:
        """The typed rows that were never taken."""
        return list(self._unused)
