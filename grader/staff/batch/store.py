"""Keeps what grading found, one file per handin, so that a run can stop at any moment."""

import json
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from ...errors import UserError
from ...files import DRAFTS, write_atomically
from .model import Record
from .serialization import serialize_fields, serialize_value

FORMAT = 1


@dataclass(frozen=True)
class Stored:
    record: Record
    fingerprint: str | None = None  # Of all that the report depends on.
    intake_notes: int = 0  # How many of the report's first notes came from reading rather than grading.


_STORED = TypeAdapter(Stored)


class Store:
    """Use it in a `with` block, which keeps other runs out of the folder."""

    def __init__(self, out: Path) -> None:
        self.out, self.folder = out, out / "results"
        self.lock = FileLock(self.folder / ".lock", timeout=0)  # The system frees it when its holder dies.
        self.turn = FileLock(self.folder / ".turn")  # A review holds it briefly, and a run waits for it.

    def __enter__(self) -> Store:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self.lock.acquire()
            self.turn.acquire()
            for draft in self.folder.glob(DRAFTS):
                draft.unlink()
        except Timeout as error:
            raise UserError(f"Another run is using {self.out}. Wait for it to end.") from error
        except OSError as error:
            raise UserError(f"{self.folder} cannot be written: {error.strerror}.") from error
        return self

    def __exit__(self, *error: object) -> None:
        self.turn.release()
        self.lock.release()

    def load(self, key: str) -> Record:
        return self.require(key).record

    def require(self, key: str) -> Stored:
        if stored := self.find(key):
            return stored
        raise UserError(f"{self._path(key)} is missing or damaged. Run the batch again to regrade it.")

    def find(self, key: str) -> Stored | None:
        """None if the file is missing or damaged."""
        path = self._path(key)
        try:
            content = json.loads(path.read_bytes())
            if content["format"] > FORMAT:
                raise UserError(
                    f"{path} is in format {content['format']}, and this treegrade reads up to {FORMAT}. "
                    "Upgrade treegrade, or choose another folder for the results."
                )
            stored = _STORED.validate_python(content)
        except FileNotFoundError, ValueError, KeyError, TypeError, RecursionError:
            return None
        except OSError as error:
            raise UserError(f"{path} cannot be read: {error.strerror}.") from error
        return stored if stored.record.key == key else None

    def save(self, stored: Stored) -> None:
        key = stored.record.key
        if self.find(key) != stored:  # Which also refuses to overwrite a newer format.
            text = json.dumps({"format": FORMAT, **serialize_fields(stored)}, default=serialize_value)
            write_atomically(self._path(key), text + "\n")

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.json"
