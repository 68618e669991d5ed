"""Moodle: NAME_NUMBER_assignsubmission_KIND, as a folder or before each file's name, with no times."""

import re

from ..model import Person
from .handins import Attempt, Found, Sender
from .items import Item

NAME = re.compile(
    r"(?P<name>.*?)_(?:(?P<number>[0-9]*)_)?assignsubmission_(?P<kind>[a-z0-9]+)(?:_(?P<file>.*))?"
)
TEAM = re.compile(r"\b(group|team)(\b|\d)", re.IGNORECASE)


def find(items: list[Item]) -> Found:
    found = Found({}, [])
    matches = [NAME.fullmatch(item.name) for item in items]
    # A team's number looks like a participant's, and would join to a stranger. The default team has none.
    all_teams = any(match and not match["number"] for match in matches)
    texts = []
    for item, match in zip(items, matches, strict=True):
        if not match:
            found.strays.append(item)
            continue
        name, number = match["name"], match["number"] or ""
        person = Person(name, {} if all_teams or TEAM.search(name) else {"moodle": number})
        attempt = Attempt(if_empty="it is online text, with no file")
        if number:  # Every release reads the flat form, and takes the second part for the number.
            who = name.replace("_", " ").lstrip(".~")
            attempt.return_name = f"{who}_{number}_assignsubmission_file_feedback.html"
        sender = Sender(f"moodle-{number}" if number else name, (person,), [attempt])
        sender = found.senders.setdefault(f"{name}_{number}", sender)
        part = match["file"] or item.name, item
        if match["kind"] == "onlinetext":
            texts.append((sender.attempts[0], part))
        else:
            sender.attempts[0].parts.append(part)
    for attempt, part in texts:  # Beside files, it may be a written answer.
        attempt.parts += [part] if attempt.parts else []
    return found
