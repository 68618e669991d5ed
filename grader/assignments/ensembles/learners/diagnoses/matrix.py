"""The result as a whole, and how the tree is written into its matrix."""

from .....engine.feedback.rules import DiagnosisRules
from ... import misconceptions
from ...probing import caught, matrix_in, same
from .evidence import LearnerEvidence

RULES = DiagnosisRules[LearnerEvidence]()
rule = RULES.add


@rule(*misconceptions.RETURNS_X)
def returns_argument(e: LearnerEvidence) -> object:
    return same(e.value, e.case.sample.X) and same(e.plain.value, e.plain.case.sample.X)


@rule(*misconceptions.CONSTANT)
def constant_result(e: LearnerEvidence) -> object:
    return same(e.value, e.plain.value) and same(e.value, e.pair.value)


@rule(
    "state-kept-between-calls",
    "The same call gives a wider matrix each time. A global or a default argument still holds old nodes.",
)
def state_kept_between_calls(e: LearnerEvidence) -> object:
    if not e.nodes or not e.predictions == e.plain.predictions == e.pair.predictions:
        return False
    widths = [
        matrix_in(caught(e.student.call, e.case.function, *e.pair.case.args)).shape[1] for _ in range(3)
    ]
    return widths[0] < widths[1] < widths[2]


@rule(*misconceptions.MINUS_ONE)
def minus_one_for_no_link(e: LearnerEvidence) -> object:
    return e.rule == "links" and not e.node.depth and e.node.parent_entry == -1


@rule("integer-matrix", "Every entry has lost its fraction. What type of numbers does the matrix hold?")
def integer_matrix(e: LearnerEvidence) -> object:
    return e.rule not in (None, "links") and not (matrix_in(e.value) % 1).any() and e.pair.cut == 10


@rule("cut-rounded", "The cut is rounded, which moves it past a point. Store it as it is.")
def cut_rounded(e: LearnerEvidence) -> object:
    return e.rule == "splits" and any(
        e.node.cut == round(e.node.cut, digits)
        and e.probe([[0.1232], [0.1242]], [1, 9]).cut == round(0.1237, digits)
        for digits in range(3)
    )


@rule("parents-missing", "Row 5 names no parent. Each node records the column of its parent there.")
def parents_missing(e: LearnerEvidence) -> object:
    entries = (node.parent_entry for node in e.nodes + e.plain.nodes)
    return e.rule == "links" and e.node.depth and not any(entry > 0 for entry in entries)


@rule("parent-is-previous-column", "Row 5 names the column before, which is not always the parent.")
def parent_is_previous_column(e: LearnerEvidence) -> object:
    nodes = e.nodes[1:] + e.plain.nodes[1:]
    return e.rule == "links" and e.node.depth and all(node.parent_entry == node.column - 1 for node in nodes)
