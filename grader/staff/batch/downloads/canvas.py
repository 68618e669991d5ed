"""Canvas: NAME[_LATE]_USER_ATTACHMENT_FILE, side by side, with the current attempt only and no times."""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import median_low
from typing import NamedTuple

from ....engine.results import Note
from ....engine.submission import is_source
from ..model import Person
from .handins import Attempt, Found, Sender
from .items import Item

WORK = r"(?:(?P<attachment>[1-9][0-9]*)_(?P<file>.+)|(?:text|link)\.html)"
ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]+)_{WORK}")
# A capital after a non-ASCII character is its second byte in a zip with an East Asian code page.
NAME = re.compile(r"(?:[^A-Z .-]|(?<=[^\0-\x7f])[A-Z])*")
AFTER_NAME = re.compile(rf"_(?P<late>LATE_|late_)?(?P<user>[1-9][0-9]*)_{WORK}")
REPEAT = re.compile(r"-(\d+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.[^-]*$)")
LATE = Note("Canvas marks this submission as late.", code="marked-late")
USUAL_DIGITS = 5, 7  # Of a user's id and an attachment's, when the download itself does not show them.


class NameParts(NamedTuple):
    """One way to split a file's name."""

    name: str | None  # None under anonymous grading.
    late: str | None
    user: str
    attachment: str | None
    file: str | None


def find(items: list[Item]) -> Found:
    readings = [[] if item.is_folder else list(_readings(item.name)) for item in items]
    sure = [each[0] for each in readings if len(each) == 1 and each[0].attachment]
    digits = USUAL_DIGITS
    if sure:
        digits = median_low(len(r.user) for r in sure), median_low(len(r.attachment or "") for r in sure)

    known = {(reading.name, reading.user) for reading in sure}

    def oddness(reading: NameParts) -> tuple[bool, int]:
        attachment = abs(len(reading.attachment) - digits[1]) if reading.attachment else 0
        return (reading.name, reading.user) not in known, abs(len(reading.user) - digits[0]) + attachment

    found, uploads = Found({}, []), []
    for item, options in zip(items, readings, strict=True):
        if not options:
            found.strays.append(item)
            continue
        best, *rivals = sorted(options, key=oddness)
        sender = _sender(found, best)
        if best.late and LATE not in sender.notes:
            sender.notes.insert(0, LATE)
        if rivals and (not sure or oddness(rivals[0]) == oddness(best)):
            doubt = (
                "The Canvas id in {file} may be {id} or {other}. "
                "Rename the file so that only the id and the next number stand between underscores."
            )
            params = {"file": item.name, "id": best.user, "other": rivals[0].user}
            sender.notes.append(Note(doubt, True, holds=True, code="id-unclear", params=params))
        if best.file:
            sender.attempts[0].parts.append((best.file, item))
            uploads.append((sender, best))
    if _are_not_ids([(upload.user, upload.attachment) for _, upload in uploads]):
        return Found({}, items)
    _name_returns(uploads)
    for sender in found.senders.values():
        _restore_names(sender.attempts[0])
    return found


def _readings(file: str) -> Iterator[NameParts]:
    """Digits and underscores in a student's name, or in their file's, allow more than one."""
    if match := ANONYMOUS.fullmatch(file):
        yield NameParts(None, **match.groupdict())
        return
    for end in (underscore.start() for underscore in re.finditer("_", file)):
        name = file[:end]
        if NAME.fullmatch(name) and not name.endswith("_late") and (match := AFTER_NAME.fullmatch(file, end)):
            yield NameParts(name, **match.groupdict())


def _sender(found: Found, reading: NameParts) -> Sender:
    if reading.name is None:
        label = f"anon-{reading.user}"
        person = Person(label)
    else:
        label = f"canvas-{reading.user}"
        person = Person(reading.name or label, {"canvas": reading.user})
    attempt = Attempt(if_empty="it is a text entry or a link, with no file")
    return found.senders.setdefault(f"{label} {reading.name}", Sender(label, (person,), [attempt]))


def _are_not_ids(pairs: list[tuple[str, str | None]]) -> bool:
    """Each upload has its own two numbers, unlike hw_1_2_ada.py and hw_1_2_bo.py."""
    return len(pairs) > 1 and 2 * len(set(pairs)) <= len(pairs)


def _name_returns(uploads: list[tuple[Sender, NameParts]]) -> None:
    """Feedback answers one upload, a zip if there is one. Those who share it are a group, and all get it."""
    names: dict[str | None, str] = {}
    for sender, upload in sorted(uploads, key=lambda each: (_is_zip(each[1]), each[1].attachment)):
        if not any(note.holds for note in sender.notes):  # The id may be another student's.
            sender.attempts[0].return_name = names.setdefault(upload.attachment, _return_name(upload))


def _is_zip(upload: NameParts) -> bool:
    return (upload.file or "").lower().endswith(".zip")


def _return_name(upload: NameParts) -> str:
    """Canvas takes the first two numbers for the ids, and shows the file under the name of the upload."""
    who = "anon" if upload.name is None else re.sub(r"[\d_]", "", upload.name)
    if upload.name is not None and who in ("", "anon"):
        who = "student"
    return f"{who}_{upload.user}_{upload.attachment}_feedback.{'zip' if _is_zip(upload) else 'html'}"


def _restore_names(attempt: Attempt) -> None:
    """Takes the mark of a repeated name off partners-1.txt. The choice among sources allows for it later."""
    plain = {name: name if is_source(name) else REPEAT.sub("", name) for name, _ in attempt.parts}
    uses = Counter(plain.values())
    attempt.parts = [(plain[name] if uses[plain[name]] == 1 else name, item) for name, item in attempt.parts]
