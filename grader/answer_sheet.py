"""Reads `answers.txt`: lines of `key = value` or `key: value`, where `#` starts a comment.

A key ends at the first `=`, `≈` or `:`. Keys match in any letter case, whatever their spaces and underscores.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from .engine.checks import Wrong
from .engine.results import Fault, Note
from .engine.submission import ANSWER_SHEET
from .text import LINE_END, decode, is_plain
from .typed.text import UnreadableAnswer, characters
from .worker.choice import RECOVERED, preference

if TYPE_CHECKING:
    from .engine.student import Student

FILE = "answers.txt"
MAX_BYTES = 1 << 18
MAX_NOTES = 10
NOTES = {
    "sheet-too-large": "{file} was not read: it is over {limit} KB.",
    "sheet-not-text": "{file} was not read: it is not plain text. Save it as plain text, in UTF-8.",
    "line-not-read": "Line {line} was not read: write it as key = value, or start it with #.",
    "key-repeated": "Lines {earlier} and {line} give {key!r} different values. Line {line} counts.",
    "more-lines": "{file} has more such lines: {lines}.",
}


@dataclass(frozen=True)
class SheetLine:
    """One answer. `text` has its letter case as typed, single spaces, plain hyphens and no quotes."""

    key: str
    text: str
    line: int

    def read[Value](self, reader: Callable[[str], Value], wanted: str) -> Value:
        """Raises `Wrong`, with the line and the cause, if it is not what is `wanted`: "a number"."""
        try:
            return reader(self.text)
        except UnreadableAnswer as error:
            message = "Line {line}: {key!r} must be {wanted}, but {reason}."
            params = {"line": self.line, "key": _cut(self.key), "wanted": wanted}
            params |= {"cause": error.cause, "reason": str(error)}
            raise Wrong(
                Fault(message, got=self.text[:200], code="unreadable-answer", params=params)
            ) from None


@dataclass(frozen=True, eq=False)
class Sheet:
    entries: Mapping[str, SheetLine]  # Those that are not blank, by `plain_key`.
    notes: tuple[Note, ...] = ()
    unread: tuple[SheetLine, ...] = ()  # Lines that are not `key = value`. Each is all key.
    comments: tuple[str, ...] = ()

    @staticmethod
    def of(student: Student) -> Sheet:
        return Sheet.among(student.submission.graded)

    @staticmethod
    def among(files: Mapping[str, bytes]) -> Sheet:
        """The copy likeliest to be the final one. A blank copy never hides one that is written."""
        sheets = {path: Sheet.parse(data) for path, data in files.items() if ANSWER_SHEET.search(path)}

        def rank(path: str) -> tuple[object, ...]:
            sheet = sheets[path]
            return not sheet.entries, not sheet.notes and not sheet.entries, *_likelihood(path)

        return sheets[min(sheets, key=rank)] if sheets else Sheet({})

    @staticmethod
    @lru_cache(maxsize=32)
    def parse(data: bytes) -> Sheet:
        if len(data) > MAX_BYTES:
            return Sheet({}, (_note("sheet-too-large", flag=True, limit=MAX_BYTES >> 10),))
        text = decode(data)
        if not is_plain(text):
            return Sheet({}, (_note("sheet-not-text", flag=True),))
        entries: dict[str, SheetLine] = {}
        problems, unread, comments = [], [], []
        for number, raw in enumerate(LINE_END.split(text), 1):
            line, _, comment = characters(raw).partition("#")
            comments.append(comment.strip())
            key, *value = (part.strip() for part in re.split("[=≈:]", line, maxsplit=1))
            if line and not (key and value):
                problems.append(_note("line-not-read", line=number))
                unread.append(SheetLine(line.casefold(), "", number))
            elif any(value):
                entry, earlier = SheetLine(key.casefold(), value[0], number), entries.get(plain_key(key))
                if earlier and plain_key(earlier.text) != plain_key(entry.text):
                    problems.append(
                        _note("key-repeated", earlier=earlier.line, line=number, key=_cut(entry.key))
                    )
                entries[plain_key(key)] = entry
        if len(problems) > MAX_NOTES:
            problems[MAX_NOTES:] = [_note("more-lines", lines=len(problems) - MAX_NOTES)]
        return Sheet(entries, tuple(problems), tuple(unread), tuple(filter(None, comments)))

    def get(self, key: str) -> SheetLine | None:
        """None if the answer is missing or blank."""
        return self.entries.get(plain_key(key))


def plain_key(key: str) -> str:
    """Equal for keys that match."""
    return re.sub(r"[\s_]", "", key.casefold())


def _likelihood(path: str) -> tuple[object, ...]:
    return path.startswith(RECOVERED), *preference(path, FILE), path


def _note(code: str, flag: bool = False, **params: object) -> Note:
    return Note(NOTES[code], flag, code=code, params={"file": FILE, **params})


def _cut(text: str) -> str:
    return text if len(text) <= 40 else f"{text[:40]}..."
