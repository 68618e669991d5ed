"""Gradescope: a folder for each active submission, and submission_metadata.yml to say whose it is."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

import yaml

from ....engine.results import Note
from ....errors import UserError
from ....intake.entries import DAMAGE
from ....intake.limits import Unreadable
from ..model import Person
from .handins import Attempt, Found, Sender
from .items import Item

METADATA = "submission_metadata.yml"
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
NULLS = ("", "~", "null")
BULKY = re.compile(rb"""( +)["']?:(?:results|history)["']?:""")
TIME = re.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(?:\.\d+)? ?(Z|[+-]\d\d:\d\d)")


def find(items: list[Item]) -> Found:
    metadata = next((item for item in items if item.name == METADATA and not item.is_folder), None)
    if metadata is None:
        return Found({}, items)
    unclaimed = {item.name: item for item in items if item is not metadata}
    senders = {}
    for folder, record in _records(metadata).items():
        people = tuple(map(_person, record.get(":submitters") or ()))
        attempt = Attempt(time=_time(record), if_empty=f"the export has no folder {folder}")
        if folder in unclaimed:
            attempt.parts.append((folder, unclaimed.pop(folder)))
        # The folder's number changes with each attempt, so it would not do as a key.
        label = min(
            (each.ids.get("email") or each.ids.get("sis") or each.name for each in people), default=""
        )
        notes = (
            []
            if people
            else [Note("The export does not say whose submission this is.", True, code="owner-unknown")]
        )
        senders[folder] = Sender(label or folder, people or (Person(folder),), [attempt], notes)
    return Found(senders, list(unclaimed.values()))


def _records(metadata: Item) -> dict[str, dict[str, Any]]:
    advice = "Export the submissions again."
    try:
        with next(metadata.entries()).open() as stream:
            records = _plain_data(yaml.parse(b"".join(_slimmed(stream)), LOADER))
    except (yaml.YAMLError, OSError, Unreadable, *DAMAGE) as error:
        raise UserError(f"{METADATA} is damaged or cannot be read. {advice}") from error
    if not records or not isinstance(records, dict) or not all(map(_is_record, records.values())):
        raise UserError(f"{METADATA} does not list submissions as Gradescope does. {advice}")
    return records


def _slimmed(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Drops stored results and inactive attempts, nearly all of the file, and the marks between documents."""
    within: tuple[bytes, ...] = ()
    for line in lines:
        if within and (line.startswith(within) or line.isspace()):
            continue
        bulky = BULKY.match(line)
        within = (bulky[1] + b" ", bulky[1] + b"- ") if bulky else ()
        if not bulky and line.rstrip() not in (b"...", b"---"):
            yield line


def _plain_data(events: Iterable[yaml.Event]) -> object:
    """Only lists, mappings and text, so an unquoted 00123 keeps its zeros. Far leaner than yaml.load."""
    anchors: dict[str | None, Any] = {}
    unfinished: list[tuple[str | None, list[Any]]] = [(None, [])]
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            unfinished.append((event.anchor, []))
            continue
        value: Any
        if isinstance(event, yaml.CollectionEndEvent):
            anchor, value = unfinished.pop()
            if isinstance(event, yaml.MappingEndEvent):
                value = dict(zip(map(str, value[::2]), value[1::2], strict=True))
        elif isinstance(event, yaml.ScalarEvent):
            anchor, value = event.anchor, event.value
        elif isinstance(event, yaml.AliasEvent):
            anchor, value = None, anchors.get(event.anchor, "")
        else:
            continue
        anchors[anchor] = value
        unfinished[-1][1].append(value)
    return next(iter(unfinished[0][1]), None)


def _is_record(record: object) -> bool:
    return isinstance(record, dict) and all(isinstance(each, dict) for each in record.get(":submitters", ()))


def _person(submitter: dict[str, Any]) -> Person:
    known = {key: str(value).strip() for key, value in submitter.items() if value not in NULLS}
    ids = {kind: known[key] for kind, key in (("email", ":email"), ("sis", ":sid")) if known.get(key)}
    return Person(known.get(":name") or ids.get("email", ""), ids)


def _time(record: dict[str, Any]) -> datetime | None:
    if match := TIME.fullmatch(str(record.get(":created_at"))):
        with suppress(ValueError):
            return datetime.fromisoformat(f"{match[1]} {match[2]}{match[3].replace('Z', '+00:00')}")
    return None
