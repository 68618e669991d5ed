"""Writes into a folder that people work in. A file is replaced or removed only while it is as we wrote it."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from .errors import UserError
from .files import write_atomically

RECORD = ".treegrade-written"


class OutputFolder:
    """Each file's digest is recorded before the file is written, so a run may stop at any moment."""

    def __init__(self, path: Path, record: str = RECORD) -> None:
        self.path, self.record = path, path / record
        self.earlier: set[tuple[str, str]] = set()  # Pairs of a name and a digest.
        self.written: dict[str, str] = {}  # By this run.
        self._kept: tuple[str, ...] = ()
        with suppress(OSError):
            for line in self.record.read_bytes().splitlines():
                with suppress(ValueError):  # A run was killed within this line.
                    name, digest = json.loads(line)
                    self.earlier.add((name, digest))
        self._known = {(name.casefold(), digest) for name, digest in self.earlier}  # A disk may ignore case.

    def require_own(self, names: Iterable[str]) -> None:
        for name in names:
            if os.path.lexists(self.path / name) and not self._is_own(name):
                raise UserError(
                    f"{self.path / name} was edited, or treegrade did not write it, so it is left as it is. "
                    "Move or delete it, and run this again."
                )

    def adopt(self, name: str, data: bytes) -> None:
        """Records that a file with this name and content is ours."""
        digest = _digest(data)
        if (name, digest) not in self.earlier:
            try:
                self.record.parent.mkdir(parents=True, exist_ok=True)
                with self.record.open("a") as record:
                    record.write(f"\n{json.dumps((name, digest))}")
            except OSError as error:
                raise UserError(f"{self.path / name} cannot be written: {error.strerror}.") from error
            self.earlier.add((name, digest))
            self._known.add((name.casefold(), digest))

    def write(self, name: str, content: bytes | str, durable: bool = False) -> None:
        self.write_all(
            {name: content.encode(errors="replace") if isinstance(content, str) else content}, durable
        )

    def write_all(self, files: Mapping[str, bytes], durable: bool = False) -> None:
        """Writes none if one would replace a person's file."""
        self._known.update((name.casefold(), _digest(data)) for name, data in files.items())
        self.require_own(files)
        for name, data in files.items():
            self.adopt(name, data)
            self.written[name] = _digest(data)
            write_atomically(self.path / name, data, durable)

    def keep(self, beginnings: tuple[str, ...]) -> None:
        """Saves the files whose names begin so from the sweep."""
        self._kept = beginnings

    def sweep(self) -> None:
        """Removes what earlier runs wrote and this one did not, such as a gradebook that is out of date."""
        kept = {name.casefold(): self.path / name for name in self.written}
        spared = {entry for entry in self.earlier if entry[0].startswith(self._kept)}
        for name in {name for name, _ in self.earlier - spared} - self.written.keys():
            path, namesake = self.path / name, kept.get(name.casefold())
            if self._is_own(name) and not (namesake and path.samefile(namesake)):
                path.unlink()
        write_atomically(self.record, "\n".join(map(json.dumps, [*sorted(spared), *self.written.items()])))

    def _is_own(self, name: str) -> bool:
        path = self.path / name
        if path.is_symlink() or not path.is_file():
            return False
        with suppress(OSError):
            data = path.read_bytes()  # A power cut may leave it empty, and then it holds nobody's work.
            return not data or (name.casefold(), _digest(data)) in self._known
        return False


def write_output(path: Path, data: bytes) -> None:
    OutputFolder(path.parent).write(path.name, data, durable=True)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]
