"""Blackboard: TITLE_LOGIN_attempt_STAMP.txt is a receipt, and TITLE_LOGIN_attempt_STAMP_FILE an upload."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime

from ....engine.results import Note
from ....intake.limits import Unreadable
from ....text import decode
from ..model import Person
from .handins import Attempt, Found, Sender
from .items import Item

NAME = re.compile(r"(?P<owner>.+?)_attempt_(?P<stamp>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))")
SIGNATURE = re.compile(r"[^:\n]*:\s*(?P<name>.*?)\s*\((?P<login>[^()\n]+)\)\s*$", re.MULTILINE)
RENAMED = re.compile(r"^[ \t]+Original filename: *(.+?)\r?\n[ \t]+Filename: *(.+?)\r?$", re.MULTILINE)


def find(items: list[Item]) -> Found:
    found = Found({}, [])
    attempts: dict[str, dict[datetime, Attempt]] = defaultdict(dict)
    people: dict[str, Person] = {}
    originals: dict[str, str] = {}
    for item in items:
        match = NAME.fullmatch(item.name)
        if not match or not (time := _time(match["stamp"])):
            found.strays.append(item)
            continue
        owner = match["owner"]
        blank = Attempt(time=time, if_empty="its latest attempt is a text entry, with no file")
        attempt = attempts[owner].setdefault(time, blank)
        if match["file"]:
            attempt.parts.append((match["file"], item))
            continue
        receipt = _beginning(item)
        # A receipt quotes the student, so it may rename only their files.
        stem = item.name.removesuffix(".txt")
        originals.update((new, old) for old, new in RENAMED.findall(receipt) if new.startswith(stem))
        if (signed := SIGNATURE.match(receipt)) and owner.endswith(f"_{signed['login']}"):
            people[owner] = Person(signed["name"] or signed["login"], {"login": signed["login"]})

    titles = {owner.removesuffix(person.ids["login"]) for owner, person in people.items()}
    for owner, by_time in attempts.items():
        person = people.get(owner) or _without_receipt(owner, titles)
        notes = (
            []
            if owner in people
            else [Note("No receipt says whose submission this is.", True, code="owner-unknown")]
        )
        for attempt in by_time.values():
            attempt.parts = [(originals.get(item.name, name), item) for name, item in attempt.parts]
        found.senders[owner] = Sender(person.ids.get("login", owner), (person,), [*by_time.values()], notes)
    return found


def _time(stamp: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(f"{stamp[:10]} {stamp[11:].replace('-', ':')}")
    return None


def _beginning(receipt: Item) -> str:
    with suppress(Unreadable):
        for entry in receipt.entries():
            return decode(next(entry.chunks(), b""))
    return ""


def _without_receipt(owner: str, titles: set[str]) -> Person:
    """Titles and logins both hold underscores, so only a classmate's receipt shows where the title ends."""
    for underscore in re.finditer("_", owner):
        if owner[: underscore.end()] in titles:
            login = owner[underscore.end() :]
            return Person(login, {"login": login})
    return Person(owner)
