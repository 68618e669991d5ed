"""Tells a correction from a conflict, among sheets that are written apart and merged by copying them.

A row lists the ids of the rows that its writer saw and meant to replace. Rows that nobody has replaced all
stand, and conflict if they differ. An id covers the row's content, so a row that is edited stands again.
"""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from .cells import cell, uncell

ORIGIN_COLUMNS = "saved by", "stale", "revision"
CONTENT_COLUMNS = "mark", "comment", "items", "start", "override", "reason", "points"


@dataclass(frozen=True)
class Origin:
    """The save that wrote a row. It is empty for a row that was written or edited outside the review."""

    author: str = ""
    editor: str = ""  # The id of one visit to one form in one browser tab.
    is_stale: bool = False  # The save left rows in force that its editor did not replace.

    @classmethod
    def parse_cells(cls, cells: Mapping[str, str]) -> Origin:
        match cells.get("revision", "").split("-"):
            case ["rev", editor, _, checksum] if checksum == _compute_checksum(cells):
                return cls(uncell(cells.get("saved by", "")), editor, bool(cells.get("stale")))
        return cls()

    def format_cells(self, cells: Mapping[str, str]) -> dict[str, str]:
        """The nonce gives each save a new id, even if it restores content that someone has replaced."""
        revision = f"rev-{self.editor}-{secrets.token_hex(4)}-{_compute_checksum(cells)}"
        return {"saved by": cell(self.author), "stale": "yes" * self.is_stale, "revision": revision}


NO_ORIGIN = Origin()


class Revision(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def place(self) -> str: ...

    @property
    def replaces(self) -> tuple[str, ...]: ...

    @property
    def origin(self) -> Origin: ...


def _compute_checksum(cells: Mapping[str, str]) -> str:
    """Ignore the spaces, quotes and decimal separators that a spreadsheet may change when it saves."""
    texts = [cells.get(column, "") for column in CONTENT_COLUMNS]
    return revision_id(["".join(char for char in text if char.isalnum() or char == "-") for text in texts])


def revision_id(*content: object) -> str:
    """It begins with a letter, so that a spreadsheet leaves it alone."""
    return f"r{hashlib.sha256(ascii(content).encode()).hexdigest()[:10]}"


def standing[R: Revision](rows: Sequence[R]) -> list[R]:
    replaced = {each for row in rows for each in row.replaces}
    return [row for row in rows if row.id not in replaced] if replaced else list(rows)
