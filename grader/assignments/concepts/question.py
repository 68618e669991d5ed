"""A question, and how an answer to it is read and compared."""

from dataclasses import dataclass
from fractions import Fraction

from ...typed.choices import lettered
from ...typed.numbers import number
from ...typed.text import UnreadableAnswer

LETTERS = ("a", "b", "c", "d")
TOLERANCE = Fraction(1, 1000)  # Three decimals are enough, whether rounded or cut off.
SHARE = "Give a share from 0 to 1."  # Ends a question where 25, meant as 25%, is a fault of form.
# What an answer may restate, by the words of the question that allow it.
CONTEXTS = {
    "the least": r"^\D*?(?:\bat least\b|>=|\b(?:least|minimum)\b)",
    "number of frauds": r"(?<=\D)(?:out )?of (?:the )?10\b",
}

Answer = str | Fraction | float  # A letter or a number.


@dataclass(frozen=True)
class QuizQuestion:
    text: str
    options: tuple[str, ...] = ()  # Without any, it asks for a number.

    @property
    def form(self) -> str:
        if self.options:
            return "one letter from a to d"
        return "a share from 0 to 1 (or 0% to 100%)" if self.text.endswith(SHARE) else "a number"

    def read(self, text: str) -> Answer:
        """Raises `UnreadableAnswer` if the text is not of this question's form."""
        if self.options:
            return lettered(text, self.options)
        context = "|".join(pattern for words, pattern in CONTEXTS.items() if words in self.text)
        value = number(text, context=context).value
        if self.text.endswith(SHARE) and not 0 <= value <= 1:
            raise UnreadableAnswer("out-of-range", f"it is {float(value):g}. A percentage needs its % sign")
        return value

    def show(self, answer: Answer) -> str:
        if isinstance(answer, str):
            return f"({answer}) {self.options[LETTERS.index(answer)]}"
        return f"{round(float(answer), 4):.12g}"


def agree(answer: Answer, key: Answer) -> bool:
    if isinstance(answer, str) or isinstance(key, str):
        return answer == key
    return abs(Fraction(answer) - Fraction(key).limit_denominator(10**9)) <= TOLERANCE
