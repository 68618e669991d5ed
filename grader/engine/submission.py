"""A student's work, as the engine takes it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from .results import Note

PYTHON = ".py", ".ipynb"
ANSWER_SHEET = re.compile(r"answers[^/]*\.txt$", re.IGNORECASE)
WORK_UNREAD = "work-unread"  # The code of the note that holds a score because of unread work.


@dataclass(frozen=True)
class Submission:
    name: str
    files: Mapping[str, bytes]  # By relative path, with forward slashes.
    notes: tuple[Note, ...] = ()
    unread: tuple[str, ...] = ()  # Files that may hold work, and are damaged or past a limit.
    data: Mapping[str, bytes] = field(default_factory=dict)  # Small files that its Python may read.
    unread_code: Mapping[str, str] = field(default_factory=dict)  # By path, why code was not read.
    # Only markers read these.
    images: Mapping[str, bytes] = field(default_factory=dict)  # Pasted into notebooks.
    plots: Mapping[str, bytes] = field(default_factory=dict)  # In notebooks' outputs.
    pack_edits: Mapping[str, bytes] = field(default_factory=dict)  # Written in the course's own files.

    @property
    def sources(self) -> dict[str, bytes]:
        """The files that hold Python."""
        return {name: data for name, data in self.files.items() if name.lower().endswith(PYTHON)}

    @property
    def graded(self) -> dict[str, bytes]:
        """The files on which a report can depend: code, and sheets of typed answers."""
        return {name: data for name, data in self.files.items() if is_graded(name)}


def is_graded(name: str) -> bool:
    return is_source(name) or bool(ANSWER_SHEET.search(name))


def is_source(name: str) -> bool:
    return name.lower().endswith((*PYTHON, ".m"))
