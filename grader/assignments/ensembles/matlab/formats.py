"""Learns how a student's trainer lays out its models, so that their evaluator gets just such models."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from typing import Any

import numpy as np

from ....engine.checks import Referred, Wrong
from ....engine.limits import Stopped
from ....engine.results import Fault
from ....octave.values import is_matrix
from ....trees.generate import split
from ....trees.tree import Tree
from ....trees.values import Array
from . import layouts, models
from .layouts import Layout
from .matrices import due_alphas, to_matlab
from .models import MatlabModel

Call = Callable[..., Any]  # With MATLAB's values: the function's name, then its arguments.

# No stump fits the first, so boosting goes on; a tree on the second leaves part of a heap empty.
TANGLE, ZIGZAG, EASY = (1, 1, 2, 2, 1, 1, 1), (1, 2, 1, 2, 1, 2, 1), (1, 1, 2, 2)
ROUNDS = 4
# Five stumps vote on these points in every possible way, so a reading that misses one of them shows.
VOTES = np.array(list(product((1.0, 2.0), repeat=5))).T
VOTERS = [to_matlab(Tree(split(1, 1.5, 1, 2, feature)).write()) for feature in range(len(VOTES))]
SAYS = [0.625, 1, 1.25, 1.5, 0.75]  # No vote ties.
FIELD_ERROR = re.compile(r"indexed with \.|'\.' undefined")


@dataclass(frozen=True)
class Pair:
    trainer: str
    evaluator: str
    usual: list[Layout]
    has_alphas: bool


PAIRS = {
    "forest": Pair("forest", "evalforest", layouts.FORESTS, False),
    "boost": Pair("boosttree", "evalboost", layouts.BOOSTS, True),
}


class Trainer:
    """A student's trainer. Its faults must cost the evaluator nothing, so a failure here just tells less."""

    def __init__(self, pair: Pair, call: Call) -> None:
        self.pair, self.call = pair, call
        self.trained: dict[tuple[tuple[float, ...], int, int], MatlabModel | None] = {}

    def train(self, labels: tuple[float, ...], nt: int, levels: int = 2) -> MatlabModel | None:
        key = labels, nt, levels
        if key not in self.trained:
            self.trained[key], X, y = None, np.arange(len(labels) * 1.0)[:, None], np.array(labels, float)
            with suppress(Wrong, Stopped):
                value: Any = None
                with suppress(Referred):  # It needs what Octave lacks.
                    value = self.call(self.pair.trainer, X.T, y[None], nt, levels)
                if not (is_matrix(value) and np.array_equal(value, X.T)):
                    model = models.read(value, self.pair.has_alphas, partial(due_alphas, X, y), nt)
                    self.trained[key] = model if model and model.trees else None
        return self.trained[key]

    @property
    def sample(self) -> MatlabModel | None:
        """A model of several trees, which shows along what a model grows."""
        model = self.train(TANGLE, ROUNDS)
        return model if model and len(model.trees) > 1 else None

    @cached_property
    def filler(self) -> float | None:
        """What it pads trees with, if it makes them all as wide."""
        model = self.train(ZIGZAG, ROUNDS, 3)
        trees = [T for T in model.trees.values() if is_matrix(T)] if model else []
        spare = [T[0, -1] for T in trees if T.shape[1] not in T[3:5] and T.shape[1] > 1]
        return spare[0] if spare and len({T.shape for T in trees}) == 1 else None

    def finish(self, layout: Layout, trees: list[Array], alphas: list[float]) -> Any:
        """Adds the habits that an evaluator may rely on, or must allow for."""
        assert self.sample
        own = [*self.sample.alphas.values()]
        for total in (sum, max) if own and any(alphas) else ():
            if np.isclose(total(own), 1):
                alphas = [alpha / total(alphas) for alpha in alphas]
        if self.filler is not None:
            trees = models.padded(trees, self.filler)
        if len(trees) == 1 and self.pair.has_alphas and not self.sample.extras:
            early = self.train(EASY, ROUNDS)  # It may have left room for more rounds.
            if early and len(early.trees) == len(early.alphas) == 1 and not any(early.extras.values()):
                return early.holding(trees, alphas)
        return layout(trees, alphas)


@dataclass(frozen=True)
class Copy:
    """A layout of the student's own: their trainer makes a model of the size, and we change its contents."""

    trainers: list[Trainer]
    spoilt: bool = False

    def __call__(self, trees: list[Array], alphas: list[float]) -> Any:
        # Its count may be one off.
        for more, labels, trainer in product((0, 1, -1), _label_sets(trees), self.trainers):
            data = *(labels[label - 1] for label in TANGLE), *labels[2:]
            model = trainer.train(data, len(trees) + more)
            if model and len(model.trees) == len(trees) and not model.has_objects:
                return model.holding(trees, alphas, self.spoilt)
        raise _own_format(self.trainers[0].pair)


def _label_sets(trees: list[Array]) -> Iterator[tuple[float, ...]]:
    """A model may record its labels, so they should be those of the trees, if the trainer takes them."""
    seen = sorted({label for T in trees for label in T[0].tolist() if label in range(1, 10)})
    yield tuple(range(1, int(max([2, *seen])) + 1))
    if len(seen) > 1:
        yield tuple(seen)
    yield 1, 2


def choose(pair: Pair, trainers: list[Trainer], call: Call) -> Layout:
    """The first trainer that works decides. Where that leaves a doubt: what the evaluator reads best."""
    try:
        trainer = next((each for each in trainers if each.sample), None)
    except Referred:
        raise _own_format(pair) from None
    trainers = trainers[trainers.index(trainer) :] if trainer else []
    if trainer is None or (sample := trainer.sample) is None:
        return best_read(pair, pair.usual, call)
    contents = [*sample.trees.values()], [*sample.alphas.values()]
    is_whole = bool(sample.alphas) == pair.has_alphas
    usual = pair.usual if is_whole else layouts.FORESTS
    alike = [each for each in usual if layouts.outline(each(*contents)) == layouts.outline(sample.value)]
    own: list[Layout] = [partial(trainer.finish, each) for each in alike or [Copy(trainers)]]
    if not alike and sample.extras and _hits(pair, _votes(pair, own[0], call)) < VOTES.shape[1]:
        spoilt = partial(trainer.finish, Copy(trainers, spoilt=True))
        if not np.array_equal(_votes(pair, own[0], call), _votes(pair, spoilt, call)):
            raise _own_format(pair)  # It reads more than trees and alphas, which we may have got wrong.
    choices = own if is_whole else own + pair.usual  # An evaluator may want the alphas that were left out.
    return choices[0] if len(choices) == 1 else best_read(pair, choices, call)


def best_read(pair: Pair, choices: list[Layout], call: Call) -> Layout:
    hits: dict[Layout, int] = {}
    for layout in choices:
        hits[layout] = _hits(pair, votes := _votes(pair, layout, call))
        if hits[layout] == VOTES.shape[1]:
            break
        if isinstance(votes, str) and FIELD_ERROR.search(votes) and choices is pair.usual:
            hits[layout] = -1
    if max(hits.values()) <= 0 and min(hits.values()) < 0:
        raise Referred(Fault("It reads a struct, and no model shows its fields.", code="reads-a-struct"))
    return max(hits, key=hits.__getitem__)


def _votes(pair: Pair, layout: Layout, call: Call) -> Any:
    """The evaluator's predictions, or its error."""
    try:
        return call(pair.evaluator, layout(VOTERS, SAYS), VOTES)
    except Wrong as wrong:
        return str(wrong.fault.params.get("detail"))


def _hits(pair: Pair, votes: Any) -> int:
    expected = np.average(VOTES, 0, SAYS if pair.has_alphas else None).round()
    return int(sum(votes.ravel() == expected)) if is_matrix(votes) and votes.size == expected.size else 0


def _own_format(pair: Pair) -> Referred:
    message = "It reads the format that your {functions:and} returns, which cannot be checked."
    return Referred(Fault(message, code="reads-own-format", params={"functions": [pair.trainer]}))
