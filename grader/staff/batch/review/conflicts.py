"""Finds the conflicts that a marker's stale saves caused, so that every page can link to them."""

from urllib.parse import quote

from ..marking.cells import GUARD
from ..marking.rubric import ItemRow
from ..marking.sheets import MARK
from .classroom import Classroom


def list_conflicts(room: Classroom, sheet_name: str) -> dict[str, str]:
    """Return a label by page path for each stale row of `sheet_name` that is in conflict.

    A label names no student, because the marker may have hidden names.
    """
    conflicts = {}
    for row in room.sheets.list_decisions():
        if not (row.origin.is_stale and row.place.startswith(f"{sheet_name},")):
            continue
        name, answers = row.exercise, room.graded.worklist.answers.get(row.exercise, {})
        if isinstance(row, ItemRow):
            if answers and room.rubric(name)[row.key].is_disputed:
                conflicts[f"mark/{name}"] = f"a rubric item of {name}"
        elif row.kind == MARK:
            if row.digest in answers and room.mark(name, row.digest).is_disputed:
                conflicts[f"mark/{name}#{row.digest}"] = f"a mark for {name}"
        elif name in room.limits:
            member = room.graded.names.find(row.student.removeprefix(GUARD))
            if member and room.override(member.student, name).is_disputed:
                conflicts[f"student/{quote(member.student, safe='')}"] = f"an override of {name}"
    return conflicts
