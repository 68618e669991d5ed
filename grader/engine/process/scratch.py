"""The one folder in which a worker may write."""

import itertools
import os
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ...worker.confine import TRASH_DIRECTORY

MAX_MB = 64
MAX_ENTRIES = 5000
MAX_NAME, MAX_FOLDERS = 500, 500  # For what we put there, which must leave the worker room.
LONG_AGO = 1e9  # Octave 10 reloads a function whose file is from this second, and so forgets its state.


class Scratch:
    def __init__(self) -> None:
        self.holder = tempfile.TemporaryDirectory(prefix="treegrade-", ignore_cleanup_errors=True)
        os.chmod(self.holder.name, 0o711)  # A worker under another user must be able to pass through.
        self.path = Path(self.holder.name, "scratch")
        self.roots = self.path, self.path.with_name(TRASH_DIRECTORY)
        for directory in self.roots:
            directory.mkdir(0o700)

    def excess(self) -> str | None:
        """Completes a sentence about a worker that has written too much."""
        folders, entries, size = list(map(str, self.roots)), 0, 0
        for folder in folders:
            if len(folder) > len(folders[0]) + 1000:
                return "nested folders too deeply"
            try:
                for entry in list(itertools.islice(os.scandir(folder), MAX_ENTRIES + 1)):
                    entries, size = entries + 1, size + entry.stat(follow_symlinks=False).st_size
                    folders += [entry.path] if entry.is_dir(follow_symlinks=False) else []
            except FileNotFoundError:  # Trusted code can delete.
                continue
            if entries > MAX_ENTRIES or size > MAX_MB << 20:
                return f"wrote more than {MAX_MB} MB or {MAX_ENTRIES} files"
        return None

    def fill(self, files: Mapping[str, bytes]) -> None:
        """Whatever our umask is, a worker under another user can read them."""
        for name, data in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        for path in self.path.rglob("*") if files else ():
            path.chmod(0o755)
            os.utime(path, (LONG_AGO, LONG_AGO))

    def add(self, files: Mapping[str, bytes]) -> None:
        """Files that a worker, under whatever user, may also change. It must have run no student code yet."""
        folders = {self.path}
        for name, data in files.items():
            path = self.path / name
            if len(name) > MAX_NAME or ".." in path.parts or not path.is_relative_to(self.path):
                continue
            with suppress(OSError, ValueError):  # Not every name can be a file's here.
                for folder in reversed([] if path.parent in folders else path.parents):
                    if folder not in folders and folder.parent in folders and len(folders) < MAX_FOLDERS:
                        folder.mkdir(exist_ok=True)
                        folder.chmod(0o777)
                        folders.add(folder)
                path.write_bytes(data)
                path.chmod(0o666)
                os.utime(path, (LONG_AGO, LONG_AGO))  # So that a script's rewrite of it is noticed.

    def empty(self) -> None:
        """Lifts the contents of each folder to the top, as `rmtree` gives up on deep nesting."""
        while entries := [entry for root in self.roots for entry in os.scandir(root)]:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    os.unlink(entry)
                    continue
                for inner in list(os.scandir(entry)):
                    os.rename(inner, self.path / os.urandom(8).hex())
                os.rmdir(entry)

    def remove(self) -> None:
        with suppress(FileNotFoundError):  # It was deleted from outside.
            self.empty()
        self.holder.cleanup()
