"""The rubric: the course file's items, and those that markers have added or changed in their sheets."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ....errors import UserError
from ...course.config import RubricItem
from .revisions import NO_ORIGIN, Origin, revision_id, standing

COURSE_FILE = "the course file"


@dataclass(frozen=True)
class ItemRow:
    """One definition of an item."""

    place: str
    exercise: str
    key: str
    item: RubricItem
    replaces: tuple[str, ...] = ()
    origin: Origin = NO_ORIGIN
    revision: tuple[str, ...] = ()  # The `revision` cell, if the row has one.

    @property
    def id(self) -> str:
        content = self.exercise, self.key, float(self.item.points), self.item.comment
        return revision_id(*content, self.replaces, *self.revision)


class Rubric:
    def __init__(self, given: Mapping[str, Mapping[str, RubricItem]], typed: Iterable[ItemRow]) -> None:
        rows = [ItemRow(COURSE_FILE, name, *item) for name, items in given.items() for item in items.items()]
        rows += typed
        # By exercise and key. An item keeps its place when it is changed.
        self.definitions: dict[str, dict[str, list[ItemRow]]] = defaultdict(dict)
        for row in rows:
            self.definitions[row.exercise][row.key] = []
        for row in standing(rows):
            self.definitions[row.exercise][row.key].append(row)

    def item(self, exercise: str, key: str) -> RubricItem:
        """Raises UserError unless it has just one meaning."""
        rows = self.definitions[exercise].get(key)
        if not rows:
            raise UserError(f"{exercise} has no rubric item {key!r:.40}. Is a marker's sheet missing?")
        if len({row.item for row in rows}) > 1:
            places = " and in ".join(row.place for row in rows)
            raise UserError(f"its rubric item {key!r} is defined differently in {places}.")
        return rows[0].item
