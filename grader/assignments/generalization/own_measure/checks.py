"""The checks of a student's own split measure, and of the learner that uses it."""

from itertools import product

from ....engine.checks import Check, Exercise
from . import nodes, scores
from .cases import count_cases, rule_cases
from .growth import judge_rules
from .learning import judge_learns
from .nodes import judge_nodes
from .repairs import REPAIRS
from .scores import judge_counts, judge_differs, judge_perfect

OWN_MEASURE = Exercise(
    "own_measure",
    "Design a split measure",
    25,
    "own_measure.py",
    (scores.FUNCTION, nodes.FUNCTION),
    (
        Check(
            "differs", "It is not information gain", judge_differs, lambda _: ["information gain"], 2, True
        ),
        Check("ratio", "It is not gain ratio", judge_differs, lambda _: ["gain ratio"], 1, central=True),
        Check(
            "counts",
            "A score depends on neither order nor chance",
            judge_counts,
            count_cases,
            1,
            essential=True,
        ),
        Check(
            "perfect", "A perfect split beats a useless one", judge_perfect, lambda _: [(2, 2), (4, 10)], 4
        ),
        Check(
            "nodes",
            "Every node splits by your measure",
            judge_nodes,
            lambda _: product(range(4), (0, 1)),
            9,
            essential=True,
        ),
        Check("learns", "Its trees learn", judge_learns, weight=4),
        Check("rules", "fit_own keeps the other rules of fit", judge_rules, rule_cases, 4),
    ),
    uses=("predict", "fit"),
    repairs=REPAIRS,
)
