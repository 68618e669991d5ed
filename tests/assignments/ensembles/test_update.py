import numpy as np
import pytest

from treegrade.assignments.ensembles.staff import proof
from treegrade.assignments.ensembles.update import cases as update
from treegrade.assignments.ensembles.update import diagnoses, symbols

PROBES = diagnoses.PROBE, diagnoses.MIRROR
BASE = """
import math
import numpy as np

def update(i, n, mean_left, mean_right, s, r, y_next):
    a, b = i + 1, n - i - 1
    left = (i * mean_left + y_next) / a
    right = ((n - i) * mean_right - y_next) / b
    s2 = s + y_next**2
    r2 = r - y_next**2
    loss_left = s2 / a - left**2
    loss_right = r2 / b - right**2
    return left, right, s2, r2, loss_left, loss_right
"""
RESULTS = "left, right, s2, r2, loss_left, loss_right"
LEFT_MEAN = "(i * mean_left + y_next) / a"
LEFT_LOSS = "s2 / a - left**2"
WELFORD = "(s - i * mean_left**2 + (y_next - mean_left) * (y_next - left)) / a"


@pytest.fixture
def graded(grade):
    def edited(edits):
        code = BASE
        for old, new in edits.items():
            assert code.count(old) == 1
            code = code.replace(old, new)
        return grade({"cart.py": code}, only=["cart_update"])["cart_update"]

    return edited


@pytest.mark.parametrize(
    ("edits", "note"),
    [
        ({}, proof.PROVED),
        ({LEFT_MEAN: "mean_left + 1.0 / a * (y_next - mean_left)", LEFT_LOSS: WELFORD}, proof.PROVED),
        ({RESULTS: f"np.array([{RESULTS}])", "s + y_next**2": "s + np.square(y_next)"}, proof.PROVED),
        ({LEFT_LOSS: f"abs({LEFT_LOSS})"}, proof.NOT_PROVED),
        ({LEFT_MEAN: "(i * mean_left + y_next) / (a + 1e-12)"}, proof.NOT_PROVED),
        ({LEFT_LOSS: f"max({LEFT_LOSS}, 0)"}, proof.NOT_TRACED),
        ({"r - y_next**2": "r - math.pow(y_next, 2)"}, proof.NOT_TRACED),
        ({"r2 / b - right**2": "0 if b == 1 else r2 / b - right**2"}, proof.NOT_TRACED),
        ({"    s2 = ": "    if not isinstance(i, int): left = 0\n    s2 = "}, proof.NOT_PROVED),
    ],
)
def test_right_updates_earn_everything_proved_or_tested(graded, edits, note):
    result = graded(edits)
    assert result.score == 10
    assert note in result.notes


@pytest.mark.parametrize(
    ("edits", "score", "diagnosis"),
    [
        ({LEFT_MEAN: "(i * mean_left + y_next) / i"}, 8.5, "wrong-count"),
        ({LEFT_MEAN: "mean_left"}, 8.5, "not-updated"),
        ({LEFT_MEAN: "mean_left", LEFT_LOSS: WELFORD}, 8.5, "not-updated"),
        ({"n - i - 1": "n - i"}, 8.5, "wrong-count"),
        ({"mean_right - y_next": "mean_right + y_next"}, 8.5, "moved-wrong-way"),
        ({"s + y_next**2": "s + y_next"}, 9, "label-not-squared"),
        ({"r - y_next**2": "r + y_next**2"}, 9, "moved-wrong-way"),
        ({LEFT_LOSS: "s2 - a * left**2"}, 8, "sum-not-mean"),
        ({LEFT_LOSS: "s2 / a - mean_left**2"}, 8, "stale-mean"),
        ({LEFT_LOSS: f"0 if i == 1 else {LEFT_LOSS}"}, 8, None),
        ({LEFT_MEAN: f"abs({LEFT_MEAN})"}, 8.5, None),
        ({"r2 / b - right**2": "1 if b == 1 else r2 / b - right**2"}, 8, None),
        ({LEFT_LOSS: f"round({LEFT_LOSS}, 3)"}, 8, None),
        ({LEFT_LOSS: f"{LEFT_LOSS} + 0 / (b - 1)"}, 9, None),  # A crash, at the last i only.
        ({LEFT_MEAN: "mean_left", "r - y_next**2": "r - y_next**2 + (n == 300)* r"}, 7.5, "not-updated"),
        ({RESULTS: "left, right, r2, s2, loss_left, loss_right"}, 9, "results-out-of-order"),
        ({RESULTS: "left, right, s2, r2"}, 5, "results-missing"),
    ],
)
def test_one_mistake_costs_once(graded, edits, score, diagnosis):
    result = graded(edits)
    assert result.score == score
    assert diagnosis is None or result.diagnoses == [diagnosis]


@pytest.mark.parametrize(
    "returned",
    [
        "0, 0, 0, 0, 0, 0",
        "1, 1, 0, 0, -1, -1",
        "mean_left, mean_right, s, r, 0, 0",
        "mean_left, mean_right, s, r, s / a - mean_left**2, r / b - mean_right**2",
        "(math.nan,) * 6",
        "None",
    ],
)
def test_constants_and_arguments_earn_nothing(graded, returned):
    assert graded({RESULTS: returned}).score == 0


def test_the_proof_finds_what_the_numeric_cases_miss(graded):
    sizes = {len(move.labels) for move in update.moves(np.random.default_rng(0))}
    zero_at_those_sizes = " * ".join(f"(n - {size})" for size in sizes)
    result = graded({"s + y_next**2": f"s + y_next**2 + {zero_at_those_sizes}"})
    assert result.score == 9
    assert result.faults[0].rule == "s"
    assert proof.NOT_PROVED in result.notes


def test_moves_keep_to_the_contract():
    for move in update.moves(np.random.default_rng(1)):
        assert 1 <= move.i <= len(move.labels) - 2
        assert all(abs(label) <= 1000 and (8 * label).is_integer() for label in move.labels)


def test_no_known_mistake_is_right_on_both_probes():
    for name in update.RESULTS:
        slips = [[value - move.truth[name] for value, _ in diagnoses.slips(move, name)] for move in PROBES]
        labels = [diagnosis for _, diagnosis in diagnoses.slips(PROBES[0], name)]
        for label, offsets in zip(labels, np.transpose(slips), strict=True):
            assert label is diagnoses.ROUNDED or np.abs(offsets).max() > 0.01


def test_smaller_moves_keep_to_the_contract():
    for move in update.moves(np.random.default_rng(1)):
        for batch in update.MoveSet([move]).smaller():
            (smaller,) = batch.moves
            assert 1 <= smaller.i <= len(smaller.labels) - 2 < len(move.labels) - 2


def test_a_mean_of_zero_does_not_hide_a_wrong_count():
    _, right = update.Move((1.0, 2.0, 3.0, -3.0), 1).sides
    assert proof.loss_follows(right, {"mean_right": 0, "r": 18, "loss_right": 18 / 3})
    assert not proof.loss_follows(right, {"mean_right": 0, "r": 18, "loss_right": 5})


def test_a_hidden_branch_is_not_traced():
    def hides(x):
        try:
            return [-x if x < 0 else x]
        except BaseException:
            return [x]

    assert symbols.trace(lambda x: [2 * x], "x") == [["*", "x", 2]]
    assert symbols.trace(hides, "x") is None


def test_a_trace_is_capped():
    def doubles(x):
        for _ in range(100):
            x = x + x
        return [x]

    assert symbols.trace(doubles, "x") is None
