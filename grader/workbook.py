"""Turns each worksheet of an .xlsx file into the CSV text that a spreadsheet would save of it."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

import openpyxl
from openpyxl.styles.numbers import is_datetime

LITERAL = re.compile(r'"([^"]*)"|\\(.)|([- ])')  # Text in a number format.
DIGIT_MASK = re.compile(rf"(?:0|{LITERAL.pattern})+")


class TooLarge(Exception):
    pass


def worksheets(data: bytes, limit: int) -> dict[str, str]:
    """By title. The limit, in bytes, holds for the unpacked file and for the text. Damage raises anything."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limit:
            raise TooLarge
    texts = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Of styles and extensions, which hold no values.
        results, typed = (
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only, keep_links=False)
            for only in (True, False)
        )
        for sheet in results.worksheets:
            text = io.StringIO()
            writer = csv.writer(text)
            for row in _rows(sheet, typed[sheet.title]):
                limit -= writer.writerow(row)
                if limit < 0:
                    raise TooLarge
            texts[sheet.title] = text.getvalue()
    return texts


def _rows(results: Any, typed: Any) -> Iterator[list[str]]:
    """A formula that was never calculated shows as typed, so that it is not taken for an empty cell."""
    for sheet in (results, typed):
        sheet.reset_dimensions()  # Some programs record too small a size.
    for cells, entries in zip(results.rows, typed.values, strict=True):
        yield [
            str(entry or "") if cell.value is None and cell.data_type == "n" else _shown(cell)
            for cell, entry in zip(cells, entries, strict=True)
        ]


def _shown(cell: Any) -> str:
    """Dates are written year first, and a number keeps the decimals that its format would hide."""
    value, form = cell.value, cell.number_format or ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        is_day = value.time() == time() and is_datetime(form.lower()) == "date"
        return str(value.date()) if is_day else value.isoformat(" ", "seconds")
    if not isinstance(value, int | float):
        return "" if value is None else str(value)
    if "%" in LITERAL.sub("", form):
        return f"{value * 100:.15g}%"
    if value != int(value):
        return f"{value:.15g}"
    return _masked(int(value), form) if value >= 0 and DIGIT_MASK.fullmatch(form) else str(int(value))


def _masked(number: int, form: str) -> str:
    """An id in a format such as 000000 or "S"00-000."""
    places = LITERAL.sub("", form).count("0")
    digits = str(number).zfill(places)
    first = len(digits) - places + 1  # The first place takes any digits that are over.
    filling = iter([digits[:first], *digits[first:]])
    return re.sub(
        f"0|{LITERAL.pattern}", lambda part: part[part.lastindex] if part.lastindex else next(filling), form
    )
