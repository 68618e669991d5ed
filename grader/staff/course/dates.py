"""Deadlines and time zones, as people type them. What could mean two things is refused."""

from datetime import datetime, time, tzinfo
from difflib import get_close_matches
from zoneinfo import ZoneInfo, available_timezones

from .timestamps import Unclear, parse_time

END_OF_DAY = time(23, 59)
YEARS = range(2000, 2200)


def read_zone(name: object) -> ZoneInfo:
    known = {zone.lower(): zone for zone in available_timezones()}
    typed = str(name).strip().lower().replace(" ", "_")
    # "EST" and its like are zones too, but without the summer time that whoever types them has in mind.
    if typed in known and ("/" in typed or typed == "utc"):
        return ZoneInfo(known[typed])
    guesses = sorted(zone for zone in known if zone.endswith(f"/{typed}"))
    guesses += get_close_matches(typed, [zone for zone in known if "/" in zone], n=1, cutoff=0.8)
    fix = f"Did you mean {known[guesses[0]]!r}?" if guesses else 'Write one like "America/New_York".'
    raise ValueError(f"{name!r} is not a region's time zone. {fix}")


def read_deadline(typed: object, zone: tzinfo | None) -> datetime:
    """A day without a time lasts to its end."""
    fix = 'Write it like "2027-03-01 23:59", and give its zone in time_zone.'
    try:
        moment = parse_time(str(typed), default_time=END_OF_DAY)
    except Unclear as error:
        raise ValueError(f'"{typed}" {error}. {fix}') from error
    if moment.year not in YEARS:
        raise ValueError(f'"{typed}" is not in the years {YEARS[0]} to {YEARS[-1]}. {fix}')
    if not (moment.tzinfo or zone):
        raise ValueError('It has no time zone. Add a line like time_zone = "America/New_York" at the top.')
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)
