"""Searches for the rules that explain all of a learner's predictions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import permutations, product
from typing import Any

import numpy as np

from ...engine.checks import Wrong
from ...engine.limits import Stopped
from ...engine.student import Student
from ...homework.case import Case, case_for
from ...homework.drawing import Drawing, those
from ...homework.judge.allowed import Predictions
from ...homework.judge.growing import Quirks
from ...homework.learner import Learner, Observation
from ...homework.mistakes import allowed_with, mistakes_of
from ...homework.subject import Mistake
from ...trees.rules import CLASSIFICATION, READINGS, REGRESSION, TASKS, Rules, usual_leaf
from ...trees.values import Array

Guess = Mapping[str, Any]  # Changes to some rules.
CASES, SAMPLE = 40, 20
PARTING_TRIES = 600  # Random cases, of which few tell Gini from entropy.
MAX_STOPS = 4
SIZES = {"min_split": "small_nodes", "min_leaf": "small_leaves"}
THIRD = {(0, 1): 2, ("no", "yes"): "maybe"}  # The label to try beside two.


@dataclass
class Unexplained(Exception):
    rules: Rules  # The nearest.
    cases: list[Case]  # Some of which they do not explain.
    setting: str | None = None  # The only one that they fail on, if so.
    is_named: bool = False  # Whether a known mistake explains them all.


@dataclass(frozen=True)
class Concession:
    """Inputs or a rule that adoption gives up, as the learner does not keep to the stricter rules."""

    topic: str
    stricter: Rules
    cases: list[Case]


class Inference:
    def __init__(self, student: Callable[[], Student], learner: Learner, numbers: Sequence[float]) -> None:
        """`numbers` are those in the code, any of which may be a fixed limit."""
        self.student, self.learner, self.numbers = student, learner, numbers
        self.settings, self.rng = learner.settings, np.random.default_rng(0)
        self.seen, self.stops = cache(self._seen), 0
        self.concessions: list[Concession] = []

    def rules(self, is_random: bool = False, has_two_classes: bool = False) -> Rules:
        """Raises Unexplained."""
        nearest = None
        for start in self._starts():
            pools = {family: self._cases(family) for family in _families(start)}
            for family, cases in pools.items():
                if alive := self._fitting(family, cases):
                    return self._refined(family, alive, has_two_classes)
            failure = self._nearest(pools)
            # Looser rules would only hide a mistake that has a name.
            for family in () if failure.is_named else _looser_families(start, is_random):
                cases = [case for _ in range(3) for case in self._cases(family)]
                if alive := self._fitting(family, cases):
                    topic = "threshold" if family.repeats else "repeats"
                    conceded = Concession(topic, failure.rules, failure.cases)
                    self.concessions += [conceded] * bool(family.criterion)
                    return self._refined(family, alive, has_two_classes)
                if family.threshold is None:
                    failure = self._only_crashes(family, cases) or failure
            nearest = failure if failure.is_named else nearest or failure
            if failure.is_named:
                break
        assert nearest
        raise nearest

    def _fitting(self, family: Rules, cases: list[Case]) -> list[Guess]:
        """With no fixed limit if that will do. Most only stop a tree early, which is quick to rule out."""
        plain: Guess = {} if "min_split" in self.settings else {"small_nodes": "below"}
        guesses = [{**guess, **plain} for guess in self._guesses(family)]
        if (alive := self._survivors(guesses, cases)) or not family.criterion:
            return alive
        cut_short = self._survivors(guesses, cases, Quirks(stops_anywhere=True))
        for limits in self._fixed_limits():
            options = guesses if "min_leaf" in limits else cut_short
            if alive := self._survivors([{**guess, **limits} for guess in options], cases):
                return alive
        return []

    def criterion(self, rules: Rules) -> str | None:
        """The one with which these rules explain it, if there is just one."""
        guesses = [{"criterion": each, "leaf": None} for each in _criteria(rules)]
        alive = self._parted(rules, self._survivors(guesses, self._cases(rules)))
        return alive[0]["criterion"] if len(alive) == 1 else None

    def _starts(self) -> Iterator[Rules]:
        """The task and the kind of features, as far as a few predictions show them."""
        start = replace(self.learner.rules, conflicts=False, small_nodes="up to")
        line = np.array([0, 0.5, 1.5, 2, 2.5, 3.5, 6.5, 7.5, 8, 8.5, 9.5, 10])
        if not (got := self._on_line(start, line, line > 5, [1.0, 1.5, 8.5, 9.0])):
            start = replace(start, small_nodes="below")  # It may refuse a limit of 1.
            got = self._on_line(start, line, line > 5, [1.0, 1.5, 8.5, 9.0])
        if not (got and got[0] == got[1] != got[2] == got[3]):
            line = np.tile([0, 1, 2], 8)
            tries = (self._on_line(start, line, line == value, [0, 1, 2]) for value in range(3))
            is_categorical = all(got and got[at] != got[at - 1] for at, got in enumerate(tries))
            start = replace(start, features="categorical" if is_categorical else "binary")
        regression = replace(start, task=REGRESSION, criterion="squared error", labels=(0, 1))
        if not self._averages(regression):
            yield start
        if not isinstance(start.labels[0], str):
            yield regression

    def _on_line(self, rules: Rules, line: Array, y: Array, asked: list[float]) -> list[Any]:
        """Its predictions when trained on one feature twice over, or none if it fails."""
        X, is_categorical = np.column_stack([line, line]), line.dtype.kind == "i"
        case = case_for(rules, self.settings, X, y.astype(int), (is_categorical,) * 2)
        try:
            model = self.learner.trained(student := self.student(), case)
            return self.learner.predicted(student, model, np.array([asked, asked], X.dtype).T)
        except Wrong, Stopped:
            return []

    def _averages(self, rules: Rules) -> bool:
        """Whether it ever predicts a number between its labels."""
        drawing = Drawing(rules, self.settings, self.rng)
        for draw in (drawing.impure, drawing.conflicting) * 3:
            case = draw()
            case = replace(case, y=(10 * case.y).round() + 100)
            if seen := self.seen(case):
                got = seen.predictions.values
                if ((got > case.y.min()) & (got < case.y.max()) & ~np.isin(got, case.y)).any():
                    return True
        return False

    def _guesses(self, family: Rules) -> list[dict[str, Any]]:
        criteria = _criteria(family) if family.criterion else [None]
        depths = READINGS["depth_from"] if "max_depth" in self.settings else (0,)
        leaves = (None, "mean", "median") if family.task == REGRESSION else (None,)
        return [
            {"criterion": criterion, "depth_from": depth, "leaf": leaf}
            for criterion, depth, leaf in product(criteria, depths, leaves)
            if leaf != usual_leaf(criterion)
        ]

    def _fixed_limits(self) -> Iterator[dict[str, Any]]:
        whole = sorted({int(each) + step for each in self.numbers if each % 1 == 0 for step in (-1, 0, 1)})
        options: dict[str, Sequence[float]] = {
            "max_depth": [each for each in whole if 0 < each < 17],
            "min_split": [each for each in whole if 2 < each < 13],
            "min_leaf": [each for each in whole if 1 < each < 6 and each in self.numbers],
            "min_gain": [each for each in self.numbers if 1e-3 < each < 0.5],
        }
        options = {name: values for name, values in options.items() if name not in self.settings}
        yield from ({name: value} for name, values in options.items() for value in values)
        for depth, size in product(options.get("max_depth", ()), options.get("min_split", ())):
            yield {"max_depth": depth, "min_split": size}

    def _cases(self, rules: Rules) -> list[Case]:
        drawing = Drawing(rules, self.settings, self.rng)
        cases = self._drawn(drawing.any_depth, CASES)
        if rules.features == "numeric" and rules.threshold == "best":  # Its depth shows a fixed limit.
            line = np.arange(18.0)
            cases.append(
                drawing.case(
                    np.column_stack([line, -line]), drawing.labels(np.arange(18) % 2), (False, False)
                )
            )
        return cases

    def _drawn(self, draw: Callable[[], Case], count: int) -> list[Case]:
        return list(those(draw, bool, count, 10 * count))

    def _seen(self, case: Case) -> Observation | None:
        if self.stops >= MAX_STOPS:
            return None
        try:
            return replace(self.learner, rules=case.course).observe(self.student(), case)
        except (Wrong, Stopped) as error:
            self.stops += isinstance(error, Stopped)
            return None

    def _explains(self, guess: Guess, case: Case, quirks: Quirks | None = None) -> bool:
        if not (seen := self.seen(case)):
            return False
        return case.under(replace(case.rules, **guess), quirks).explains(seen.predictions) is not False

    def _survivors(
        self, guesses: Sequence[Guess], cases: list[Case], quirks: Quirks | None = None
    ) -> list[Guess]:
        return [guess for guess in guesses if _holds(partial(self._explains, guess, quirks=quirks), cases)]

    def _misses(self, guess: Guess, cases: Sequence[Case]) -> list[Case]:
        return [case for case in cases if not self._explains(guess, case)]

    def _nearest(self, pools: Mapping[Rules, list[Case]]) -> Unexplained:
        """The rules that one known mistake makes fit, or else those that explain the most predictions."""

        def misses(family: Rules, guess: Guess) -> float:
            answered = [case for case in pools[family][:SAMPLE] if self.seen(case)]
            return len(self._misses(guess, answered)) / len(answered) if answered else 1

        scores = {
            family: [(misses(family, each), each) for each in self._guesses(family)] for family in pools
        }
        family = min(pools, key=lambda each: min(score for score, _ in scores[each]))
        ranked = [guess for _, guess in sorted(scores[family], key=lambda each: each[0])]
        best_by_criterion = {each["criterion"]: each for each in reversed(ranked)}.values()
        for rules in (replace(family, **guess) for guess in ranked if guess in best_by_criterion):
            own = {replace(case, course=rules): self.seen(case) for case in pools[family]}
            cases = list(own)

            def fits(mistake: Mistake, case: Case, own: Mapping[Case, Observation | None] = own) -> bool:
                return bool((seen := own[case]) and allowed_with(case, [mistake]).explains(seen.predictions))

            narrow = (each for each in mistakes_of(rules, self.settings) if not each.is_broad)
            if any(_holds(partial(fits, each), cases) for each in narrow):
                return Unexplained(rules, pools[family], is_named=True)
        return Unexplained(replace(family, **ranked[0]), pools[family])

    def _only_crashes(self, family: Rules, cases: list[Case]) -> Unexplained | None:
        """Rules that explain every prediction, if it sometimes gives none."""
        crashed = [case for case in cases[:CASES] if not self.seen(case)]
        answered = [case for case in cases[:CASES] if case not in crashed]
        if 0 < len(crashed) < len(answered) and (alive := self._survivors(self._guesses(family), answered)):
            return Unexplained(_with_all_criteria(family, alive), crashed)
        return None

    def _parted(self, rules: Rules, alive: list[Guess]) -> list[Guess]:
        """Asks for predictions only on cases where a tree of one guess breaks another."""
        drawing = Drawing(rules, self.settings, self.rng)
        for case in those(drawing.any_depth, bool, PARTING_TRIES, PARTING_TRIES):
            if len({each["criterion"] for each in alive}) < 2:
                break
            allowed = {each["criterion"]: case.under(replace(case.rules, **each)) for each in alive}
            trees = {
                name: Predictions.of_model(each.one().predictions(len(case.grid.probes)))
                for name, each in allowed.items()
            }
            if any(allowed[one].explains(trees[other]) is False for one, other in permutations(allowed, 2)):
                if not (left := [each for each in alive if self._explains(each, case)]):
                    raise Unexplained(replace(rules, **alive[0]), [case])
                alive = left
        return alive

    def _refined(self, family: Rules, alive: list[Guess], has_two_classes: bool) -> Rules:
        if family.task == CLASSIFICATION and not has_two_classes and family.labels in THIRD:
            wider = replace(family, labels=(*family.labels, THIRD[family.labels]))
            family, alive = self._widened("classes", family, wider, alive, self._cases(wider))
        wider = replace(family, conflicts=True)
        drawing = Drawing(wider, self.settings, self.rng)
        if family.repeats:
            family, alive = self._widened(
                "conflicts", family, wider, alive, self._drawn(drawing.conflicting, 12)
            )
        pure = [drawing.pure(each) for each in (0, 1, 0, 1)]
        family, alive = self._widened("pure", replace(family, pure=False), family, alive, pure)
        alive = self._parted(family, alive)
        rules = _with_all_criteria(family, alive)
        for setting in ("min_split", "min_leaf", "min_gain", "weights"):
            rules = self._with_setting(rules, setting) if setting in self.settings else rules
        drawing = Drawing(rules, self.settings, self.rng)
        if rules.criterion and rules.repeats and not drawing.has_centre:
            cases = [*(drawing.xor() for _ in range(6)), *self._cases(rules)[:15]]
            # On a small case, a leaf's tied labels also explain a tree that goes on. So that comes first.
            alive = self._survivors([{"zero_gain": each} for each in ("split", "stop")], cases)
            is_testable = rules.max_depth > 1 and rules.min_split <= 2 and rules.min_leaf == 1
            rules = replace(rules, **alive[0]) if alive and is_testable and not rules.min_gain else rules
        return rules

    def _widened(
        self, topic: str, narrow: Rules, wide: Rules, alive: list[Guess], cases: list[Case]
    ) -> tuple[Rules, list[Guess]]:
        """The wider range of cases if the learner keeps to the rules there, else the narrower."""
        stops, self.stops = self.stops, MAX_STOPS - 1
        left = self._survivors(alive, cases)
        self.stops = stops
        if not left:
            self.concessions.append(Concession(topic, replace(wide, **alive[0]), cases[:1]))
        return (wide, left) if left else (narrow, alive)

    def _with_setting(self, rules: Rules, setting: str) -> Rules:
        name = SIZES.get(setting, "")
        guesses = [{name: each} for each in READINGS[name]] if name else [{}]
        may_narrow = setting == "min_leaf" and rules.features == "numeric" and rules.repeats
        for variant in (rules, replace(rules, repeats=False))[: 1 + may_narrow]:
            drawing = Drawing(variant, self.settings, self.rng)
            draw = drawing.weighted if setting == "weights" else partial(_limited, drawing, setting)
            cases = self._drawn(draw, CASES)
            if alive := self._survivors(guesses, cases):
                settled: Guess = alive[0] if len(alive) == 1 else {name: None}
                return replace(variant, **settled)
            guess, misses = min(
                ((each, self._misses(each, cases)) for each in guesses), key=lambda each: len(each[1])
            )
            failure = Unexplained(replace(variant, **guess), misses, setting)
            self.concessions += [Concession("repeats", failure.rules, misses)] * (
                may_narrow and variant.repeats
            )
        raise failure


def _limited(drawing: Drawing, setting: str) -> Case:
    """With this limit, and no other."""
    case = Drawing(drawing.rules, (setting,), drawing.rng).small()
    return drawing.case(case.X, case.y, case.categorical, **case.settings)


def _criteria(rules: Rules) -> list[str]:
    return [name for name, task in TASKS.items() if task == rules.task]


def _with_all_criteria(family: Rules, alive: Sequence[Guess]) -> Rules:
    criteria = tuple(dict.fromkeys(each["criterion"] for each in alive))
    return replace(replace(family, **alive[0]), criterion=criteria if len(criteria) > 1 else criteria[0])


def _holds(test: Callable[[Case], bool], cases: list[Case]) -> bool:
    """A case that refutes one guess goes to the front, as it may well refute the next."""
    if miss := next((case for case in cases if not test(case)), None):
        cases.insert(0, cases.pop(cases.index(miss)))
    return not miss


def _families(start: Rules) -> list[Rules]:
    """Rules that need cases of their own."""
    if start.features == "numeric":
        return [replace(start, threshold=each) for each in ("best", "median", "mean")]
    return [
        replace(start, branches=each)
        for each in READINGS["branches"][: 1 if start.features == "binary" else None]
    ]


def _looser_families(start: Rules, is_random: bool) -> list[Rules]:
    """Any split will do only for a tree that is meant to be random."""
    is_numeric = start.features == "numeric"
    free = [replace(start, threshold=None)] * is_numeric
    return (
        [replace(start, repeats=False)] * is_numeric
        + free
        + [replace(each, criterion=None) for each in (*_families(start)[is_numeric:], *free) if is_random]
    )
