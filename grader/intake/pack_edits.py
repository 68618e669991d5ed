"""Finds what a student wrote in the course's own files, when a whole pack is handed in."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from ..text import decode
from .entries import Entry
from .limits import Unreadable
from .selection import PACK

PACKAGE_COPY = "course/treegrade/"
MANIFEST = "course/manifest.json"
ADDED = "-added.md"  # The suffix of the lines that were added to a page.


def find_pack_edits(entries: Sequence[Entry], read: Callable[[Entry], bytes]) -> Iterator[tuple[str, bytes]]:
    """Yield the path and content of each edited script, and of the lines added to each page.

    `read` may raise Unreadable. It must report that itself, because the file is skipped.
    """
    by_name = {entry.name: entry for entry in entries}
    for root in sorted({name.partition(PACKAGE_COPY)[0] for name in by_name if PACKAGE_COPY in name}):
        files = {name.removeprefix(root): entry for name, entry in by_name.items() if name.startswith(root)}
        digests = _read_digests(files.get(MANIFEST), read)
        for path, entry in files.items():
            is_course_file = (path in digests or path.lower() in PACK) and not path.startswith(PACKAGE_COPY)
            if not (is_course_file and path.endswith((".md", ".py"))):
                continue
            with suppress(Unreadable):
                data = read(entry)
                if hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest() == digests.get(path):
                    continue
                if path.endswith(".py"):
                    yield entry.name, data
                    continue
                copies = (
                    name for name in files if name.startswith(PACKAGE_COPY) and name.endswith(f"/{path}")
                )
                given = {line.strip() for name in copies for line in decode(read(files[name])).splitlines()}
                given.discard("")
                lines = (line for line in decode(data).splitlines() if line.strip() not in given)
                if added := "\n".join(lines).strip():
                    yield entry.name.removesuffix(".md") + ADDED, added.encode(errors="backslashreplace")


def _read_digests(manifest: Entry | None, read: Callable[[Entry], bytes]) -> dict[str, str]:
    """Return the digests of the course's files by path, or none if `manifest` is missing or damaged."""
    with suppress(Unreadable, ValueError, KeyError, TypeError, RecursionError):
        return dict(json.loads(read(manifest))["course"]) if manifest else {}
    return {}
