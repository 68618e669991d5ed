"""Draws a course's own sheet: a version of each question, with its options in a new order."""

from random import Random

from ....answer_sheet import FILE
from ....engine.variants import Variants
from ..asking import FIXED, questions_in, sheet_of
from ..question import Answer, QuizQuestion, agree
from .keys import key_for
from .questions import versions


def _draw(rng: Random) -> str:
    return sheet_of({name: _question(name, fixed, rng) for name, fixed in questions_in(FIXED).items()})


def _question(name: str, fixed: QuizQuestion, rng: Random) -> QuizQuestion:
    """No number is the public one. A letter may be: to rule it out would help a guess."""
    public = key_for(name, fixed).answer
    version = rng.choice([each for each in versions(name).values() if not agree(each.answer, public)])
    options = rng.sample(version.options, len(version.options))
    options.sort(key=lambda option: option.endswith(" of these"))  # It speaks of those before it.
    return QuizQuestion(version.text, tuple(options))


def _solution(variant: str | None, login: str) -> dict[str, str]:
    answers, steps = [], ["# Worked solution"]
    for name, question in questions_in(variant or FIXED).items():
        key = key_for(name, question)
        answers.append(f"{name} = {_typed(key.answer, question)}\n")
        steps += [f"## {name}", question.text, f"**{question.show(key.answer)}**. {key.explanation}"]
    return {FILE: "".join(answers), "worked.md": "\n\n".join(steps) + "\n"}


def _typed(answer: Answer, question: QuizQuestion) -> str:
    return answer if isinstance(answer, str) else question.show(answer)


VARIANTS = Variants(_draw, problem=lambda variant: variant or FIXED, solution=_solution, by_login=False)
