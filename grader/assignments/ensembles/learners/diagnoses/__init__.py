"""Why a grown tree is wrong: each rule looks at the faulty node, then at a probe that isolates one idea."""

from .....engine.feedback.rules import DiagnosisRules
from .....engine.results import Fault
from .....engine.student import Student
from ..cases import Training
from . import crashes, depth, matrix, predictions, search, stopping, weights
from .evidence import LearnerEvidence

# In the order in which they are tried.
TOPICS = matrix, crashes, predictions, weights, depth, stopping, search
RULES = DiagnosisRules[LearnerEvidence](topic.RULES for topic in TOPICS)


def explain(student: Student, case: object, fault: Fault) -> Fault:
    if not isinstance(case, Training):
        return fault
    evidence = LearnerEvidence(student, case, fault)
    return RULES.explain(evidence, fault, evidence.figures())
