"""What students still need of the exercises that a course has dropped."""

import re
from pathlib import PurePosixPath

from ...engine.checks import Exercise
from ...pack.declared import public_assignment
from ..course.built_in import template_folder
from ..course.definition import Course


def still_called(course: Course, name: str) -> list[tuple[Exercise, list[Exercise]]]:
    """Each with those that call it. A pack has no stand-ins, so it cannot check them without it."""
    assignment, built_in = course.assignment(name), {each.name for each in public_assignment(name).exercises}

    def calls(caller: Exercise, other: Exercise) -> bool:
        """`uses` also allows for calls that no built-in stub suggests."""
        used = set(caller.uses).intersection(other.names)
        if used and caller.name in built_in:
            used &= set(re.findall(r"\w+", (template_folder(name) / caller.file).read_text("utf-8")))
        return bool(used)

    needed, found = course.exercises(assignment), dict[str, list[Exercise]]()
    dropped = [each for each in assignment.exercises if each not in needed and not each.extra_credit]
    for caller in needed:  # It grows.
        for each in dropped:
            if each is not caller and calls(caller, each):
                needed += [each] * (each.name not in found)
                found.setdefault(each.name, []).append(caller)
    return [(each, found[each.name]) for each in dropped if each.name in found]


def to_write(course: Course, name: str) -> list[Exercise]:
    """Those that count, and those that they call."""
    return [*course.exercises(course.assignment(name)), *(each for each, _ in still_called(course, name))]


def unneeded_stubs(course: Course, name: str) -> set[str]:
    """The built-in ones that belong to dropped exercises alone, in any language."""
    assignment, needed = course.assignment(name), to_write(course, name)
    files = {each.file for each in public_assignment(name).exercises} - {each.file for each in needed}
    suffixes = [".py", *(language.suffix for language in assignment.languages)]
    return {str(PurePosixPath(file).with_suffix(suffix)) for file in files for suffix in suffixes}
