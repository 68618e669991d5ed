"""The keys to the written questions, and the misconceptions behind common wrong answers."""

from collections.abc import Iterator
from typing import Any

from ....algebra.printing import printed
from ....engine.checks import Judge, Wrong
from ....engine.limits import Stopped
from ....engine.results import Diagnosis, Fault, Note
from ....engine.student import Student
from ..written.checks import QUESTIONS, WrittenAnswer, WrittenQuestion, answer_to, exercises
from .formula_symbols import CUT, DISTRIBUTION, LEAF, SPLIT
from .marking import PRELOAD, Formula, GrowthRate, NumberKey, Word, WrittenKey

NATURAL_LOG = Diagnosis(
    "natural-logarithm", "That is what the natural logarithm gives. Which base gives bits?"
)
LOG_TEN = Diagnosis("base-10-logarithm", "That is what a calculator's log key gives. Which base gives bits?")
NEGATIVE_KL = Diagnosis("sign-reversed", "A divergence is never negative. Check the minus sign in entropy.")
ENTROPY_SIGN = Diagnosis("entropy-sign", "The sum of p_k * log2(p_k) is not H itself: mind its sign.")
ONLY_ENTROPY = Diagnosis("uniform-term-missing", "Split log2(p_k / q_k) in two. What does the q_k part add?")
NEGATIVE_GAIN = Diagnosis("sign-reversed", "A gain is entropy removed, so a useful split makes it positive.")
UNWEIGHTED = Diagnosis(
    "children-unweighted", "Should a child with one point count as much as one with a thousand?"
)
COUNTS = Diagnosis("counts-not-shares", "The children's weights should add up to 1.")
SWAPPED = Diagnosis("weights-swapped", "Each child's entropy has the other child's weight.")
NO_PARENT = Diagnosis("entropy-not-gain", "That is the entropy left after the split. How much was removed?")
ONE_FEATURE = Diagnosis("forgot-the-features", "That is the cost for one feature. How many must be tried?")
NO_SORT = Diagnosis("forgot-the-sort", "The points come in no order. What must happen before a sweep?")
NEEDLESS_SORT = Diagnosis("needless-sort", "That pays for a sort. Does this case need one?")
RESCORED = Diagnosis("rescores-each-cut", "That pays for a pass over the points at every cut. Is one needed?")
ONE_PASS = Diagnosis("one-pass-only", "Count the cuts on a feature, and then the work of scoring just one.")
ONE_LEVEL = Diagnosis(
    "one-log-missing", "Work out what one level of the tree costs, sorting included. Then count the levels."
)
WHOLE_NODES = Diagnosis("every-node-full-size", "Nodes shrink with depth. How many points does a level hold?")
CHAIN_RULE = Diagnosis("sign-reversed", "By the chain rule, what is the derivative of y - p in p?")
POWER_RULE = Diagnosis("factor-missing", "A constant factor is missing. What is the derivative of a square?")
NOT_AVERAGED = Diagnosis("sum-not-mean", "That is a total over the labels, where an average is needed.")
WRONG_COUNT = Diagnosis("wrong-count", "How many labels are on this side of the cut?")
OTHER_SIDE = Diagnosis("sides-swapped", "That is the value for the other side of the cut.")
SAMPLE_VARIANCE = Diagnosis("sample-variance", "The loss is a plain mean, not an unbiased estimate.")
UNSQUARED = Diagnosis(
    "deviations-cancel", "Deviations from a mean add up to 0. Is each one squared inside the sum?"
)


def _mean(side: str, other: str) -> Formula:
    total = f"sum_{side}(y)"
    mistakes = {total: NOT_AVERAGED, f"sum_{other}(y) / n_{other}": OTHER_SIDE}
    mistakes |= {f"{total} / ({count})": WRONG_COUNT for count in ("n", f"n_{other}", f"n_{side} + 1")}
    return Formula(f"{total} / n_{side}", mistakes, setting=CUT)


def _loss(side: str, other: str) -> Formula:
    total = f"sum_{side}((y - mean_{side})^2)"
    mistakes = {
        total: NOT_AVERAGED,
        f"sum_{other}((y - mean_{other})^2) / n_{other}": OTHER_SIDE,
        f"{total} / (n_{side} - 1)": SAMPLE_VARIANCE,
        "0": UNSQUARED,
    }
    mistakes |= {f"{total} / ({count})": WRONG_COUNT for count in ("n", f"n_{other}", f"n_{side} + 1")}
    return Formula(f"{total} / n_{side}", mistakes, setting=CUT)


CHILDREN = "(n_left H_left + n_right H_right)"
EXAMPLE_ENTROPY = "(3/4 log2(4/3) + 1/4 log2(8))"  # Of p = (3/4, 1/8, 1/8, 0).
EXAMPLE_CHILD = "(log2(3) - 2/3)"  # The entropy of 2 red and 4 blue points.

KEYS: dict[str, WrittenKey] = {
    "kl_from_uniform": Formula(
        "log2(K) - H",
        {
            "ln(K) - H": NATURAL_LOG,
            "ln(K) - H ln(2)": NATURAL_LOG,
            "log10(K) - H": LOG_TEN,
            "H - log2(K)": NEGATIVE_KL,
            "log2(K) + H": ENTROPY_SIGN,
            "-H": ONLY_ENTROPY,
            "H": ONLY_ENTROPY,
        },
        setting=DISTRIBUTION,
    ),
    "kl_example": NumberKey(
        f"2 - {EXAMPLE_ENTROPY}",
        {
            f"(2 - {EXAMPLE_ENTROPY}) ln(2)": NATURAL_LOG,
            f"(2 - {EXAMPLE_ENTROPY}) log10(2)": LOG_TEN,
            f"ln(4) - {EXAMPLE_ENTROPY}": NATURAL_LOG,
            f"{EXAMPLE_ENTROPY} - 2": NEGATIVE_KL,
            f"2 + {EXAMPLE_ENTROPY}": ENTROPY_SIGN,
            f"-{EXAMPLE_ENTROPY}": ONLY_ENTROPY,
            EXAMPLE_ENTROPY: ONLY_ENTROPY,
        },
        follows="kl_from_uniform",
    ),
    "kl_entropy_goal": Word(
        "minimise",
        {"maximise": Diagnosis("goal-reversed", "Which p has the most entropy, and how far is it from q?")},
    ),
    "information_gain": Formula(
        f"H - {CHILDREN} / n",
        {
            f"{CHILDREN} / n - H": NEGATIVE_GAIN,
            "H - H_left - H_right": UNWEIGHTED,
            "H - (H_left + H_right) / 2": UNWEIGHTED,
            f"H - {CHILDREN}": COUNTS,
            f"n H - {CHILDREN}": COUNTS,
            "H - (n_right H_left + n_left H_right) / n": SWAPPED,
            f"{CHILDREN} / n": NO_PARENT,
            "H - (n_left H_left - n_right H_right) / n": Diagnosis(
                "brackets-missing", "One child's entropy adds to your gain. Are brackets missing?"
            ),
        },
        setting=SPLIT,
    ),
    "gain_example": NumberKey(
        f"1 - 3/4 {EXAMPLE_CHILD}",
        {
            f"(1 - 3/4 {EXAMPLE_CHILD}) ln(2)": NATURAL_LOG,
            f"(1 - 3/4 {EXAMPLE_CHILD}) log10(2)": LOG_TEN,
            f"3/4 {EXAMPLE_CHILD} - 1": NEGATIVE_GAIN,
            f"1 - {EXAMPLE_CHILD}": UNWEIGHTED,
            f"1 - {EXAMPLE_CHILD} / 2": UNWEIGHTED,
            f"1 - 6 {EXAMPLE_CHILD}": COUNTS,
            f"8 - 6 {EXAMPLE_CHILD}": COUNTS,
            f"1 - {EXAMPLE_CHILD} / 4": SWAPPED,
            f"3/4 {EXAMPLE_CHILD}": NO_PARENT,
        },
        follows="information_gain",
    ),
    "gain_fixed_term": Word(
        "H",
        dict.fromkeys(
            ("H_left", "H_right"),
            Diagnosis("child-entropy-varies", "Move the cut. Do the same points still reach that child?"),
        ),
    ),
    "cost_binary_features": GrowthRate("d n", {"n": ONE_FEATURE, "d n log n": NEEDLESS_SORT}),
    "cost_rescoring": GrowthRate(
        "d n^2", {"n^2": ONE_FEATURE, "d n": ONE_PASS, "d n log n": ONE_PASS}, follows="cost_binary_features"
    ),
    "cost_sweeping": GrowthRate(
        "d n log n",
        {"n log n": ONE_FEATURE, "d n": NO_SORT, "d n^2": RESCORED},
        follows="cost_binary_features",
    ),
    "loss_derivative": Formula(
        "2 (p - m)",
        {"2 (m - p)": CHAIN_RULE, "p - m": POWER_RULE, "2 n (p - m)": NOT_AVERAGED},
        setting=LEAF,
    ),
    "best_prediction": Formula("m", {"n m": NOT_AVERAGED}, setting=LEAF),
    "loss_second_derivative": Formula(
        "2", {"-2": CHAIN_RULE, "1": POWER_RULE, "2 n": NOT_AVERAGED}, follows="loss_derivative", setting=LEAF
    ),
    "stationary_point": Word(
        "minimum",
        dict.fromkeys(
            ("maximum", "neither"),
            Diagnosis("curvature-misread", "What happens to the loss as p moves far from every label?"),
        ),
    ),
    "mean_left": _mean("left", "right"),
    "mean_right": _mean("right", "left"),
    "loss_left": _loss("left", "right"),
    "loss_right": _loss("right", "left"),
    "cost_one_cut": GrowthRate(
        "n",
        {
            "1": Diagnosis("no-running-sums", "Nothing is carried over here. How many labels must be read?"),
            "n^2": Diagnosis("all-cuts-counted", "The question asks about a single cut."),
            "n log n": NEEDLESS_SORT,
        },
    ),
    "cost_sorted_feature": GrowthRate(
        "n",
        {
            "1": Diagnosis("one-cut-only", "That is the cost of one update. How many cuts are there?"),
            "n log n": NEEDLESS_SORT,
            "n^2": RESCORED,
        },
    ),
    "cost_all_features": GrowthRate(
        "d n log n",
        {"n log n": ONE_FEATURE, "d n": NO_SORT, "d n^2": RESCORED},
        follows="cost_sorted_feature",
    ),
    "cost_whole_tree": GrowthRate(
        "d n log^2 n",
        {"n log^2 n": ONE_FEATURE, "d n log n": ONE_LEVEL, "d n^2 log n": WHOLE_NODES},
        follows="cost_all_features",
    ),
    "cost_versus_entropy": Word(
        "same",
        dict.fromkeys(
            ("faster", "slower"),
            Diagnosis(
                "sweeps-compared", "List the steps of each search. What does moving one cut cost in each?"
            ),
        ),
    ),
}


def _marked(question: WrittenQuestion, student: Student) -> Fault | None:
    answer = answer_to(question, student)
    mark = KEYS[question.name].mark
    try:
        if fault := mark(question, answer, student):
            return fault
        for step in answer.working:
            if mark(question, WrittenAnswer(answer.typed, step), student):
                complaint = "has steps that disagree: {step} does not equal what it ends in."
                return question.fault("steps-disagree", complaint, answer.typed, step=printed(step))
        return None
    except Stopped:
        complaint = "is too large to work out within the limits. Write it more simply."
        return question.fault("answer-too-large", complaint, answer.typed)


def _already_charged(fault: Fault, earlier: str, student: Student) -> bool:
    """Whether an earlier answer has lost its points to the same misconception."""
    try:
        first = _marked(QUESTIONS[earlier], student)
    except Wrong:
        return False
    return first is not None and first.diagnosis is not None and first.diagnosis == fault.diagnosis


def _against_key(question: WrittenQuestion) -> Judge:
    def judge(student: Student, case: Any) -> Iterator[Fault | Note]:
        if fault := _marked(question, student):
            earlier = KEYS[question.name].follows
            if earlier and fault.diagnosis and _already_charged(fault, earlier, student):
                yield Note(
                    "{name} carries on the mistake in {earlier}, which is charged only there.",
                    code="mistake-carried-on",
                    params={"name": question.name, "earlier": earlier},
                )
            else:
                yield fault

    return judge


EXERCISES = exercises(_against_key, "must be right", PRELOAD)
