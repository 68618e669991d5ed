"""The files of a pack, and the manifest that says which are the course's and which the student's."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from ..errors import UserError
from ..intake.entries import Entry, folder_entries, plain_name, zip_entries
from ..intake.limits import PastLimit, Unreadable

MANIFEST = "course/manifest.json"
COPY = "course/treegrade"  # The public part of this package.
REQUIREMENTS = "requirements.txt"


def digest(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()  # Git may change the line ends.


@dataclass(frozen=True)
class Manifest:
    assignment: str
    course: dict[str, str]  # Digests, by path.
    stubs: dict[str, str]

    @classmethod
    def loads(cls, data: bytes) -> Manifest:
        """Raises ValueError for what is not one."""
        try:
            fields = json.loads(data)
            manifest = cls(fields["assignment"], dict(fields["course"]), dict(fields["stubs"]))
        except (KeyError, TypeError) as error:
            raise ValueError("its manifest is damaged") from error
        if any(path != plain_name(path) or ":" in path for path in manifest.course | manifest.stubs):
            raise ValueError("its manifest names a file outside the pack")
        return manifest

    @classmethod
    def of(cls, folder: Path) -> Manifest | None:
        """None if it is missing or damaged. No file is then known to be the course's."""
        try:
            return cls.loads((folder / MANIFEST).read_bytes())
        except FileNotFoundError, ValueError:
            return None


@dataclass(frozen=True)
class Contents:
    assignment: str
    course: dict[str, bytes]  # An update replaces these.
    stubs: dict[str, bytes]  # These become the student's, so they are written only where missing.

    @property
    def files(self) -> dict[str, bytes]:
        """All of them, with the manifest last."""
        manifest: dict[str, object] = {"assignment": self.assignment}
        for owner, files in (("course", self.course), ("stubs", self.stubs)):
            manifest[owner] = {path: digest(data) for path, data in sorted(files.items())}
        return self.stubs | self.course | {MANIFEST: json.dumps(manifest, indent=2).encode()}


def read_pack(source: Path) -> Contents:
    """From a folder or a zip. Stubs that someone has worked on are left out."""
    try:
        return _contents(_entries(source))
    except OSError as error:
        raise UserError(f"{source} cannot be read: {error.strerror}.") from error
    except (ValueError, Unreadable, PastLimit) as error:
        raise UserError(f"{source} is not a whole pack: {error}. Nothing was changed.") from error


def is_untouched_pack(source: Path) -> bool:
    try:
        return len(read_pack(source).files) == len(_entries(source))
    except UserError:
        return False


def _entries(source: Path) -> dict[str, Entry]:
    entries = folder_entries(source) if source.is_dir() else zip_entries(source.read_bytes())
    return {entry.name: entry for entry in entries}


def _contents(entries: dict[str, Entry]) -> Contents:
    found = min((name for name in entries if f"/{name}".endswith(f"/{MANIFEST}")), key=len, default=None)
    if found is None:
        raise ValueError(f"it has no {MANIFEST}")
    wrapper = found.removesuffix(MANIFEST)

    def read(path: str) -> bytes:
        return b"".join(entries[wrapper + path].chunks())

    def intact(digests: dict[str, str]) -> dict[str, bytes]:
        present = {path: read(path) for path in digests if wrapper + path in entries}
        return {path: data for path, data in present.items() if digest(data) == digests[path]}

    manifest = Manifest.loads(read(MANIFEST))
    course = intact(manifest.course)
    if damaged := manifest.course.keys() - course.keys():
        raise ValueError(f"{min(damaged)} is missing or changed")
    return Contents(manifest.assignment, course, intact(manifest.stubs))
