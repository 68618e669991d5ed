"""One way of asking a question, with its answer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from ....engine.results import Diagnosis
from ..question import TOLERANCE

Meaning = str | float  # An option's words, which stay true wherever it is put, or a number.


@dataclass(frozen=True)
class Version:
    text: str
    answer: Meaning
    explanation: str
    options: tuple[str, ...] = ()
    slips: Sequence[tuple[Meaning, Diagnosis]] = ()  # Each with the wrong answer that it gives.

    @property
    def is_clear(self) -> bool:
        """No number that a student types fits two of the answer, the slips and a guess of 0."""
        meanings = self.answer, *(wrong for wrong, _ in self.slips), 0
        numbers = [each for each in meanings if not isinstance(each, str)]
        return all(abs(one - other) > 4 * TOLERANCE for one, other in combinations(numbers, 2))


Question = Callable[[], Iterable[Version]]


def choice(options: tuple[str, ...], *askings: tuple[str, str, str]) -> Question:
    """Versions that share their options. Each asking is a text, the right option and why."""
    return lambda: (Version(*asking, options) for asking in askings)
