"""Text in the cells of a spreadsheet, and the sheets that staff type into."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from ....files import write_atomically
from ....tables import BOM

GUARD = "'"
# Text that already begins with guards gets one more, so that reading takes off only ours.
FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# What a spreadsheet takes for a number, a date, a time or a truth value, and then saves in another form.
VALUE = re.compile(
    rf"(?![1-9]\d{{0,10}}$)('.*|[\d.][\d.,:/ e+%-]*([ap]m?)?|true|false"
    rf"|\d*[ ./-]?({MONTHS})[a-z]*[ ./-]?\d+|\d+[ ./-]?({MONTHS})[a-z]*)$",
    re.IGNORECASE,
)


def cell(text: str) -> str:
    """Keeps a spreadsheet from running the text as a formula."""
    return GUARD + text if FORMULA.match(text) else text


def uncell(text: str) -> str:
    """Undoes `cell`."""
    return text.removeprefix(GUARD) if FORMULA.match(text) else text


def id_cell(text: str, is_read_back: bool = True) -> str:
    """Also keeps it from becoming a number or a date, as 007 and mar12 would.

    In a sheet that is read back, a guard also tells 7 from a 007 that has lost its zeros.
    """
    is_guarded = FORMULA.match(text) or VALUE.match(text) or (is_read_back and text.isdecimal())
    return GUARD + text if is_guarded else text


def add_sheet(folder: Path, stem: str, rows: Iterable[Sequence[str]]) -> None:
    """Always a new file, since any that exists may be open in someone's spreadsheet."""
    paths = (folder / (f"{stem}-{number}.csv" if number > 1 else f"{stem}.csv") for number in count(1))
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    write_atomically(next(path for path in paths if not path.exists()), BOM + text.getvalue())
