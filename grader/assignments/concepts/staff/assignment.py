"""The assignment as it is graded: each answer is compared with its key."""

from collections.abc import Iterator
from dataclasses import replace

from ....engine.feedback.rules import DiagnosisRules
from ....engine.results import Fault
from .. import assignment
from ..question import Answer, QuizQuestion, agree
from ..sheet import exercises
from .bank import VARIANTS
from .keys import QuizKey, key_for

TOO_COARSE = "too-coarse", "That is the answer rounded too far. Give three decimals, or a fraction."


def _mark(name: str, question: QuizQuestion, answer: Answer) -> Iterator[Fault]:
    key = key_for(name, question)
    if not agree(answer, key.answer):
        # The key goes in the message, since a report shows no more than that of a topic's later faults.
        message = "The answer is {answer}. {explanation}"
        params = {"answer": question.show(key.answer), "explanation": key.explanation}
        fault = Fault(message, got=question.show(answer), code="wrong-answer", params=params)
        yield _rules(key).explain(answer, fault, ())


def _rules(key: QuizKey) -> DiagnosisRules[Answer]:
    slips = [(slip.label, slip.hint, wrong) for wrong, slip in key.slips.items()]
    if not isinstance(key.answer, str):
        slips += [(*TOO_COARSE, round(float(key.answer), decimals)) for decimals in (1, 2)]
    rules = DiagnosisRules[Answer]()
    rules.add_each(slips, lambda wrong, answer: agree(answer, wrong))
    return rules


ASSIGNMENT = replace(assignment.ASSIGNMENT, exercises=exercises(_mark), variants=VARIANTS)
