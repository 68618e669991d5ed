"""Lists the files of a folder or a zip, without reading them or reaching outside it."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from .limits import MAX_FILES, PastLimit, Unreadable
from .selection import is_clutter

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError)
CHUNK_SIZE = 2**16
ENCRYPTED, UTF8_NAME = 0x1, 0x800  # Flags of a zip's member.


class Entry(NamedTuple):
    name: str  # Relative to the submission.
    open: Callable[[], IO[bytes]]

    def chunks(self) -> Iterator[bytes]:
        """In pieces, so that a reader can stop at a limit whatever size the file claims to have."""
        try:
            with self.open() as stream:
                yield from iter(partial(stream.read, CHUNK_SIZE), b"")
        except OSError as error:
            raise Unreadable(error.strerror or str(error)) from error
        except DAMAGE as error:
            raise Unreadable("its zip is damaged") from error


def plain_name(name: str) -> str:
    """Printable, relative, and with forward slashes."""
    if not name.isprintable():
        name = "".join(each if each.isprintable() else " " if each.isspace() else "?" for each in name)
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", name))
    return "/".join(part for part in parts if part not in ("", ".", ".."))


def check_count(count: int) -> None:
    if count > MAX_FILES:
        raise PastLimit(f"it holds more than {MAX_FILES:,} files")


def folder_entries(root: Path) -> Iterator[Entry]:
    root, folders = root.resolve(), [""]
    for folder in folders:
        check_count(len(folders))
        try:
            with os.scandir(root / folder) as children:
                for child in children:
                    name = folder + child.name
                    if not child.is_dir(follow_symlinks=False):
                        yield Entry(name, partial(open_file, child.path, root))
                    elif not is_clutter(child.name):
                        folders.append(f"{name}/")
        except OSError as error:
            raise Unreadable(f"the folder {plain_name(folder) or '.'}: {error.strerror}") from error


def open_file(path: str | Path, root: Path) -> IO[bytes]:
    target = Path(os.path.realpath(path))
    if not target.is_relative_to(root):
        raise Unreadable("it is a link to something outside the submission")
    if not stat.S_ISREG(target.stat().st_mode):  # Opening a pipe would wait forever.
        raise Unreadable("it is not an ordinary file")
    return target.open("rb")


def zip_entries(data: bytes) -> list[Entry]:
    check_count(data.count(b"PK\x01\x02"))  # Each member's signature: far quicker than parsing them.
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except DAMAGE as error:
        raise Unreadable("it is damaged, or not a zip") from error
    return [member_entry(archive, member) for member in archive.infolist()]


def member_entry(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Entry:
    name = member.filename
    if not member.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without setting the flag.
            name = name.encode("cp437").decode()
    return Entry(name, partial(_open_member, archive, member))


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if stat.S_ISLNK(member.external_attr >> 16):
        raise Unreadable("it is a link")
    if member.flag_bits & ENCRYPTED:
        raise Unreadable("it is protected by a password")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile puts no bound on what one read of the other methods unpacks.
        raise Unreadable("its compression method is not Deflate, the usual one for a zip")
    return archive.open(member)
