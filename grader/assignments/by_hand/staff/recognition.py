"""Tells from the numbers in a sheet which variant it answers, where it gives no login."""

from functools import cache, lru_cache
from typing import Any

from ....answer_sheet import Sheet
from ....engine.results import Note
from ....engine.selection import NoLogin
from ....engine.student import Student
from ..form import READERS
from ..reading import Answers, answers_in
from ..variants import read_variant
from .induction import TOLERANCE
from .sheet import key_for

LEAD = 8  # So many more of the numbers must fit one variant than any other.
TO_STUDENT = (
    "The answers give no login, but their numbers are those of variant {number}, and are judged on it."
)
TO_STAFF = (
    "The answers give no login, and fit variant {number}. "
    "`treegrade solutions --login` shows whether that is this student's."
)


def recognised(student: Student) -> str:
    """Raises `NoLogin` if in doubt."""
    bank = student.settings.bank
    number = fitting(bank, answers_in(Sheet.of(student)))
    if number is None:
        raise NoLogin
    student.variant_notes = [
        Note(TO_STUDENT, code="variant-recognised", params={"number": number}),
        Note(TO_STAFF, flag=True, code="no-login", params={"number": number}),
    ]
    return bank[number - 1]


@lru_cache(maxsize=8)
def fitting(bank: tuple[str, ...], answers: Answers) -> int | None:
    """The number of the one variant that stands out."""
    fits = [sum(_agree(answers.values.get(key), right) for key, right in _key(each)) for each in bank]
    best, second, *_ = sorted(fits, reverse=True)
    return fits.index(best) + 1 if best - second >= LEAD else None


@cache
def _key(variant: str) -> list[tuple[str, Any]]:
    return [(key, _read(key, text)) for key, text in key_for(read_variant(variant)).items()]


@cache  # Variants share many of their answers.
def _read(key: str, text: str) -> Any:
    return READERS[key].read(text)


def _agree(own: Any, right: Any) -> bool:
    """Only numbers and pairs of counts tell: a choice fits many variants."""
    if isinstance(own, float):
        return bool(abs(own - right) <= TOLERANCE)
    return isinstance(own, tuple) and own == right
