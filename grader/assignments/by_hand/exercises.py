"""Builds the exercises around a way to mark them: for form in the pack, and against the keys at grading."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial

from ...answer_sheet import FILE, Sheet
from ...engine.checks import Check, Exercise
from ...engine.results import Fault, Note
from ...engine.student import Student
from .instance import Instance
from .parts import PARTS
from .reading import Answers, answers_in
from .variants import WithoutLogin, ask_for_login, instance_for

TITLES = {
    "induction": "Growing a tree with ID3",
    "pruning": "Minimal-error pruning",
    "regression": "Regression by a tree and by neighbours",
}


@dataclass(frozen=True)
class Marked:
    faults: Mapping[str, Fault]  # By part.
    notes: tuple[Note, ...] = ()


Mark = Callable[[str, Answers, Instance], Marked]  # Marks the exercise of this name.


def exercises(mark: Mark, claim: str, without_login: WithoutLogin = ask_for_login) -> tuple[Exercise, ...]:
    """`claim` ends each check's title."""
    marked = lru_cache(maxsize=8)(mark)  # Answers build on each other, so an exercise is marked as a whole.

    def marks(name: str, student: Student) -> Marked:
        return marked(name, _answers(student), instance_for(student, without_login))

    def judge_file(name: str, student: Student, case: None) -> Iterator[Fault | Note]:
        answers = _answers(student)
        if name == next(filter(answers.is_started, TITLES)):  # So that the report shows them once.
            yield from answers.notes
        if answers.sheet.entries:
            yield from marks(name, student).notes
        else:
            why = answers.notes[0]
            yield Fault(why.message, code=why.code, params=why.params)

    def judge_part(name: str, part: str, student: Student, case: None) -> Iterator[Fault]:
        if fault := marks(name, student).faults.get(part):
            yield fault

    def exercise(name: str, title: str) -> Exercise:
        checks = (
            Check("file", f"{FILE} can be read", partial(judge_file, name), weight=0, essential=True),
            *(
                Check(
                    part.name,
                    f"{part.subject} {claim}",
                    partial(judge_part, name, part.name),
                    weight=part.points,
                )
                for part in PARTS[name]
            ),
        )
        points = sum(check.weight for check in checks)
        return Exercise(name, title, points, FILE, (), checks, started=partial(_is_started, name))

    return tuple(exercise(name, title) for name, title in TITLES.items())


def _answers(student: Student) -> Answers:
    return answers_in(Sheet.of(student))


def _is_started(name: str, student: Student) -> bool:
    return _answers(student).is_started(name)
