"""Marks the pruning steps. Each is judged on the tree that the student's own earlier steps left."""

from collections.abc import Iterator
from dataclasses import replace

from ....answer_sheet import plain_key
from ....engine.results import Diagnosis
from ..form import tests_in
from ..instance import PRUNING_STEPS, Instance, Pruning
from ..parts import line_keys
from ..reading import Answers
from . import slips, solve
from .marker import Marker

TOLERANCE = 0.0001  # Less than one example of the fixed tree.


def readings(answers: Answers, instance: Instance) -> Iterator[Marker]:
    for history in _histories(answers, instance.pruning, []):
        yield Steps(answers, instance.pruning, history)


def _histories(answers: Answers, tree: Pruning, pruned: list[str]) -> Iterator[list[str]]:
    """After a wrong or unreadable choice, the later lines may also be those of a right one."""
    if len(pruned) == len(PRUNING_STEPS):
        yield pruned
        return
    own, best = (
        answers.values.get(f"step {len(pruned) + 1} prune"),
        solve.least(solve.candidates(tree, pruned)),
    )
    for name in [own] if own in best else [own] * (own in solve.standing(tree, pruned)) + best:
        yield from _histories(answers, tree, [*pruned, str(name)])


class Steps(Marker):
    def __init__(self, answers: Answers, tree: Pruning, history: list[str]) -> None:
        super().__init__("pruning", answers, line_keys("pruning"), TOLERANCE)
        self.tree, self.total, self.astray = tree, sum(tree.root.counts), False
        self._error("tree error", [], [])
        before = self.own.get("tree error")  # The student's error of the tree as it stands.
        for step, name in enumerate(history, 1):
            pruned = history[: step - 1]
            self._candidates(f"step {step} candidates", pruned)
            errors = self._errors(step, pruned, before)
            best = solve.least(solve.candidates(tree, pruned))
            self._choice(f"step {step} prune", pruned, best, errors)
            before, self.astray = errors.get(name), self.astray or name not in best
        self._error("final error", history, [] if before is None else [before])
        for step in PRUNING_STEPS:
            self._tests(f"step {step} candidates")
            self._tests(f"step {step} prune")

    def _tests(self, key: str) -> None:
        """A test that is written beside a letter must be that node's."""
        entry = self.answers.sheet.get(key)
        if not entry or key not in self.own or key in self.faults:
            return
        for name, test in tests_in(entry.text):
            if name in self.tree.named and plain_key(self.tree.named[name].test) != plain_key(test):
                self.faults[key] = self.answers.fault(
                    key, "conflicting", "gives a node a test that is not its own"
                )

    def _share(self, pruned: list[str]) -> float:
        return solve.mistakes(self.tree, pruned) / self.total

    def _error(self, key: str, pruned: list[str], follows: list[float]) -> None:
        share, shown = self._share(pruned), f"{solve.mistakes(self.tree, pruned)}/{self.total}"
        self.mark(key, [share], follows, slips.error(share, self.total).items(), self.astray, shown)

    def _candidates(self, key: str, pruned: list[str]) -> None:
        right, own = set(solve.candidates(self.tree, pruned)), self.own.get(key, [])
        left, extra = solve.standing(self.tree, pruned), set(own) - right
        slipped = []
        if right < set(own) and extra <= left.keys():
            slipped = [(slips.SUBTREE, own)]
        ordered = own if set(own) == right else sorted(right)
        self.mark(key, [ordered], slipped=slipped, astray=self.astray, shown=", ".join(sorted(right)))
        if own and key in self.faults:
            self.faults[key] = replace(self.faults[key], diagnosis=self._misplaced(extra, pruned))

    def _misplaced(self, extra: set[str], pruned: list[str]) -> Diagnosis | None:
        if extra & solve.standing(self.tree, pruned).keys():
            return slips.SUBTREE
        if extra & self.tree.named.keys():
            return slips.GONE
        return None if extra else slips.OVERLOOKED

    def _errors(self, step: int, pruned: list[str], before: float | None) -> dict[str, float]:
        """Marks them, and gives the student's by node if later answers may build on them."""
        key, true = f"step {step} errors", list(solve.candidates(self.tree, pruned))
        own, labels = self.own.get(key, []), list(self.answers.labels.get(key, ()))
        listed = labels or self.own.get(f"step {step} candidates", [])
        if set(labels) != set(true) and (fault := self.answers.mislabelled(step)):
            self.faults[key] = fault
            return {}
        is_usable = len(listed) == len(own) > 0 and set(listed) <= self.tree.named.keys()

        def shares(names: list[str]) -> list[float]:
            return [self._share([*pruned, name]) for name in names]

        names = listed if is_usable else true
        if set(listed) != set(true) and self.matches(sorted(own), [sorted(shares(true))]):
            # The errors are those of the right candidates, so only the list of letters is at fault.
            ranked = sorted(true, key=lambda name: shares([name]))
            names = [ranked[sorted(own).index(each)] for each in own] if len(set(own)) == len(own) else true
        right, now, nodes = shares(names), self._share(pruned), [self.tree.named[name] for name in names]
        follows = [] if before is None else [[before + share - now for share in right]]
        if before and now and self.faults:  # An earlier error may have been divided by a wrong total.
            follows.append([share * before / now for share in right])
        # A miscounted leaf is gone from the error of the candidate above it.
        good = [each for each, *due in zip(own, right, *follows, strict=False) if self.matches(each, due)]
        follows += [own] * (len(good) == len(own) == len(right))
        start = now if before is None else before
        slipped = [
            *((slip, [slips.error(each, self.total)[slip] for each in right]) for slip in slips.error(0, 1)),
            (slips.LOCAL_ERROR, [min(node.counts) / sum(node.counts) for node in nodes]),
            (slips.LOCAL_ERROR, [min(node.counts) / self.total for node in nodes]),
            (slips.RISE, [share - now for share in right]),
            *(
                (slips.DOUBLE, [base + min(node.counts) / self.total for node in nodes])
                for base in (now, start)
            ),
            (slips.GONE, [self._share([name]) for name in names]),
            *(
                [(slips.MISLABELLED if labels else slips.ORDER, own)]
                if self.matches(sorted(own), [sorted(right)])
                else []
            ),
        ]
        shown = "; ".join(
            f"{name}: {round(share * self.total)}/{self.total}"
            for name, share in zip(names, right, strict=True)
        )
        self.mark(key, [right], follows, slipped, self.astray or set(names) != set(true), shown)
        if len(own) != len(names):
            return {}
        self.work |= set(filter(None, good))
        is_basis = key in self.sound or (2 * len(good) >= len(own) and len(set(own)) > 1)
        return dict(zip(names, own, strict=True)) if is_basis else {}

    def _choice(self, key: str, pruned: list[str], best: list[str], errors: dict[str, float]) -> None:
        left = solve.standing(self.tree, pruned)
        errors = {name: error for name, error in errors.items() if name in left}
        highest = [(slips.HIGHEST_ERROR, name) for name in solve.greatest(errors)]
        self.mark(key, best, solve.least(errors), highest, self.astray)
        if (
            key in self.faults
            and key in self.own
            and self.own[key] not in solve.candidates(self.tree, pruned)
        ):
            self.faults[key] = replace(self.faults[key], diagnosis=self._misplaced({self.own[key]}, pruned))
