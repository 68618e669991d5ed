"""A folder, an archive, a Python file or a notebook per student, named after them."""

import re
from functools import cache

from ....engine.submission import is_graded, is_source
from ....intake.limits import PastLimit, Unreadable
from ....intake.selection import OTHER_ARCHIVE, PACK
from ....worker.choice import module_name
from ...course.built_in import all_templates
from ..model import Person
from .handins import Attempt, Found, Sender
from .items import Item

ENDING = re.compile(rf"\.(zip|py|ipynb)$|{OTHER_ARCHIVE.pattern}", re.IGNORECASE)
MAX_HELPERS = 3  # Files of a student's own naming, beyond one for each of the template's.


def find(items: list[Item]) -> Found:
    found = Found({}, [])
    for item in items:
        if not could_be_student(item):
            found.strays.append(item)
            continue
        name = item.name if item.is_folder else ENDING.sub("", item.name)
        identity = item.name
        while identity in found.senders:  # Names that look alike, and differ in their bytes.
            identity += "/"
        person = Person(name, {"login": name})
        found.senders[identity] = Sender(name, (person,), [Attempt([(item.name, item)])])
    return found


def could_be_student(item: Item) -> bool:
    return item.is_folder or (bool(ENDING.search(item.name)) and not _is_homework_file(item))


def is_one_submission(items: list[Item]) -> bool:
    """Whether these are named after the homework, rather than after students."""
    homework = sum(map(_is_homework_file, items))
    others = list(filter(could_be_student, items))
    loose = sum(not item.is_folder and is_source(item.name) for item in others)
    if not others:
        return any(is_graded(item.name) for item in items)
    if not homework:
        return loose == len(others) == 1
    return loose <= homework + MAX_HELPERS and sum(map(_holds_work, others)) - loose <= homework


def _is_homework_file(item: Item) -> bool:
    return not item.is_folder and is_source(item.name) and module_name(item.name) in _homework_modules()


@cache
def _homework_modules() -> set[str]:
    names = [*PACK, *(path.name for path in all_templates().rglob("*.py"))]
    return {module_name(name) for name in names if is_source(name)}


def _holds_work(item: Item) -> bool:
    try:
        return any(ENDING.search(entry.name) for entry in item.entries())
    except PastLimit, Unreadable:
        return True
