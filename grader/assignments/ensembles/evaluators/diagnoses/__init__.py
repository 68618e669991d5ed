"""Why a prediction is wrong: a misconception must account for the result, on the case and on probes."""

from .....engine.feedback.rules import DiagnosisRules
from .....engine.results import Fault
from .....engine.student import Student
from ..cases import PredictCase
from . import counting, result, walking
from .evidence import EvaluatorEvidence

# In the order in which they are tried.
TOPICS = result, walking, counting
RULES = DiagnosisRules[EvaluatorEvidence](topic.RULES for topic in TOPICS)


def explain(student: Student, case: object, fault: Fault) -> Fault:
    if not isinstance(case, PredictCase):
        return fault
    evidence = EvaluatorEvidence(student, case)
    return RULES.explain(evidence, fault, evidence.figures())
