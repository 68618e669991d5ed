"""Reads who is in a class from an export of the course's platform, or from a plain sheet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from ....engine.results import Note
from ....tables import Row, Table, TableError, fold, read_table
from ..model import Person
from .formats import GradebookFormat, recognise
from .id_columns import ID_COLUMNS, IDENTIFIERS, IDS, parse_id
from .times import times_in
from .translations import find, translated
from .worksheet import deadlines_and_notes

FULL_NAME = translated("full name", "name", "student name", "student")
FIRST_NAME = translated("first name", "firstname", "given name", "first")
LAST_NAME = translated("last name", "lastname", "surname", "family name", "last")
GROUP = translated("group", "team", "group name")
EXPECTED = (
    "a name and a login, e-mail or id, such as 'Name' and 'Email'. "
    "A platform's export must be in English, German, French or Spanish"
)
STAFF_ROLE = re.compile(
    r"\b(instructor|teacher|professor|lecturer|ta|assistant|reader|grader|marker|tutor|designer|observer"
    r"|manager|admin|administrator|staff)(enrollment)?\b"
)
ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d+")


@dataclass(frozen=True)
class Roster:
    people: list[Person]
    times: dict[int, datetime]  # By index into `people`. Moodle's have no zone.
    problems: list[str]  # For staff to read. None of them stops grading.
    system: GradebookFormat | None  # Which one takes this file back as a gradebook.
    table: Table = field(repr=False)
    rows: list[Row] = field(repr=False)  # One for each person.
    dues: dict[int, datetime] = field(default_factory=dict)  # Personal deadlines, by index.
    notes: dict[int, list[Note]] = field(default_factory=dict)  # For staff, by index.

    @property
    def is_gradebook(self) -> bool:
        return self.system is not None


def read_roster(path: Path) -> Roster:
    table = read_table(path, _is_header, EXPECTED)
    system = recognise(table)
    names, ids = _name_columns(table), _id_columns(table, system)
    role, group = table.find("role"), table.find(*GROUP)
    is_github = table.find("github username") is not None
    identifier = table.find("identifier", "roster identifier") if is_github else None
    people, rows, problems = [], [], []
    if table.assumed_encoding:
        problems.append(
            f"{table.name} is not Unicode, and was read as {table.assumed_encoding}. "
            'If names look wrong, save it as "CSV UTF-8".'
        )
    for row in table.rows:
        name = " ".join(word for column in names for word in row.cells[column].split())
        own = {kind: text for kind, column in ids.items() if (text := _id(kind, row.cells[column]))}
        if identifier is not None and (label := row.cells[identifier]):
            # GitHub Classroom's identifier is whatever the instructor chose to list students by.
            if " " in label:
                name = label
            else:
                own["email" if "@" in label else "sis"] = label
        if role is not None and STAFF_ROLE.search(fold(row.cells[role])):
            continue
        if not (name or own) or (system is GradebookFormat.CANVAS and _is_canvas_extra(name, own)):
            continue
        if system and not own:
            problems.append(
                table.error(row, f"{name!r:.60} has no id, and is not taken for a student.").message
            )
            continue
        for kind in [kind for kind, text in own.items() if ROUNDED_ID.fullmatch(text)]:
            problem = (
                f"a spreadsheet has rounded an id to {own.pop(kind)}. Use the export as it was downloaded."
            )
            problems.append(table.error(row, problem).message)
        team = "" if group is None else row.cells[group]
        people.append(Person(name or next(iter(own.values()), ""), own, team))
        rows.append(row)
    if not people:
        raise TableError(f"{table.name} lists no students.")
    times = {}
    if (column := find(table, "submission time", "last modified (submission)")) is not None:
        try:
            found = times_in(table, column, rows)
            times = {index: found[row] for index, row in enumerate(rows) if row in found}
        except TableError as error:  # Only a late policy needs them.
            problems.append(f"{error.message} No submission time is taken from this file.")
    dues, notes = deadlines_and_notes(table, rows) if system is GradebookFormat.MOODLE_WORKSHEET else ({}, {})
    return Roster(people, times, problems, system, table, rows, dues, notes)


def _is_header(cells: Sequence[str]) -> bool:
    has_id = any(fold(cell) in ID_COLUMNS for cell in cells)
    return has_id and (sum(map(bool, cells)) > 1 or len(cells) == 1)


def _name_columns(table: Table) -> list[int]:
    parts = [column for names in (FIRST_NAME, LAST_NAME) if (column := table.find(*names)) is not None]
    if len(parts) < 2 and (whole := table.find(*FULL_NAME)) is not None:
        return [whole, *parts] if table.find(*LAST_NAME) is not None else [whole]
    return parts


def _id_columns(table: Table, system: GradebookFormat | None) -> dict[str, int]:
    names: dict[str, Sequence[str]] = dict(IDS)
    if system is GradebookFormat.CANVAS:
        names |= {"sis": ("sis user id",), "canvas": ("id",)}
    elif system is GradebookFormat.MOODLE_WORKSHEET:
        names["moodle"] = (*translated("identifier"), "id")
        names["sis"] = [name for name in IDS["sis"] if name != "id"]
    elif table.find("github username") is None:
        names["sis"] = (*IDS["sis"], *IDENTIFIERS)
    return {kind: column for kind, own in names.items() if (column := table.find(*own)) is not None}


def _id(kind: str, cell: str) -> str:
    return re.sub(r"\D", "", parse_id(cell)) if kind == "moodle" else parse_id(cell)


def _is_canvas_extra(name: str, ids: dict[str, str]) -> bool:
    """A marker row, or the test student, whose login is a hash."""
    if not ids:
        return fold(name) in ("points possible", "muted", "manual posting")
    is_test_name = fold(name) in ("student, test", "test student")
    return "sis" not in ids and (is_test_name or bool(re.fullmatch("[0-9a-f]{40}", ids.get("login", ""))))
