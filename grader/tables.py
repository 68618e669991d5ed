"""Reads tables as spreadsheets save them, and writes them back with only the chosen cells changed."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from .errors import UserError
from .text import LINE_END, decode_with_encoding
lazy from . import workbook

MAX_MB = 20
DELIMITERS = "\t;,"  # A tie goes to the first, as commas also occur in names and numbers.
BOM = "\ufeff"
RESAVE = "Save it from the spreadsheet as CSV or .xlsx."
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # How .xlsx and .ods begin, and .xls.

SEP_LINE = re.compile(r'"?sep=([^\r\n])"?[,;\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,' ])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?", re.ASCII)
AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}", re.ASCII)  # 1,234: about one, or over a thousand?
# Full-width digits and signs, and the typographic minus. NFKC would also turn a power into a digit.
PLAIN_FORMS = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {0x2212: ord("-")}

HeaderTest = Callable[[Sequence[str]], bool]


class TableError(UserError):
    pass


@dataclass(frozen=True, eq=False)
class Row:
    line: int  # Where it starts in the file, counting from 1.
    cells: tuple[str, ...]  # Without quotes or outer spaces. In a Table, one for each column.
    spans: tuple[tuple[int, int], ...] = field(repr=False)  # Of every field, in the file's text.


@dataclass(frozen=True)
class Table:
    """Holds no empty row, and no column that is empty up to and including its header."""

    name: str
    header: Row
    rows: tuple[Row, ...]
    delimiter: str
    text: str = field(repr=False)  # The whole file as it was, or a worksheet as CSV.
    positions: tuple[int, ...] = field(repr=False)  # Which of a line's fields each column is.
    assumed_encoding: str | None = None  # For a file that is not Unicode, and so cannot state its own.

    @property
    def names(self) -> tuple[str, ...]:
        return self.header.cells

    def find(self, *names: str) -> int | None:
        """The column of the first name that heads one, whatever its case or spacing."""
        for name in names:
            columns = [column for column, own in enumerate(self.names) if fold(own) == fold(name)]
            if len(columns) > 1:
                raise self.error(
                    self.header, f"{len(columns)} columns are named {name!r}. Rename all but one."
                )
            if columns:
                return columns[0]
        return None

    def column(self, *names: str) -> int:
        """As `find`, for a column that must be there."""
        if (column := self.find(*names)) is None:
            listed = ", ".join(map(repr, self.names))
            raise self.error(self.header, f"no column is named {names[0]!r}. The columns are {listed}.")
        return column

    def error(self, row: Row, problem: str) -> TableError:
        return TableError(f"{self.name}, line {row.line}: {problem}")

    @cached_property
    def _marks(self) -> set[str]:
        """The decimal marks of the numbers that can be read in only one way."""
        cells = {_ungrouped(cell) for row in self.rows for cell in row.cells}
        clear = [cell for cell in cells if NUMBER.fullmatch(cell) and not AMBIGUOUS.fullmatch(cell)]
        return {mark for mark in ".," if any(mark in cell for cell in clear)}

    @property
    def decimal(self) -> str:
        """The file's decimal mark. If no number shows it, the one that goes with the delimiter."""
        if len(self._marks) == 1:
            return min(self._marks)
        return "," if self.delimiter == ";" else "."

    def number(self, row: Row, column: int) -> float | None:
        """None for an empty cell. Anything else must be a finite number."""
        cell = row.cells[column]
        if not cell:
            return None
        plain, place = _ungrouped(cell), f"{cell[:40]!r} in column {self.names[column]!r}"
        if not is_number(cell):
            raise self.error(row, f"{place} is not a number. Write a plain one, such as 12{self.decimal}5.")
        if match := AMBIGUOUS.fullmatch(plain):
            mark = match[1]
            is_decimal = self._marks == {mark} or (mark == "." and not self._marks and self.delimiter != ";")
            if not is_decimal:
                readings = f"{plain.replace(mark, '')} or {plain}0"
                raise self.error(row, f"{place} can be read in two ways. Write {readings}.")
        value = float(plain.replace(",", "."))
        if not math.isfinite(value):
            raise self.error(row, f"{place} is too large a number.")
        return value

    def numbers(self, column: int) -> list[float | None]:
        return [self.number(row, column) for row in self.rows]

    def rewritten(
        self,
        changes: Mapping[tuple[Row, int], float],
        omitted: Iterable[Row] = (),
        added: tuple[str, str] | None = None,
        is_bare: bool = False,
        omitted_columns: Iterable[int] = (),
    ) -> bytes:
        """The file with new numbers in these cells, each given by row and column. All else is kept.

        `added` is the name of a new last column and its value.
        A bare file has nothing above its header.
        """
        by_row: dict[Row, dict[int, str]] = {}
        for (row, column), value in changes.items():
            by_row.setdefault(row, {})[self.positions[column]] = f"{value:.15g}".replace(".", self.decimal)
        if added:
            for row in (self.header, *self.rows):
                by_row.setdefault(row, {})[self.positions[-1] + 1] = added[row is not self.header]
        gone, dropped = set(omitted), {self.positions[column] for column in omitted_columns}
        if dropped:
            by_row = {row: {} for row in (self.header, *self.rows)} | by_row
        pieces = [BOM] if is_bare and self.text.startswith(BOM) else []
        done = self.header.spans[0][0] if is_bare else 0
        for row in sorted(by_row.keys() | gone, key=lambda row: row.line):
            pieces.append(self.text[done : row.spans[0][0]])
            done = row.spans[-1][1]
            if row not in gone:
                pieces.append(self._line(row, by_row[row], dropped))
            elif line_end := LINE_END.match(self.text, done):
                done = line_end.end()
        return self.encode("".join([*pieces, self.text[done:]]))

    def encode(self, text: str) -> bytes:
        """Return UTF-8, or else the bytes that were read, which are right in any true encoding."""
        return BOM.encode() * text.startswith(BOM) + text.removeprefix(BOM).encode(
            self.assumed_encoding or "utf-8"
        )

    def get_raw_cell(self, row: Row, column: int) -> str:
        """Return a cell without Unicode normalization, or stripping what may be half of a character."""
        position = self.positions[column]
        text = self.text[slice(*row.spans[position])].strip(" ") if position < len(row.spans) else ""
        return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text

    def _line(self, row: Row, values: Mapping[int, str], dropped: set[int]) -> str:
        fields = [self.text[start:end] for start, end in row.spans]
        fields += [""] * (max(values, default=0) + 1 - len(fields))
        for position, value in values.items():
            fields[position] = self._field(value, fields[position].lstrip().startswith('"'))
        return self.delimiter.join(text for position, text in enumerate(fields) if position not in dropped)

    def _field(self, text: str, is_quoted: bool) -> str:
        if is_quoted or any(special in text for special in self.delimiter + '"\r\n'):
            return '"' + text.replace('"', '""') + '"'
        return text


def fold(name: str) -> str:
    """A name, without the case and spacing in which people differ."""
    return " ".join(unicodedata.normalize("NFKC", name).replace("_", " ").casefold().split())


def is_number(cell: str) -> bool:
    return NUMBER.fullmatch(_ungrouped(cell)) is not None


def _ungrouped(cell: str) -> str:
    """Without thousands separators, where they can be nothing else."""
    cell = " ".join(cell.translate(PLAIN_FORMS).split())
    match = GROUPED.fullmatch(cell)
    return cell.replace(match[1], "") if match and not AMBIGUOUS.fullmatch(cell) else cell


def has_column(*names: str) -> HeaderTest:
    """Recognises the header by any one of these names."""
    wanted = set(map(fold, names))
    return lambda cells: not wanted.isdisjoint(map(fold, cells))


def read_table(path: Path, is_header: HeaderTest | None = None, expected: str = "the column names") -> Table:
    """The header is the first row that `is_header` accepts, or else the first that is as wide as most.

    `expected` completes the message "has no header row with ...".
    """
    try:
        with path.open("rb") as file:
            data = file.read((MAX_MB << 20) + 1)
    except OSError as error:
        raise TableError(f"{path} cannot be read: {error.strerror}.") from error
    return parse_table(data, str(path), is_header, expected)


def parse_table(
    data: bytes, name: str, is_header: HeaderTest | None = None, expected: str = "the column names"
) -> Table:
    """As `read_table`, for a file that is already in memory."""
    if len(data) > MAX_MB << 20:
        raise TableError(f"{name} is larger than {MAX_MB} MB, the limit for a table.")
    if data.startswith(WORKBOOKS):
        return _from_workbook(data, name, is_header, expected)
    text, encoding = decode_with_encoding(data)
    text = BOM * data.startswith(BOM.encode()) + text  # Writing back keeps the mark.
    if "\0" in text:
        raise TableError(f"{name} is not text. {RESAVE}")
    table = _from_text(text, name, is_header, expected)
    return (
        table if encoding.startswith("utf") or text.isascii() else replace(table, assumed_encoding=encoding)
    )


def _from_workbook(data: bytes, name: str, is_header: HeaderTest | None, expected: str) -> Table:
    """The table may be on any worksheet. Only notes, of one cell to a row, may be on the others."""
    try:
        texts = workbook.worksheets(data, MAX_MB << 20)
    except workbook.TooLarge as error:
        raise TableError(f"{name} unpacks to more than {MAX_MB} MB, the limit for a table.") from error
    except Exception as error:
        raise TableError(f"{name} is damaged, has a password, or is no .xlsx workbook. {RESAVE}") from error
    sheets = {title: rows for title, text in texts.items() if (rows := list(_rows(text, 0, ",")))}
    wide = [title for title, rows in sheets.items() if any(sum(map(bool, row.cells)) > 1 for row in rows)]
    titles = [
        title for title, rows in sheets.items() if title in wide or not wide or _is_headed(rows, is_header)
    ]
    if len(titles) > 1:
        raise TableError(
            f"{name} has tables on several worksheets: {', '.join(map(repr, titles))}. "
            "Put all that counts on one, and save that one alone."
        )
    return _from_text(texts[titles[0]] if titles else "", name, is_header, expected, ",")


def _is_headed(rows: list[Row], is_header: HeaderTest | None) -> bool:
    return is_header is not None and any(is_header(row.cells) for row in rows)


def _from_text(
    text: str, name: str, is_header: HeaderTest | None, expected: str, delimiters: str = DELIMITERS
) -> Table:
    start = int(text.startswith(BOM))
    if declared := SEP_LINE.match(text, start):
        delimiters, start = declared[1], declared.end()
    readings = {
        delimiter: _from_header(list(_rows(text, start, delimiter)), is_header)
        for delimiter in [each for each in delimiters if each in text] or delimiters[-1]
    }
    delimiter = max(readings, key=lambda each: _regularity(readings[each]))
    if not readings[delimiter]:
        is_empty = not text[start:].strip(DELIMITERS + ' "\r\n')
        raise TableError(f"{name} is empty." if is_empty else f"{name} has no header row with {expected}.")
    return _table(name, text, delimiter, readings[delimiter])


def _rows(text: str, position: int, delimiter: str) -> Iterator[Row]:
    """The rows that hold anything. The csv module cannot say where a field lies, which writing back needs."""
    stop = re.escape(delimiter)
    pattern = re.compile(rf'( *"([^"]*(?:""[^"]*)*)" *|[^{stop}\r\n]*)({stop}|\r\n|\r|\n|\Z)')
    line = 1 + len(LINE_END.findall(text, 0, position))
    cells, spans = [], []
    for match in pattern.finditer(text, position):
        cell = match[1] if match[2] is None else match[2].replace('""', '"')
        cells.append(unicodedata.normalize("NFC", cell).strip())
        spans.append(match.span(1))
        if match[3] != delimiter:
            if any(cells):
                yield Row(line, tuple(cells), tuple(spans))
            line += len(LINE_END.findall(text, spans[0][0], match.end()))
            cells, spans = [], []


def _from_header(rows: list[Row], is_header: HeaderTest | None) -> list[Row]:
    if is_header:
        found = (index for index, row in enumerate(rows) if is_header(row.cells))
    else:
        filled = [sum(map(bool, row.cells)) for row in rows]
        usual = Counter(reversed(filled)).most_common(1)[0][0] if rows else 0
        # One name may be missing, as over a column of row numbers. A title fills fewer cells.
        found = (index for index, count in enumerate(filled) if count >= max(usual - 1, min(usual, 3)))
    return rows[next(found, len(rows)) :]


def _regularity(rows: list[Row]) -> int:
    """How many rows a delimiter cuts as it cuts the header."""
    if not rows:
        return -1
    width = len(rows[0].cells)
    return sum(len(row.cells) == width for row in rows) if width > 1 else 0


def _table(name: str, text: str, delimiter: str, rows: list[Row]) -> Table:
    width = len(rows[0].cells)
    for row in rows:
        for start, end in row.spans:
            if text[start:end].lstrip().startswith('"') and text.count('"', start, end) % 2:
                raise TableError(
                    f"{name}, line {row.line}: a quotation mark is never closed. Close or remove it."
                )
        if any(row.cells[width:]):
            raise TableError(
                f"{name}, line {row.line}: it has {len(row.cells)} cells, but the header on line "
                f"{rows[0].line} has {width}. Name every column, and quote a value that holds {delimiter!r}."
            )
    padded = [row.cells + ("",) * (width - len(row.cells)) for row in rows]
    positions = tuple(position for position in range(width) if any(cells[position] for cells in padded))
    header, *body = (
        Row(row.line, tuple(cells[position] for position in positions), row.spans)
        for row, cells in zip(rows, padded, strict=True)
    )
    return Table(name, header, tuple(body), delimiter, text, positions)
