"""Writes a file whole or not at all, and reads our own folders."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from .errors import UserError

DRAFTS = ".treegrade-*.draft"  # Only a process that is killed as it writes leaves one behind.


def write_atomically(path: Path, data: bytes | str, durable: bool = True) -> None:
    """Text is saved as UTF-8, with its line ends as they are."""
    content = data.encode(errors="replace") if isinstance(data, str) else data
    with suppress(OSError):
        if path.stat().st_size == len(content) and path.read_bytes() == content:
            return
    with writing(path, durable) as file:
        file.write(content)


@contextmanager
def writing(path: Path, durable: bool = True) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` if the block ends well. Makes the folder if need be."""
    draft = path.parent / DRAFTS.replace("*", os.urandom(8).hex())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            with suppress(OSError):  # It may be new, or on a disk that has no modes.
                shutil.copymode(path, draft)
            yield file
            file.flush()
            if durable:
                os.fsync(file.fileno())  # Some disks admit only now that they are full.
        draft.replace(path)
    except OSError as error:
        raise UserError(f"{path} cannot be written: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def read_folder(folder: Path | str, endings: str | tuple[str, ...] = "") -> Iterator[tuple[str, bytes]]:
    """Each file of one of our own folders, by its relative path. A missing folder has none.

    Without pathlib, which would take three times as long at the start of every command.
    """
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except FileNotFoundError, NotADirectoryError, PermissionError:
        return
    for entry in entries:
        if entry.name.startswith((".", "__pycache__")):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from ((f"{entry.name}/{name}", data) for name, data in read_folder(entry.path, endings))
        elif entry.is_file() and entry.name.endswith(endings):
            with open(entry, "rb", buffering=0) as file:
                yield entry.name, file.read()
