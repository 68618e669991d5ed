"""A page of answers for each exercise that staff mark, to read beside a spreadsheet."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from urllib.parse import quote

from ....engine.checks import Exercise
from ....outputs import OutputFolder
from ..collected import DOCUMENTS
from ..marking.answers import Answer
from ..model import GradeRow
from .class_page import environment


def with_copies(folder: OutputFolder, student: str, answers: Mapping[str, Answer]) -> dict[str, Answer]:
    """The same answers, with links to copies of their documents in place of these."""
    copies: dict[tuple[str, bytes], str] = {}
    for answer in answers.values():
        for name, data in answer.documents.items():
            if (name, data) not in copies:
                copies[name, data] = f"{student}/{len(copies) + 1}-{_inert_name(name)}"
                folder.write(f"{DOCUMENTS}/{copies[name, data]}", data)
    return {
        exercise: replace(
            answer, documents={}, links={each[0]: copies[each] for each in answer.documents.items()}
        )
        for exercise, answer in answers.items()
    }


def write_answers(
    folder: OutputFolder,
    exercises: Sequence[Exercise],
    entries: Iterable[tuple[GradeRow, Mapping[str, Answer]]],
) -> dict[str, str]:
    """Gives the name of each exercise's page."""
    shown = defaultdict(list)
    for row, answers in entries if exercises else ():
        for exercise, answer in answers.items():
            shown[exercise].append((row, answer))
    names = {each.name: f"answers/{each.name}.html" for each in exercises}
    for each in exercises:
        page = environment().get_template("answers.html")
        folder.write(names[each.name], page.render(exercise=each, entries=shown[each.name], quote=quote))
    return names


def _inert_name(path: str) -> str:
    """Safe on any system. A page is opened as text, so that its scripts do not run."""
    name = "".join(each if each.isalnum() or each in "._-" else "_" for each in path)[-50:]
    return name + ".txt" * name.lower().endswith((".html", ".htm", ".svg", ".md", ".tex", ".ipynb"))
