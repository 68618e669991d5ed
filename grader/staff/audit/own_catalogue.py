"""The right and wrong solutions that a course keeps for its own exercises, as edits to the reference."""

from ..course.config import CourseError, unknown
from ..course.definition import Course
from ..course.own.folder import KNOWN
from ..course.own.loading import load
from . import known


def own_catalogue(course: Course, name: str) -> list[known.Known]:
    if not (own := course.own.get(name)) or not own.under(KNOWN):
        return []
    copy, reference = load(own).copy, course.reference(name)
    try:
        solutions = known.catalogue(copy / KNOWN)
    except known.CatalogueError as error:
        raise CourseError(str(error).replace(str(copy), own.label)) from error
    exercises = [each.name for each in course.assignment(name).exercises]
    for solution in solutions:
        if solution.exercise not in (None, *exercises):
            problem = unknown("exercise", solution.exercise or "", exercises)
            raise CourseError(f"{own.place(KNOWN)}: {solution.name}: {problem}")
        try:
            solution.apply(reference)
        except known.CatalogueError as error:
            raise CourseError(f"{own.place(KNOWN)}: {error}") from error
    return solutions
