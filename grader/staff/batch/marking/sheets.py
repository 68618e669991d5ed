"""The rows of the sheets in which staff type marks and overrides."""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ....errors import UserError
from ....tables import MAX_MB, Row, Table, TableError, fold, has_column, read_table
from ....text import lines
from ...course.config import SCORING_DIRECTIONS, RubricItem
from ..wording import listed
from .cells import GUARD, uncell
from .pins import Pins
from .revisions import NO_ORIGIN, Origin, revision_id, standing
from .rubric import ItemRow, Rubric
from .scoring import compute_mark, get_start, infer_question_scoring, infer_row_scoring

MARK, OVERRIDE, TOTAL = "mark", "override", "total"
REMARK = {MARK: "comment", OVERRIDE: "reason"}
DIGEST = {MARK: "answer", OVERRIDE: "work"}
EARLIER = " or "  # Between the values that a row asks staff to confirm.
SHEETS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
READING = (".html", ".pdf", ".md")
LITTER = (".", "~$", "Thumbs.db", "desktop.ini")  # Locks of open sheets, and what file managers leave.
ROUNDING = 0.005 + 1e-9  # A spreadsheet saves a number as it shows it, often with two decimals.


@dataclass(frozen=True)
class SheetRow:
    """One row of a sheet, filled in or not."""

    kind: str  # MARK or OVERRIDE.
    place: str
    student: str  # As it stands in the cell.
    exercise: str
    value: float | None
    problem: str | None  # Why the value is no number.
    remark: str
    digest: str  # Of the answer or the work that it is for. Empty in a row that staff added by hand.
    out_of: float | None
    version: float  # Counts the answers that this student has given.
    earlier: tuple[float, ...]  # The values that it replaces.
    items: tuple[str, ...] = ()  # Keys of the rubric. Unless a mark is typed, they give the value.
    start: float | None = None  # What their points are added to.
    scoring: str = ""  # The direction in which they were given.
    replaces: tuple[str, ...] = ()
    id: str = ""
    origin: Origin = NO_ORIGIN
    awarded: tuple[RubricItem, ...] = ()  # What the keys stand for.
    owner: str = ""  # The student whom it was found to name.

    @property
    def identity(self) -> str:
        """The same wherever the row is moved, and however a spreadsheet saves it."""
        return (
            f"{self.kind} {loosely(self.student)} {self.exercise} {self.digest} {round(self.value or 0, 2):g}"
        )

    @property
    def has_value(self) -> bool:
        return self.value is not None or self.problem is not None

    @property
    def is_typed(self) -> bool:
        return self.has_value or bool(self.remark)

    @property
    def is_decision(self) -> bool:
        """Whether the row is filled in, or a marker cleared it in the review."""
        return self.is_typed or bool(self.origin.editor)

    def names(self, student: str) -> bool:
        """A bare number may have lost its leading zeros. One that has zeros or a guard has not."""
        if self.student.isdecimal() and not self.student.startswith("0"):
            return self.student == student.lstrip("0")
        return fold(self.student.removeprefix(GUARD)) == fold(student)

    def is_rescaled(self, points: float) -> bool:
        return self.out_of is not None and abs(self.out_of - points) > ROUNDING


class Sheets:
    """Every sheet in a folder. `exercises` are all that the assignment has, whether they count or not."""

    def __init__(
        self,
        folder: Path,
        exercises: Collection[str],
        rubric: Mapping[str, Mapping[str, RubricItem]],
        scoring: Mapping[str, str],
        earlier: Sheets | None = None,
    ) -> None:
        """What is unchanged since an `earlier` reading for the same exercises is not parsed again."""
        self.exercises, self.pins, self.stamps = [*exercises, TOTAL], Pins.of(folder), stamps(folder)
        self.warnings: list[str] = []
        self._sheets: dict[Path, _Sheet] = {}
        for path, stamp in self.stamps.items():
            if earlier and path in earlier._sheets and earlier.stamps[path] == stamp:
                self._sheets[path] = earlier._sheets[path]
            elif path.suffix.lower() == ".txt" and _is_prose(path):
                self.warnings.append(f"{path} was not read. If it is a sheet, give it the header of one.")
            elif path.suffix.lower() in SHEETS:
                self._sheets[path] = _read(path, path.relative_to(folder).as_posix(), self.exercises)
            elif path.suffix.lower() not in READING:
                self.warnings.append(f"{path} was not read. If it is a sheet, end its name with .csv.")
        self.has_overrides = any(sheet.has_overrides for sheet in self._sheets.values())
        entries = [row for sheet in self._sheets.values() for row in sheet.entries]
        items = [row for sheet in self._sheets.values() for row in sheet.items]
        self.rubric = Rubric(rubric, items)
        self.entries = [self._with_items(row) if row.items else row for row in standing(entries)]
        self.scoring = {
            name: self._resolve_scoring(name, scoring.get(name), rubric.get(name, {}).values())
            for name in exercises
        }

    def list_decisions(self) -> list[SheetRow | ItemRow]:
        """Return every mark, override and rubric item that nobody has replaced."""
        items = (row for keys in self.rubric.definitions.values() for rows in keys.values() for row in rows)
        return [*(row for row in self.entries if row.is_decision), *items]

    def _resolve_scoring(self, exercise: str, stated: str | None, course_items: Iterable[RubricItem]) -> str:
        """Once `exercise` has a mark with rubric items, only the course file can change its direction."""
        rows = [row for row in self.entries if row.exercise == exercise and row.awarded]
        items = [item for row in rows for item in row.awarded] or course_items
        scoring = stated or self.pins.question_scoring.get(exercise)
        scoring = scoring or infer_question_scoring(items, [row.scoring for row in rows])
        if rows:
            self.pins.question_scoring[exercise] = scoring
        if opposed := [row for row in rows if row.scoring != scoring and row.start is not None]:
            self.warnings.append(
                f"{exercise} has scoring = {scoring!r}. Marks that were given in the other direction keep "
                f"their values: {listed([row.place for row in opposed], 3)}."
            )
        return scoring

    def _with_items(self, row: SheetRow) -> SheetRow:
        try:
            items = tuple(self.rubric.item(row.exercise, key) for key in row.items)
            if row.scoring not in ("", *SCORING_DIRECTIONS):
                raise UserError(f"'scoring' must be {' or '.join(SCORING_DIRECTIONS)}.")
            if not row.scoring:
                # Pinned, so that editing an item cannot reverse the direction. Here a start of 0 is implied.
                scoring = self.pins.row_scoring.setdefault(row.id, infer_row_scoring(items, row.start))
                row = replace(row, scoring=scoring, start=row.start or None)
            if row.has_value:
                return replace(row, awarded=items, start=None)
            if row.out_of is None:
                raise UserError("a row with rubric items needs its 'out of'.")
        except UserError as error:
            return replace(row, value=None, problem=f"{row.place}: {error.message}")
        start = get_start(row.scoring, row.out_of) if row.start is None else row.start
        return replace(row, awarded=items, start=start, value=compute_mark(items, start, row.out_of))


@dataclass(frozen=True)
class _Sheet:
    entries: list[SheetRow]
    items: list[ItemRow]
    has_overrides: bool


def stamps(folder: Path) -> dict[Path, bytes]:
    """A digest of each file that may be a sheet. Dates would not do: on shared disks they are coarse."""
    found = {}
    for path in sorted(folder.rglob("*")):
        if not (path.is_dir() or any(part.startswith(LITTER) for part in path.relative_to(folder).parts)):
            found[path] = b""
            if path.suffix.lower() in SHEETS:
                with suppress(OSError), path.open("rb") as file:  # Reading it as a table says what is amiss.
                    found[path] = hashlib.sha256(file.read(MAX_MB << 20)).digest()
    return found


def read_sheet(path: Path) -> Table:
    def is_header(cells: Sequence[str]) -> bool:
        return has_column("student")(cells) and has_column(MARK, OVERRIDE)(cells)

    return read_table(path, is_header, "'student' and either 'mark' or 'override'")


def format_location(sheet_name: str, row: Row) -> str:
    return f"{sheet_name}, line {row.line}"


def _read_origin(table: Table, row: Row, column: int | None) -> Origin:
    """`column` is the index of the `revision` column."""
    if not _text(row, column):
        return Origin()
    return Origin.parse_cells(dict(zip(map(str.lower, table.names), row.cells, strict=True)))


def _read(path: Path, name: str, exercises: Sequence[str]) -> _Sheet:
    table = replace(read_sheet(path), name=name)
    spelt = {fold(name): name for name in exercises}
    # Only a sheet that a review began has these columns. In any other, they are the staff's own.
    item = table.find("item") if table.find("replaces") is not None else None
    defining = [row for row in table.rows if item is not None and row.cells[item]]
    rows = [row for row in table.rows if item is None or not row.cells[item]]
    kinds = [kind for kind in (MARK, OVERRIDE) if table.find(kind) is not None]
    entries = [entry for kind in kinds for entry in _entries_in(table, rows, kind, spelt)]
    return _Sheet(entries, [_item_in(table, row, spelt) for row in defining], OVERRIDE in kinds)


def _item_in(table: Table, row: Row, spelt: Mapping[str, str]) -> ItemRow:
    exercise, key, comment, replaces = (
        row.cells[table.column(name)] for name in ("exercise", "item", "comment", "replaces")
    )
    if (points := table.number(row, table.column("points"))) is None:
        raise table.error(row, f"the rubric item {key!r:.40} has no points.")
    revision = table.find("revision")
    return ItemRow(
        format_location(table.name, row),
        spelt.get(fold(exercise), exercise),
        key.lower(),
        RubricItem(round(points, 2), uncell(comment)),
        _words(replaces),
        _read_origin(table, row, revision),
        _words(_text(row, revision)),
    )


def _is_prose(path: Path) -> bool:
    """A sheet whose header is only damaged is none, and still stops the run."""
    with suppress(OSError):
        rows = (
            {fold(cell.strip('" ')) for cell in re.split(r"[,;\t]", line)}
            for line in lines(path.read_bytes())
        )
        return all(len(row & {"student", "exercise", MARK, OVERRIDE}) < 2 for row in rows)
    return False


def loosely(student: str) -> str:
    """What a spreadsheet leaves of an id."""
    return fold(student.lstrip(GUARD)).lstrip("0")


def _entries_in(table: Table, rows: Iterable[Row], kind: str, spelt: Mapping[str, str]) -> Iterator[SheetRow]:
    student, exercise, typed = map(table.column, ("student", "exercise", kind))
    remark, digest, out_of, version = map(table.find, (REMARK[kind], DIGEST[kind], "out of", "version"))
    earlier, replaces = table.find(f"earlier {kind}"), table.find("replaces")
    revision = None if replaces is None else table.find("revision")
    items, start, scoring = (
        table.find(name) if kind == MARK and replaces is not None else None
        for name in ("items", "start", "scoring")
    )
    for row in rows:
        if not any(_text(row, column) for column in (typed, remark, digest, items)):
            continue  # In a sheet of both kinds, it is of the other.
        try:
            value, problem = table.number(row, typed), None
        except TableError as error:
            value, problem = None, error.message
        name, said = spelt.get(fold(row.cells[exercise]), row.cells[exercise]), uncell(_text(row, remark))
        subject, keys, replaced = (
            _text(row, digest).lower(),
            _words(_text(row, items)),
            _words(_text(row, replaces)),
        )
        begun = None if start is None else table.number(row, start)
        content = kind, loosely(row.cells[student]), name, subject, value and round(value, 2), said
        yield SheetRow(
            kind,
            place=format_location(table.name, row),
            student=row.cells[student],
            exercise=name,
            value=value,
            problem=problem,
            remark=said,
            digest=subject,
            out_of=_number_if_intact(table, row, out_of),
            version=_number_if_intact(table, row, version) or 0,
            earlier=_numbers(_text(row, earlier)),
            items=keys,
            start=begun,
            scoring=_text(row, scoring).lower() if keys else "",
            replaces=replaced,
            id=revision_id(content, keys, begun, replaced, *_words(_text(row, revision))),
            origin=_read_origin(table, row, revision),
        )


def _text(row: Row, column: int | None) -> str:
    return "" if column is None else row.cells[column]


def _words(cell: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(cell.lower().replace(",", " ").split()))


def _number_if_intact(table: Table, row: Row, column: int | None) -> float | None:
    """For cells that we wrote, which a spreadsheet may have turned into dates."""
    with suppress(TableError):
        return None if column is None else table.number(row, column)
    return None


def _numbers(cell: str) -> tuple[float, ...]:
    return tuple(round(float(each.replace(",", ".")), 2) for each in re.findall(r"\d+(?:[.,]\d+)?", cell))
