"""The learning platforms' formats of gradebook, and how each is recognised."""

import re
from enum import StrEnum

from ....tables import Row, Table, fold
from .translations import translated

BLACKBOARD_COLUMN = re.compile(r"\[Total Pts:|\|\d+$")


class GradebookFormat(StrEnum):
    CANVAS = "Canvas"
    MOODLE_WORKSHEET = "Moodle's grading worksheet"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"


def recognise(table: Table) -> GradebookFormat | None:
    names = set(map(fold, table.names))
    if {"id", "section"} <= names and (
        "sis login id" in names or points_row(table) or any(re.search(r"\(\d+\)$", name) for name in names)
    ):
        return GradebookFormat.CANVAS
    needed = ("identifier", "id"), ("grade",), ("last modified (grade)",)
    if all(names.intersection(translated(*each)) for each in needed):
        return GradebookFormat.MOODLE_WORKSHEET
    if names & {"orgdefinedid", "end-of-line indicator"} or any(" points grade" in name for name in names):
        return GradebookFormat.BRIGHTSPACE
    if "username" in names and any(map(BLACKBOARD_COLUMN.search, table.names)):
        return GradebookFormat.BLACKBOARD
    in_points = tuple(f"({word})" for word in translated("real"))
    if names.intersection(translated("last downloaded from this course")) or any(
        name.endswith(in_points) for name in names
    ):
        return GradebookFormat.MOODLE
    return None


def points_row(table: Table) -> Row | None:
    """Canvas's row of each assignment's points."""
    return next((row for row in table.rows if "points possible" in map(fold, row.cells)), None)
