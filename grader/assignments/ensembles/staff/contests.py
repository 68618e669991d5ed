"""What the leaderboard ranks."""

from statistics import fmean

from numpy.random import Generator

from .... import datasets
from ....engine.checks import Contest, Wrong
from ....engine.results import Fault
from ....engine.student import Student
from ....trees.votes import winners
from ..boosting.cases import FUNCTION, boost, train

ROUNDS, DEPTH = 20, 2


def boosted_error(student: Student, rng: Generator) -> float:
    """The returned trees' error, in percent, on a third of the data that the worker never sees."""
    X, y = datasets.load("heart")
    held_out = rng.permutation(len(y)) < len(y) // 3
    model = train(student, boost(X[~held_out], y[~held_out], ROUNDS, DEPTH))
    if not 0 < len(model) <= ROUNDS:
        raise Wrong(Fault("It must return from 1 to {nt} trees.", code="tree-count", params={"nt": ROUNDS}))
    votes = winners([tree for _, tree in model], [alpha for alpha, _ in model], X[held_out])
    return round(
        100 * fmean(tied != [label] for tied, label in zip(votes, y[held_out].tolist(), strict=True)), 2
    )


CONTESTS = (Contest("Held-out error of boosttree (%)", (FUNCTION, "id3tree", "evaltree"), boosted_error),)
