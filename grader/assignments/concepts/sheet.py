"""Makes exercises of the graded questions."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial

from ...answer_sheet import FILE, Sheet, plain_key
from ...engine.checks import Check, Exercise
from ...engine.results import Fault, Note
from ...engine.student import Student
from ...engine.variants import stamp_line
from .asking import FIXED, questions_in
from .question import Answer, QuizQuestion
from .topics import TOPICS

QUESTIONS = questions_in(FIXED)  # Every variant has these names, and takes answers of the same forms.
POINTS = 2  # For each question.
MAX_STRAYS = 5

# Given a question's name, the question as the course asks it, and an answer of the right form.
Mark = Callable[[str, QuizQuestion, Answer], Iterable[Fault]]


def exercises(mark: Mark | None = None) -> tuple[Exercise, ...]:
    """One per topic, in which the questions count equally. Without `mark`, they check form only."""

    def check(key: str) -> Check:
        title = f"Question {key}" + ("" if mark else f" takes {QUESTIONS[key].form}")
        return Check(key.replace(" ", "_"), title, partial(_judge, key, mark))

    def exercise(topic: str) -> Exercise:
        keys = [key for key in QUESTIONS if key.split()[0] == topic]
        checks, started = tuple(map(check, keys)), partial(_is_started, keys)
        return Exercise(topic, TOPICS[topic], POINTS * len(keys), FILE, (), checks, started=started)

    return tuple(map(exercise, TOPICS))


def _is_started(keys: list[str], student: Student) -> bool:
    """What could not be read may be this topic's answers, and the student must hear of it."""
    sheet = Sheet.of(student)
    return any(map(sheet.get, keys)) or bool(_notes(sheet))


def _judge(key: str, mark: Mark | None, student: Student, case: None) -> Iterator[Fault | Note]:
    sheet = Sheet.of(student)
    variant = student.variant(None, _with_stamp(sheet) if mark else sheet.comments)
    entry, question = sheet.get(key), questions_in(variant or FIXED)[key]
    if entry is None or key == next(iter(QUESTIONS)):  # Once, and wherever they may explain a gap.
        yield from _notes(sheet)
    if entry is None:
        missing = Note(
            "There is no answer after '{key} =' in {file}.",
            code="no-answer",
            params={"key": key, "file": FILE},
        )
        why = next((note for note in sheet.notes if note.flag), missing)
        yield Fault(why.message, code=why.code, params=why.params)
        return
    answer = entry.read(question.read, question.form)
    if mark:
        yield from mark(key, question, answer)


@lru_cache(maxsize=8)
def _with_stamp(sheet: Sheet) -> tuple[str, ...]:
    """Its comments. A sheet that names no problem set, but still asks the fixed questions, is for those."""
    fixed = set(Sheet.parse(FIXED.encode()).comments)
    is_fixed = len(fixed.intersection(sheet.comments)) > 0.9 * len(fixed)
    return (*sheet.comments, stamp_line(())) if is_fixed else sheet.comments


def _notes(sheet: Sheet) -> list[Note]:
    known = set(map(plain_key, QUESTIONS))
    strays = [entry for key, entry in sheet.entries.items() if key not in known][:MAX_STRAYS]
    message = "Line {line} names no question of the sheet."
    return [*sheet.notes, *(Note(message, code="unknown-key", params={"line": each.line}) for each in strays)]
