"""One marker at work: their share of the class as it now stands, and the saving of their changes."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from ..marking.cells import cell, id_cell
from ..marking.pins import Pins
from ..marking.revisions import Origin, Revision
from ..marking.sheets import MARK, OVERRIDE, SheetRow, stamps
from ..worklist import WORKLIST
from .classroom import Classroom, GradedClass
from .edits import Edit, ItemEdit, MarkEdit, OverrideEdit, number_cell, remove_control_characters
from .own_sheet import OwnSheet, RowChange


class Share(NamedTuple):
    part: int = 1
    parts: int = 1

    def of(self, names: Iterable[str]) -> list[str]:
        """By a hash, so that a late submission moves nothing to another share."""
        return [name for name in sorted(names) if crc32(ascii(name).encode()) % self.parts == self.part - 1]


class Marker:
    """A save replaces only the rows that it names, and each `save_` method returns whether it was stale.

    A stale save is stored beside the rows that it missed, and conflicts with them if they differ.
    """

    def __init__(self, out: Path, name: str, share: Share) -> None:
        self.out, self.name, self.share = out, name, share
        self.sheet = OwnSheet(out / "marks", name)
        self._lock = threading.RLock()
        self._listed = self._worklist_stamp()
        self._room = Classroom(GradedClass(out))

    @property
    def graded(self) -> GradedClass:
        """As last read. It never waits for a save."""
        return self._room.graded

    def room(self) -> Classroom:
        """With all that any marker, spreadsheet or batch has saved by now."""
        with self._lock:
            if (listed := self._worklist_stamp()) != self._listed:
                self._room, self._listed = Classroom(GradedClass(self.out)), listed
            elif stamps(self.out / "marks") != self._room.sheets.stamps:
                self._room = Classroom(self.graded, self._room.sheets)
            return self._room

    def save_mark(self, exercise: str, digest: str, edit: MarkEdit) -> bool:
        with self._lock_room() as room:
            is_computed = edit.items and edit.start is not None
            cells = {
                "mark": "" if is_computed else number_cell(edit.value),
                "out of": number_cell(edit.out_of),
                "comment": edit.comment,
                "items": " ".join(edit.items),
                "scoring": (edit.scoring or room.sheets.scoring[exercise]) if edit.items else "",
                "start": number_cell(edit.start) if edit.items else "",
                "answer": digest,
            }
            changes, decisions = [], []
            for work in room.graded.works(exercise, digest):
                decisions += (rows := room.get_decisions(MARK, work, exercise))
                subject = _format_subject(room, MARK, work.authors, exercise, digest)
                changes.append(RowChange(subject | cells, _select_replaced(rows, edit)))
            return self._write_changes(room, changes, decisions, edit)

    def save_override(self, student: str, exercise: str, edit: OverrideEdit) -> bool:
        """Only the student in a row reads its reason, so a partner's reason keeps a row of its own."""
        with self._lock_room() as room:
            work = room.graded.overridden(student, exercise)
            rows = room.get_decisions(OVERRIDE, work, exercise)
            replaced = _select_replaced(rows, edit)
            is_withdrawn = edit.value is None and not edit.comment
            reasons = {} if is_withdrawn else _collect_reasons(replaced, edit.value)
            cells = _format_subject(room, OVERRIDE, work.authors, exercise, edit.work)
            cells |= {
                "override": number_cell(edit.value),
                "out of": number_cell(edit.out_of),
                "work": edit.work,
            }
            changes = [
                RowChange(
                    cells | {"student": id_cell(reader), "reason": reason},
                    [row for row in replaced if (row.owner if row.owner in reasons else student) == reader],
                )
                for reader, reason in (reasons | {student: edit.comment}).items()
            ]
            return self._write_changes(room, changes, rows, edit)

    def save_item(self, exercise: str, key: str, edit: ItemEdit) -> bool:
        cells = {
            "exercise": cell(exercise),
            "item": key,
            "points": number_cell(edit.value),
            "comment": edit.comment,
        }
        with self._lock_room() as room:
            rows = room.sheets.rubric.definitions[exercise].get(key, [])
            return self._write_changes(room, [RowChange(cells, _select_replaced(rows, edit))], rows, edit)

    @contextmanager
    def _lock_room(self) -> Iterator[Classroom]:
        with self._lock, self.sheet.hold_lock():
            yield self.room()

    def _write_changes(
        self, room: Classroom, changes: Sequence[RowChange], rows: Sequence[Revision], edit: Edit
    ) -> bool:
        """`rows` is the present revision of what `edit` changes."""
        is_stale = len(_select_replaced(rows, edit)) < len(rows)
        origin = Origin(remove_control_characters(self.name), edit.editor, is_stale)
        self._pin_scoring(room.sheets.pins)
        self.sheet.write_changes(changes, origin, {row.place for row in room.sheets.list_decisions()})
        return is_stale

    def _pin_scoring(self, inferred: Pins) -> None:
        """Store directions before a save changes what they were inferred from. A copy has no recount."""
        stored = Pins.of(self.out / "marks")
        pinned = stored.model_copy()
        pinned.question_scoring = inferred.question_scoring | stored.question_scoring
        pinned.row_scoring = inferred.row_scoring | stored.row_scoring
        if pinned != stored:
            pinned.save(self.out / "marks")

    def _worklist_stamp(self) -> tuple[int, ...]:
        path = self.out / WORKLIST
        status = path.stat() if path.exists() else None
        return (status.st_mtime_ns, status.st_size) if status else ()


def _select_replaced[R: Revision](rows: Sequence[R], edit: Edit) -> list[R]:
    return [row for row in rows if row.id in edit.seen or row.origin.editor == edit.editor]


def _format_subject(
    room: Classroom, kind: str, authors: Sequence[str], exercise: str, digest: str
) -> dict[str, str]:
    rows = room.marks.rows.take(kind, authors, exercise)
    version = max((row.version + (row.digest != digest) for row in rows), default=1)
    return {"student": id_cell(min(authors)), "exercise": cell(exercise), "version": f"{version:g}"}


def _collect_reasons(rows: Sequence[SheetRow], value: float | None) -> dict[str, str]:
    """Return the reason cell of each student in `rows`, preferring the reasons given for `value`."""
    reasons = {}
    for owner in dict.fromkeys(row.owner for row in rows if row.owner and row.remark):
        owned = [row for row in rows if row.owner == owner and row.remark]
        preferred = [row for row in owned if row.value == value] or owned
        reasons[owner] = cell("; ".join(dict.fromkeys(row.remark for row in preferred)))
    return reasons
