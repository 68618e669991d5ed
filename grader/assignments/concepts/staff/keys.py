"""The answer to a question as a sheet asks it, and why."""

from collections.abc import Mapping
from dataclasses import dataclass

from ....engine.results import Diagnosis
from ..question import LETTERS, Answer, QuizQuestion
from .questions import versions
from .version import Meaning


@dataclass(frozen=True)
class QuizKey:
    answer: Answer
    explanation: str
    slips: Mapping[Answer, Diagnosis]  # By the wrong answer that each gives.


def key_for(name: str, question: QuizQuestion) -> QuizKey:
    """The text says which version it is, and the order of its options gives the letters."""
    version = versions(name)[question.text]

    def typed(meaning: Meaning) -> Answer:
        return LETTERS[question.options.index(meaning)] if isinstance(meaning, str) else meaning

    slips = {typed(wrong): slip for wrong, slip in version.slips}
    return QuizKey(typed(version.answer), version.explanation, slips)
