"""`boosttree`: AdaBoost, and SAMME for extra credit."""

from collections.abc import Iterator
from dataclasses import replace

from numpy.random import Generator

from ....engine.checks import Check, Exercise, special
from ....engine.results import Fault
from ....engine.student import Student
from ....trees import generate
from ....trees.tree import Node, Tree
from ..evaluators.cases import PredictCase, crowd, vote
from ..harnessed import ARGUMENTS
from ..harnessed import judge as judge_votes
from ..slips import overwritten
from . import repairs
from .cases import (
    FUNCTION,
    Boost,
    alpha_cases,
    data_cases,
    default_cases,
    first_cases,
    hopeless_cases,
    label_cases,
    on_line,
    perfect_cases,
    reweighting_cases,
    round_cases,
    samme_cases,
    samme_edge_cases,
    train,
)
from .causes import alphas_vary, judge, judge_alphas, judge_first, judge_idea, judge_weights
from .diagnoses.multiclass_vote import ALPHAS, VOTE, explain_vote
from .diagnoses.rules import explain

THREE_LABELS = on_line([1] * 6 + [2] * 6 + [3], 3, 1)


def judge_memory(student: Student, case: Boost | None) -> Iterator[Fault]:
    if case:
        return judge(student, case)
    sample = student.fit(on_line([-1, 1, -1])).sample
    return overwritten(student, FUNCTION, sample.X, sample.y, 1, 1)


BOOSTTREE = Exercise(
    "boosttree",
    "Boost trees with AdaBoost",
    10,
    "boosttree.py",
    (FUNCTION,),
    (
        Check(
            "first",
            "It returns a model whose first tree is an id3tree on equal weights",
            judge_first,
            first_cases,
            essential=True,
        ),
        Check("boosts", "Later rounds learn from earlier mistakes", judge_idea, weight=0, central=True),
        Check(
            "reweighting",
            "Each tree is grown on the weights of its round",
            judge_weights,
            reweighting_cases,
            2.5,
        ),
        Check("alphas", "Each alpha follows from its tree's error", judge_alphas, alpha_cases, 2),
        Check("rounds", "There are nt rounds, unless a rule ends them", judge, round_cases, 1),
        Check("labels", "The labels may be any two integers", special(judge), label_cases, 1),
        Check(
            "perfect", "A tree with no error is kept, with a finite alpha", special(judge), perfect_cases, 1
        ),
        Check("hopeless", "A tree with an error of 1/2 gets no say", special(judge), hopeless_cases, 0.5),
        Check("defaults", "By default there are 100 rounds of depth 3", special(judge), default_cases, 0.5),
        Check("arguments", ARGUMENTS, judge_memory, lambda rng: [*data_cases(rng), None], 0.5),
    ),
    uses=("id3tree", "evaltree", VOTE),
    explain=explain,
    repairs=repairs.OF_ADABOOST,
)


def judge_samme(student: Student, case: Boost) -> Iterator[Fault]:
    for fault in case.faults(model := train(student, case)):
        if fault.rule in ("rounds", "perfect"):
            is_later = bool(model) and fault.code == "stopped-early"
            yield replace(fault, rule="stopping", unless=("samme",) if is_later else ())
        else:
            yield replace(fault, rule="samme", unless=("stopping",) if "rounds" in fault.unless else ())


def judge_label_term(student: Student, _: None) -> Iterator[Fault]:
    """AdaBoost for two labels has no use for an error above 1/2, and goes wrong in round 2 on three."""
    five = on_line([1, 2, 3, 4, 5], 3, 1)
    model = train(student, five)
    if model and model[0][0] > 0 and alphas_vary(model) and not any(judge_first(student, five)):
        return
    model = train(student, THREE_LABELS)
    if len(model) < 2 or any(fault.rule != "rounds" for fault in THREE_LABELS.faults(model)):
        yield Fault("Its rounds take no account of how many labels there are.", code="no-label-term")


def samme_votes(rng: Generator) -> Iterator[PredictCase]:
    leaves = [Tree(Node(label)).write() for label in (1, 2, 7)]
    for alphas in ALPHAS:
        yield vote(leaves, generate.line(2), alphas)
    for choices in generate.LABEL_SETS[-4:]:
        X = generate.points(rng, 10, 2)
        yield vote(crowd(rng, X, choices, 7), X, (rng.integers(1, 20, 7) / 8).tolist())


def explain_samme(student: Student, case: Boost | PredictCase | None, fault: Fault) -> Fault:
    if isinstance(case, PredictCase):
        return explain_vote(student, case, fault)
    return explain(student, case or THREE_LABELS, fault)


MULTICLASS = Exercise(
    "multiclass",
    "Boost three or more labels with SAMME",
    5,
    "boosttree.py",
    (FUNCTION, VOTE),
    (
        # Without this one, AdaBoost for two labels would earn part of the extra credit.
        Check(
            "many", "The number of labels counts", judge_label_term, weight=0, essential=True, central=True
        ),
        Check("samme", "Each round follows SAMME", judge_samme, samme_cases, 2.5),
        Check(
            "stopping",
            "It stops only at no error, or at that of guessing",
            judge_samme,
            samme_edge_cases,
            1.5,
        ),
        Check("votes", "evalboost takes any number of labels", judge_votes, samme_votes),
    ),
    uses=("id3tree", "evaltree"),
    explain=explain_samme,
    extra_credit=True,
    repairs=repairs.of_pairs("samme"),
)
