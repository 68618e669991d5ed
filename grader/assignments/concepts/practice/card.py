"""A practice question as it is dealt, with its answer on the back."""

from dataclasses import dataclass
from random import Random

from ..question import LETTERS, Answer, QuizQuestion


@dataclass(frozen=True)
class Card:
    question: QuizQuestion
    answer: Answer
    explanation: str


@dataclass(frozen=True)
class Fact:
    text: str
    right: str
    wrong: tuple[str, str, str]
    explanation: str

    def __call__(self, rng: Random) -> Card:
        options = rng.sample([self.right, *self.wrong], len(LETTERS))
        return Card(
            QuizQuestion(self.text, tuple(options)), LETTERS[options.index(self.right)], self.explanation
        )
