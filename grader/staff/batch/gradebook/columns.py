"""Chooses the column of an export that takes the grades, and finds what it is out of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ....errors import UserError
from ....tables import Table, fold, is_number
from ..roster.formats import GradebookFormat, points_row
from ..roster.reading import Roster
from ..roster.translations import find, translated


def _any(*english: str) -> str:
    return f"(?:{'|'.join(map(re.escape, translated(*english)))})"


# The headers of the columns that take a number of points.
GRADE_HEADERS = {
    GradebookFormat.CANVAS: (
        r"(?!.*(?-i:(?:Current|Final) (?:Score|Points|Grade)))(?P<title>.+) \((?P<id>\d+)\)"
    ),
    GradebookFormat.MOODLE_WORKSHEET: rf"(?P<title>{_any('grade')})",
    GradebookFormat.MOODLE: (
        rf"(?:{_any('assignment', 'quiz')}\s?:\s*|(?!total\s|summe\s|.*\s(?:total|gesamt)\s\())"
        rf"(?P<title>.+)\s\({_any('real')}\)"
    ),
    GradebookFormat.BLACKBOARD: r"(?P<title>.+) \[Total Pts: (?P<points>[\d.,]+)(?: Score)?\] *\|(?P<id>\d+)",
    GradebookFormat.BRIGHTSPACE: r"(?P<title>.+) Points Grade(?: <(?:.*?MaxPoints:(?P<points>[\d.,]+))?.*>)?",
}
# The headers of all columns that a platform imports as grades. Moodle imports only those that staff select.
IMPORTED_HEADERS = {
    GradebookFormat.CANVAS: r".* \(\d+\)",
    GradebookFormat.BLACKBOARD: r".*\|\d+",
    GradebookFormat.BRIGHTSPACE: r".* (Points Grade|Grade Symbol|Text Grade)( <.*>)?",
}
OUT_OF = re.compile(r"(?P<name>.+) out of (?P<points>\d+(?:[.,]\d+)?)")
KEPT = ("ex", "n/a")  # Excused, and not assigned.
NO_GRADE = ("", "-", "'-")


@dataclass(frozen=True)
class Column:
    position: int
    header: str
    title: str
    id: str | None
    maximum: float | None  # As the export states it.

    def is_named(self, name: str) -> bool:
        return fold(name) in (fold(self.header), fold(self.title), self.id)


def choose(roster: Roster, system: GradebookFormat, asked: str | None, title: str) -> tuple[Column, float]:
    """The column, and the points that full marks get in it. `asked` may state them: "Trees out of 20"."""
    name, columns = roster.table.name, list(_columns(roster, system))
    if not columns:
        raise UserError(
            f"{name} has no column that takes points. "
            "Create the assignment, show its grades as points, and export again."
        )
    wanted, points = asked or title, None
    if (stated := OUT_OF.fullmatch(fold(wanted))) and not any(each.is_named(wanted) for each in columns):
        wanted, points = stated["name"], number(stated["points"])
    fitting = [each for each in columns if each.is_named(wanted)]
    if not fitting and not asked and len(columns) == 1:
        (sole,) = fitting = columns
        if any(fold(row.cells[sole.position]) not in (*NO_GRADE, *KEPT) for row in roster.rows):
            raise UserError(
                f"{sole.header!r} in {name} already holds grades, which may be another assignment's. "
                f'To replace them, add --column "{sole.title}".'
            )
    if len(fitting) != 1:
        listed = ", ".join(repr(each.header) for each in fitting or columns)
        raise UserError(
            f"{name} has {len(fitting) or 'no'} grade columns named {asked or title!r}. "
            f"Choose one with --column: {listed}."
        )
    (column,) = fitting
    if points is None and (points := column.maximum) is None:
        raise UserError(
            f"{name} does not say what {column.header!r} is out of. Look up its maximum grade, "
            f'and add --column "{column.title} out of POINTS".'
        )
    return column, points


def list_other_grade_columns(table: Table, system: GradebookFormat, target: Column) -> list[int]:
    """Return the other assignments' columns, whose old values an upload would write over newer ones."""
    pattern = IMPORTED_HEADERS.get(system)
    imported = (
        index for index, name in enumerate(table.names) if pattern and re.fullmatch(pattern, name, re.I)
    )
    return [index for index in imported if index != target.position]


def number(text: str) -> float | None:
    """As platforms write points: a comma is a decimal mark unless it groups thousands."""
    plain = re.sub(r",(?=\d{3}(?!\d))|\.(?=\d{3},)", "", text).replace(",", ".")
    try:
        return float(plain)
    except ValueError:
        return None


def _columns(roster: Roster, system: GradebookFormat) -> Iterator[Column]:
    table = roster.table
    points = points_row(table)
    for position, header in enumerate(table.names):
        if not (match := re.fullmatch(GRADE_HEADERS[system], header, re.IGNORECASE)):
            continue
        parts = match.groupdict()
        if system is GradebookFormat.MOODLE_WORKSHEET:
            maximum = _worksheet_maximum(roster)
        elif not points:
            maximum = number(parts.get("points") or "")
        elif is_number(points.cells[position] or "0"):
            maximum = table.number(points, position)
        else:
            continue  # "(read only)", in the user's language.
        yield Column(position, header, parts["title"], parts.get("id"), maximum)


def _worksheet_maximum(roster: Roster) -> float | None:
    table = roster.table
    if find(table, "scale") is not None:
        raise UserError(f"{table.name} grades on a scale. Set the grade type to points, and export again.")
    column = find(table, "maximum grade")
    return None if column is None else table.number(roster.rows[0], column)
