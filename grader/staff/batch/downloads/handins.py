"""Makes handins of what a layout found: picks the attempt, gives it a key, and reads it on demand."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from posixpath import basename
from typing import NamedTuple

from ....engine.results import Note
from ....engine.submission import Submission, is_graded
from ....intake import Entry, NotASubmission, submission_from
from ....intake.limits import PastLimit, Unreadable
from ....intake.selection import is_document, own_work
from ..model import Handin, Person
from ..roster.naming import DEVICE, MAX_BYTES
from ..wording import listed
from .items import Item

UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^[. -]|[. ]$')


@dataclass
class Attempt:
    parts: list[tuple[str, Item]] = field(default_factory=list)  # A file goes by the name beside it.
    time: datetime | None = None
    if_empty: str = "it holds no files"
    return_name: str = ""  # See `Handin`.

    def entries(self) -> Iterator[Entry]:
        for name, item in self.parts:
            for entry in item.entries():
                yield entry if item.is_folder else Entry(name, entry.open)


@dataclass
class Sender:
    """A student or a group, with all that they sent."""

    label: str  # Their key, if it is safe and free.
    people: tuple[Person, ...]
    attempts: list[Attempt]
    notes: list[Note] = field(default_factory=list)


class Found(NamedTuple):
    senders: dict[str, Sender]  # By whatever tells them apart in every download.
    strays: list[Item]


def handins_of(senders: dict[str, Sender]) -> tuple[Handin, ...]:
    keys = {identity: _safe(sender.label) for identity, sender in senders.items()}
    uses = Counter(key.casefold() for key in keys.values())
    handins = []
    for identity, sender in senders.items():
        key, notes = keys[identity], list(sender.notes)
        if uses[key.casefold()] > 1:
            key = f"{key}-{_digest(identity)}"
            message = "Another submission is also named {name}. They are kept apart."
            notes.append(Note(message, True, code="same-name", params={"name": sender.label}))
        *earlier, latest = sorted(sender.attempts, key=lambda attempt: attempt.time or datetime.min)
        notes += _on_attempts(earlier, latest) if earlier else []
        read = partial(_read, ", ".join(person.name for person in sender.people), latest)
        handins.append(Handin(key, sender.people, read, latest.time, tuple(notes), latest.return_name))
    return tuple(sorted(handins, key=lambda handin: handin.key))


def _read(name: str, attempt: Attempt) -> Submission:
    if not attempt.parts:
        raise NotASubmission(f"{name} cannot be graded: {attempt.if_empty}.")
    return submission_from(name, attempt.entries())


def _on_attempts(earlier: list[Attempt], latest: Attempt) -> Iterator[Note]:
    if any(attempt.time in (None, latest.time) for attempt in earlier):
        doubt = "The dates do not show which attempt is the latest. Delete the others from the download."
        yield Note(doubt, True, holds=True, code="attempts-unordered")
        return
    yield Note(
        "The latest of {count} attempts counts.", code="latest-attempt", params={"count": len(earlier) + 1}
    )
    if lost := sorted(set().union(*map(_work, earlier)) - _work(latest)):
        doubt = (
            "The latest attempt lacks {lost} from an earlier one. "
            "In the download, move what should count into the latest, and delete the earlier ones."
        )
        yield Note(doubt, True, holds=True, code="attempt-lacks-files", params={"lost": listed(lost)})


def _work(attempt: Attempt) -> set[str]:
    """The names of its files that are graded or marked, also inside archives."""
    names: list[str] = []
    with suppress(PastLimit, Unreadable):  # Reading the attempt that counts reports these.
        names = [entry.name for entry in attempt.entries()]
        names = list(filter(own_work(names), names))
    with suppress(NotASubmission):
        names += submission_from("", attempt.entries()).files
    return {basename(name) for name in names if is_graded(name) or is_document(name)}


def _safe(label: str) -> str:
    key = DEVICE.sub("_", UNSAFE.sub("_", label)).encode()[:MAX_BYTES].decode(errors="ignore")
    return key if key and key == label else f"{key}-{_digest(label)}".lstrip("-")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:10]
