"""Reads one date with its time of day, in English, German, French or Spanish."""

import re
from datetime import datetime, time, timedelta, timezone
from functools import cache

from dateutil import parser
lazy from babel.dates import get_day_names, get_month_names

from ...tables import is_number

LOCALES = ("de", "de_AT", "fr", "fr_CA", "es", "es_MX")
FILLERS = ("um", "uhr", "à", "le", "de", "del", "las")
YEAR_LAST = re.compile(r"(?<![\d:./-])(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?![\d:])")
NAMED_OFFSET = re.compile(r"(?:UTC|GMT)(?=[+-]\d)")  # dateutil would read UTC+2 as two hours behind.
OFFSET_WITHOUT_TIME = re.compile(r"[^:]*\d [+-]\d\d:?\d\d")  # dateutil would read it as the time.
SPELLINGS = {r"(?<=\d) ?h ?(?=\d\d)": ":", r"\b([ap])\. ?m\b\.?": r"\1m", r"\b1er\b": "1", r"\ba las?\b": ""}
# What a text leaves out is taken from a default, so two defaults expose it.
DEFAULTS = datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 1)


class Unclear(ValueError):
    """Its message completes a sentence that starts with the text."""


def parse_time(text: str, is_day_first: bool | None = None, default_time: time | None = None) -> datetime:
    """Raise Unclear unless `text` has one meaning. Without `default_time`, it must have a time of day.

    The result has a zone only if `text` gives one.
    """
    if is_number(text):
        raise Unclear("is a number, perhaps from a cell that is not formatted as a date")
    text = _in_english(NAMED_OFFSET.sub("", " ".join(text.split())))
    if OFFSET_WITHOUT_TIME.fullmatch(text):
        raise Unclear("has an offset, but no time of day")
    if match := YEAR_LAST.search(text):
        if match[2] == "-" and len(match[4]) == 2:
            raise Unclear("may have the year first or last")
        is_day_first = shows_day_first(text) if is_day_first is None else is_day_first
        if is_day_first is None and int(match[1]) != int(match[3]):
            raise Unclear("may have the day or the month first")
        text = YEAR_LAST.sub(r"\1/\3/\4", text)
    parsed: datetime
    try:
        parsed, other = (
            parser.parse(text, default=default, dayfirst=bool(match and is_day_first), tzinfos=_zone)
            for default in DEFAULTS
        )
    except (parser.ParserError, OverflowError) as error:
        raise Unclear("is no time") from error
    if parsed == other:
        return parsed
    if parsed.date() != other.date():
        raise Unclear("is not a whole date")
    if default_time is None:
        raise Unclear("has no time of day")
    return datetime.combine(parsed, default_time, parsed.tzinfo)


def time_or_none(text: str) -> datetime | None:
    try:
        return parse_time(text)
    except Unclear:
        return None


def shows_day_first(text: str) -> bool | None:
    """Whether a date such as 14/03/2025 starts with its day. None if it does not show."""
    if match := YEAR_LAST.search(text):
        first, second = int(match[1]), int(match[3])
        if max(first, second) > 12 or (match[2] == "." and first != second):
            return second <= 12
    return None


def _in_english(text: str) -> str:
    for pattern, plain in SPELLINGS.items():
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    return re.sub(r"([^\W\d_]+)\.?", lambda word: _words().get(word[1].lower(), word[0]), text)


@cache
def _words() -> dict[str, str]:
    """Months in English, and nothing for the words that a date can do without."""
    days, months = dict.fromkeys(FILLERS, ""), {}
    for locale in LOCALES:
        for width in ("wide", "abbreviated"):
            days |= dict.fromkeys(get_day_names(width, locale=locale).values(), "")
            for number, name in get_month_names(width, locale=locale).items():
                months[name] = get_month_names("abbreviated", locale="en")[number]
    # "mar" is also a Tuesday. Read as a second month, it makes the date unclear rather than wrong.
    return {name.lower().rstrip("."): english for name, english in [*days.items(), *months.items()]}


def _zone(name: str | None, seconds: int | None) -> timezone | None:
    if seconds is not None:
        if abs(seconds) >= 24 * 3600:
            raise Unclear("is no time")
        return timezone(timedelta(seconds=seconds))
    if name:  # CST and IST, for example, each stand for several zones.
        raise Unclear("abbreviates its time zone, which should be left out or be an offset such as -0500")
    return None
