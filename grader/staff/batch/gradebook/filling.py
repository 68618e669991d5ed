"""Fills in one column of the course's own export, ready to be uploaded again."""

import csv
import io
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ....errors import UserError
from ....tables import BOM, Row, Table, fold, is_number
from ..roster.formats import GradebookFormat
from ..roster.reading import GROUP, Roster
from ..roster.translations import find, is_word
from ..wording import listed
from .columns import KEPT, Column, choose, list_other_grade_columns, number

END_OF_LINE = "End-of-Line Indicator"
# Moodle skips a worksheet row that is dated before its own record, which an upload of feedback also renews.
FUTURE_DATE = "2037-01-01 00:00"
MOODLE_ZERO = "0.00001"  # The least that Moodle stores. Its newest worksheet importer skips a grade of 0.
# What becomes of a grade outside the column's range. Canvas and Blackboard take it.
OUT_OF_RANGE = {
    GradebookFormat.MOODLE_WORKSHEET: "Moodle would skip those grades",
    GradebookFormat.MOODLE: "Moodle would refuse the whole file",
    GradebookFormat.BRIGHTSPACE: "Brightspace may cap those grades",
}


@dataclass(frozen=True)
class Filled:
    data: bytes
    suffix: str
    remarks: list[str]  # For staff to read before they upload.


def fill(
    roster: Roster, scores: Mapping[int, float | None], max_score: float, column: str | None, title: str
) -> Filled:
    """`scores` are by index into the roster's people. Whoever has none keeps the grade they have."""
    table, system = roster.table, roster.system
    if system is None:
        raise UserError(
            f"{table.name} is a roster, not a gradebook. "
            "Export the grades from Canvas, Moodle, Blackboard or Brightspace."
        )
    if system is GradebookFormat.CANVAS and table.find("id") not in (1, 2):
        raise UserError(f"Canvas needs the columns of {table.name} in their first order. Export it again.")
    target, points = choose(roster, system, column, title)
    factor, remarks = _scale(target, points, max_score)
    limit = target.maximum or points
    changeable = find(table, "grade can be changed")
    changes: dict[tuple[Row, int], float] = {}
    omitted, outside = [], []
    notes: defaultdict[str, list[str]] = defaultdict(list)
    for index, (person, row) in enumerate(zip(roster.people, roster.rows, strict=True)):
        score, old = scores.get(index), row.cells[target.position]
        if fold(old) in KEPT:
            notes[f"{old} is kept for"].append(person.name)
        elif score is None:
            # The old cell could replace a grade given since the export. Only the worksheet skips it.
            if system is not GradebookFormat.MOODLE_WORKSHEET:
                omitted.append(row)
            notes["No grade is given, and none cleared, for"].append(person.name)
        elif changeable is not None and is_word(row.cells[changeable], "no"):
            notes["The grade is locked in Moodle, and is kept, for"].append(person.name)
        else:
            changes[row, target.position] = new = round(
                score * factor, 2 if system is GradebookFormat.CANVAS else 4
            )
            if is_number(old) and number(old) != new:
                notes["An earlier grade is replaced for"].append(f"{person.name} ({old} to {new:g})")
            if not 0 <= new <= limit:
                outside.append(f"{person.name} ({new:g})")
    if outside and system in OUT_OF_RANGE:
        raise UserError(
            f"{target.header!r} takes 0 to {limit:g} points, which leaves out {listed(outside)}. "
            f"{OUT_OF_RANGE[system]}. Override those totals, or raise the maximum on the platform, "
            f'export again, and add --column "{target.title} out of {points:g}".'
        )
    remarks += [f"{note}: {'; '.join(names)}." for note, names in notes.items()]
    remarks += _format_remarks(table, system)
    if system is GradebookFormat.MOODLE_WORKSHEET and 0 in changes.values():
        remarks.append(
            f"A score of 0 is uploaded as {MOODLE_ZERO}, as Moodle would skip it. It shows as 0.00."
        )
    other_columns = list_other_grade_columns(table, system, target)
    if _needs_repair(table, system):
        return Filled(_repaired(table, system, changes, omitted, other_columns), ".csv", remarks)
    needs_end = system is GradebookFormat.BRIGHTSPACE and table.find(END_OF_LINE) is None
    data = table.rewritten(
        changes,
        omitted,
        (END_OF_LINE, "#") if needs_end else None,
        is_bare=True,
        omitted_columns=other_columns,
    )
    suffix = Path(table.name).suffix if table.delimiter == "\t" else ""  # Blackboard's tabs go by .xls.
    return Filled(data, suffix or ".csv", remarks)


def _scale(column: Column, points: float, max_score: float) -> tuple[float, list[str]]:
    filled = f"Filled in {column.header!r}"
    if abs(points - max_score) < 1e-9:
        return 1, [f"{filled}."]
    if points <= 0 or max_score <= 0:
        raise UserError(
            f"{column.header!r} is out of {points:g} points, but the work is out of {max_score:g}. "
            "Make them agree, and export again."
        )
    return points / max_score, [f"{filled}, with scores scaled from {max_score:g} points to its {points:g}."]


def _needs_repair(table: Table, system: GradebookFormat) -> bool:
    """Whether the platform would misread the file in the form that it has."""
    if system is GradebookFormat.CANVAS:
        return table.delimiter not in ",;" or table.find(*GROUP) is not None
    if system is GradebookFormat.MOODLE:
        return (table.delimiter, table.decimal) != (",", ".")
    return system is GradebookFormat.MOODLE_WORKSHEET


def _repaired(
    table: Table,
    system: GradebookFormat,
    changes: Mapping[tuple[Row, int], float],
    omitted: Collection[Row],
    omitted_columns: Collection[int],
) -> bytes:
    """Written afresh, with commas and decimal points. Moodle in English would read 4,5 as 4."""
    is_worksheet, changed_rows = system is GradebookFormat.MOODLE_WORKSHEET, {row for row, _ in changes}
    modified = find(table, "last modified (grade)") if is_worksheet else None

    def format_cell(row: Row, column: int) -> str:
        if (grade := changes.get((row, column))) is not None:
            return MOODLE_ZERO if is_worksheet and not grade else f"{grade:.15g}"
        if column == modified and row in changed_rows:
            return FUTURE_DATE
        text = table.get_raw_cell(row, column)
        return text.replace(",", ".") if table.decimal == "," and is_number(text) else text

    output = io.StringIO()
    columns = [column for column in _list_uploaded_columns(table, system) if column not in omitted_columns]
    rows = (row for row in (table.header, *table.rows) if row not in omitted)
    csv.writer(output).writerows([format_cell(row, column) for column in columns] for row in rows)
    return table.encode(BOM * table.text.startswith(BOM) + output.getvalue())


def _list_uploaded_columns(table: Table, system: GradebookFormat) -> list[int]:
    columns = list(range(len(table.names)))
    if system is GradebookFormat.CANVAS:  # It would take the group for an assignment.
        group = table.find(*GROUP)
        return [column for column in columns if column != group]
    if system is GradebookFormat.MOODLE_WORKSHEET:
        # The feedback columns after these could erase newer comments.
        needed = find(table, "identifier", "id"), find(table, "grade"), find(table, "last modified (grade)")
        return columns[: max(column or 0 for column in needed) + 1]
    return columns


def _format_remarks(table: Table, system: GradebookFormat) -> Iterator[str]:
    if table.assumed_encoding:
        yield "The gradebook has the export's own encoding, so do not upload it as UTF-8 if asked."
    if system is GradebookFormat.MOODLE_WORKSHEET:
        yield "The upload replaces any grade that was edited since the export. Check Moodle's preview."
        dropped = range(len(_list_uploaded_columns(table, system)), len(table.names))
        if typed := [
            table.names[column] for column in dropped if any(row.cells[column] for row in table.rows)
        ]:
            yield f"The upload leaves out {listed(typed)}, so Moodle keeps what it has there."
    if table.header.line > 1:
        yield "What stood above the header is left out, as an upload must start with the header."
    if table.delimiter not in ",\t" and system in (GradebookFormat.BLACKBOARD, GradebookFormat.BRIGHTSPACE):
        yield (
            f"The file is separated by {table.delimiter!r}, which the upload may not expect. "
            "If it is refused, use the export as it was downloaded."
        )
    if system is GradebookFormat.BRIGHTSPACE and table.find("last name", "first name", "email") is not None:
        yield "Brightspace does not import names or e-mail addresses. If it objects, delete those columns."
