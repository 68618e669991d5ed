"""The one sheet that a marker's review writes: their marks, overrides and changes to the rubric."""

import csv
import hashlib
import io
import platform
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from ....errors import UserError
from ....files import write_atomically
from ....tables import BOM, fold
from ..marking.revisions import ORIGIN_COLUMNS, Origin, Revision
from ..marking.sheets import format_location, read_sheet

COLUMNS = (
    *("student", "exercise", "mark", "out of", "comment", "items", "scoring", "start", "override", "reason"),
    *("item", "points", "answer", "work", "version", "replaces", *ORIGIN_COLUMNS),
)
# A sheet has one row for each combination of these, and several only during a conflict.
SUBJECT = "student", "exercise", "item", "answer", "work"


@dataclass(frozen=True)
class RowChange:
    cells: Mapping[str, str]
    replaced: Sequence[Revision]


class OwnSheet:
    def __init__(self, folder: Path, marker: str) -> None:
        # Two laptops often have the same login, and their sheets may be copied into one folder.
        machine = hashlib.sha256(f"{marker} {platform.node()}".encode(errors="replace")).hexdigest()[:4]
        name = "-".join(re.findall(r"[^_\W]+", marker.lower()))[:40]
        self.path = folder / f"marker-{name}-{machine}.csv"

    @contextmanager
    def hold_lock(self) -> Iterator[None]:
        """Exclude this marker's other servers between reading the sheets and calling `write_changes`."""
        try:
            with FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=10):
                yield
        except OSError as error:
            raise UserError(f"{self.path} cannot be written: {error}") from error

    def write_changes(self, changes: Sequence[RowChange], origin: Origin, current: Collection[str]) -> None:
        """Write all `changes` or none. A row at a location in `current` is kept unless replaced."""
        columns, rows = self._read()
        retained = set(current) - {row.place for change in changes for row in change.replaced}
        for index, change in enumerate(changes):
            locations = [
                location
                for location, row in rows.items()
                if location not in retained and _get_subject(row) == _get_subject(change.cells)
            ]
            merged = {key: text for location in locations for key, text in rows[location].items() if text}
            ids = [each for location in locations for each in rows[location].get("replaces", "").split()]
            # An editor saves at each keystroke. Listing its overwritten rows would overflow the cell.
            ids += [
                row.id
                for row in change.replaced
                if not (row.place in locations and row.origin.editor == origin.editor)
            ]
            merged |= {**change.cells, "replaces": " ".join(dict.fromkeys(ids))}
            location, *superseded = locations or [f"new row {index}"]
            rows[location] = merged | origin.format_cells(merged)
            for location in superseded:
                del rows[location]
        text = io.StringIO()
        lines = ([row.get(column, "") for column in columns] for row in rows.values())
        csv.writer(text).writerows([columns, *lines])
        write_atomically(self.path, BOM + text.getvalue())

    def _read(self) -> tuple[list[str], dict[str, dict[str, str]]]:
        """Return the columns, and the rows by location. Rereading keeps edits made in a spreadsheet."""
        if not self.path.exists():
            return list(COLUMNS), {}
        table = read_sheet(self.path)
        columns: list[str] = []
        for number, name in enumerate(table.names, 1):
            name = fold(name) if fold(name) in COLUMNS else name
            columns.append(name if name and name not in columns else f"{name} (column {number})".strip())
        rows = {
            format_location(self.path.name, row): dict(zip(columns, row.cells, strict=True))
            for row in table.rows
        }
        return list(dict.fromkeys([*columns, *COLUMNS])), rows


def _get_subject(row: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(row.get(column, "") for column in SUBJECT)
