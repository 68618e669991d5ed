"""Brightspace: USER-ASSIGNMENT - NAME - TIME, as a folder or before each file's name, once per attempt."""

import re
from collections import defaultdict
from datetime import datetime

from ...course.timestamps import time_or_none
from ..model import Person
from .handins import Attempt, Found, Sender
from .items import Item

NAME = re.compile(
    r"(?P<ids>(?P<user>\d+)-\d+) - (?P<who>.+?) - "
    r"(?P<time>(?:(?! - ).)*(?<!\d)20\d\d(?!\d)(?:(?! - ).)*?\d\d(?:(?! - ).)*)(?: - (?P<file>.+))?"
)
# Most downloads drop the colon, and some systems replace it on unpacking.
CLOCK = re.compile(r"(?P<day>.+?)[\s,]+(?P<hour>\d\d?)\s?\D?\s?(?P<minute>\d\d)(?P<half>\D*)")
LOGIN_FIRST = re.compile(r"([a-z][a-z0-9._@-]*) (?:- )?([^a-z].*)")
STUDENT_NUMBER = re.compile(r"[A-Z]{0,3}[0-9]{4,}[A-Z]?")


def find(items: list[Item]) -> Found:
    found = Found({}, [])
    attempts: dict[str, dict[str, Attempt]] = defaultdict(dict)
    named = {}
    for item in items:
        if match := NAME.fullmatch(item.name):
            named[match["ids"]] = match["user"], *_split(match["who"])
            attempt = attempts[match["ids"]].setdefault(match["time"], Attempt(time=_time(match["time"])))
            attempt.return_name = f"{match['ids']} - {match['who']} - {match['time']}/feedback.html"
            attempt.parts.append((match["file"] or item.name, item))
        elif item.name.lower() != "index.html":
            found.strays.append(item)
    # A site puts a login before every name or before none, which tells it from the "van" of "van Dam".
    has_logins = all(LOGIN_FIRST.fullmatch(name) for _, name, _ in named.values())
    for identity, (user, name, number) in named.items():
        ids = {"brightspace": user} | ({"sis": number} if number else {})
        if has_logins and (match := LOGIN_FIRST.fullmatch(name)):
            ids["login"], name = match.groups()
        person = Person(name, ids)
        found.senders[identity] = Sender(f"brightspace-{user}", (person,), [*attempts[identity].values()])
    return found


def _split(who: str) -> tuple[str, str | None]:
    """The name, and the student number that some sites put beside it."""
    fields = who.split(" - ")
    number = next(filter(STUDENT_NUMBER.fullmatch, fields), None)
    return " - ".join(field for field in fields if field != number) or who, number


def _time(text: str) -> datetime | None:
    match = CLOCK.fullmatch(text)
    return time_or_none("{day} {hour}:{minute}{half}".format_map(match.groupdict())) if match else None
