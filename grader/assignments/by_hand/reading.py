"""A student's answers as values, and what is wrong with the form of the others."""

from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from ...answer_sheet import MAX_NOTES, Sheet, SheetLine, plain_key
from ...engine.checks import Wrong
from ...engine.results import Fault, Note
from .form import LINES, LOGIN, READERS, QualifiedValue

KEYS = {plain_key(key): key for key in (LOGIN, *READERS)}


class Answers:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.values: dict[str, Any] = {}  # Those that can be read.
        self.also: dict[str, tuple[Any, ...]] = {}  # See `QualifiedValue`.
        self.labels: dict[str, tuple[str, ...]] = {}
        self.faults: dict[str, Fault] = {}  # Of all other keys.
        unknown = [entry for key, entry in sheet.entries.items() if key not in KEYS][:MAX_NOTES]
        self.notes = [*sheet.notes, *map(_no_such_key, unknown)]
        self.mistyped = {self._meant(entry): entry for entry in (*unknown, *sheet.unread[:MAX_NOTES])}
        for key, form in READERS.items():
            try:
                found = (sheet.get(key) or self._refuse(key)).read(form.read, form.wanted)
            except Wrong as wrong:
                self.faults[key] = wrong.fault
                continue
            found = found if isinstance(found, QualifiedValue) else QualifiedValue(found)
            self.values[key], self.also[key], self.labels[key] = found.value, found.also, found.labels

    def is_started(self, exercise: str) -> bool:
        """A file that cannot be read counts, so that the student is told why."""
        is_unreadable = not self.sheet.entries and bool(self.notes)
        return is_unreadable or any(self.sheet.get(key) or key in self.mistyped for key in LINES[exercise])

    def fault(self, key: str, code: str, problem: str) -> Fault:
        entry = self.sheet.entries[plain_key(key)]
        message, params = "Line {line}: '{key}' " + problem + ".", {"line": entry.line, "key": key}
        return Fault(message, got=entry.text[:200], code=code, params=params)

    def mislabelled(self, step: int) -> Fault | None:
        """If a step's errors have labels, and those are not its candidates."""
        key, names = f"step {step} errors", self.values.get(f"step {step} candidates")
        if not names or set(self.labels.get(key) or names) == set(names):
            return None
        return self.fault(key, "labels-differ", "has labels that are not the letters of your candidates")

    def _refuse(self, key: str) -> SheetLine:
        message = "There is no answer for '{key}'."
        if near := self.mistyped.get(key):
            message += " If line {line} is meant for it, start that line with: {key} ="
            raise Wrong(Fault(message, code="mistyped-key", params={"key": key, "line": near.line}))
        raise Wrong(Fault(message, code="no-answer", params={"key": key}))

    def _meant(self, entry: SheetLine) -> str | None:
        """The unanswered key that a mistyped line is most like."""
        typed, blank = plain_key(entry.key)[:40], [key for key in KEYS if key not in self.sheet.entries]
        found = [key for key in blank if typed.startswith(key)] or get_close_matches(typed, blank, 1, 0.75)
        return KEYS[found[0]] if found else None


@lru_cache(maxsize=8)
def answers_in(sheet: Sheet) -> Answers:
    return Answers(sheet)


def _no_such_key(entry: SheetLine) -> Note:
    message = "Line {line} was not used: no answer is called {key!r}."
    return Note(message, code="unknown-key", params={"line": entry.line, "key": entry.key[:40]})
