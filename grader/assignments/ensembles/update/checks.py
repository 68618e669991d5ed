"""`cart_update`: each result is compared with its definition, worked out from the labels themselves."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from numpy.random import Generator

from ....engine.checks import Check, Exercise, Wrong
from ....engine.results import Fault
from ....engine.student import Student
from .cases import FIRST_MOVE, FUNCTION, RESULTS, Move, MoveSet, Side, close, is_misplaced, moves, results_of
from .diagnoses import explain
from .repairs import REPAIRS, RUNS

Excuse = Callable[[Side, dict[str, float]], bool]


def builds_on_a_fault(side: Side, results: dict[str, float]) -> bool:
    """A loss is judged once its side's other results are right. The staff's checks use a finer test."""
    return not all(close(results[name], side.truth()[name]) for name in side.names[:-1])


def _faults(move: Move, results: dict[str, float], is_excused: Excuse) -> Iterator[Fault]:
    for side in move.sides:
        for name, value in side.truth().items():
            if close(results[name], value) or (name == side.names[-1] and is_excused(side, results)):
                continue
            labels = (
                f"the labels [{_listed(side.after)}]"
                if len(side.after) <= 12
                else f"{len(side.after)} labels"
            )
            expected = f"{_listed([value])}, as that side now holds {labels}"
            yield Fault(
                "The new {name} is wrong.",
                name,
                _listed([results[name]]),
                expected,
                code="wrong-update",
                params={"name": name},
            )


def judge(student: Student, case: MoveSet, is_excused: Excuse = builds_on_a_fault) -> Iterator[Fault]:
    """Judges all six results of each move. A crash on one move leaves the others to be judged."""
    for move in case.moves:
        try:
            yield from _faults(move, results_of(student, move), is_excused)
        except Wrong as wrong:
            yield replace(wrong.fault, rule=RUNS)


def _does_some_work(student: Student, case: None) -> Iterator[Fault]:
    """Constants and unchanged arguments can agree with one another, and must earn nothing for that."""
    results, truth = results_of(student, FIRST_MOVE), FIRST_MOVE.truth
    if not any(close(results[name], truth[name]) for name in RESULTS) and not is_misplaced(results, truth):
        yield Fault(
            f"None of the six results is right. The labels are [{_listed(FIRST_MOVE.labels)}].",
            code="no-result-right",
            got=_listed(results.values()),
            expected=_listed(truth[name] for name in RESULTS),
        )


def _listed(numbers: Iterable[float]) -> str:
    return ", ".join(f"{number:.10g}" for number in numbers)


def _first_moves(size: int | None, rng: Generator) -> list[MoveSet]:
    return [MoveSet(moves(rng)[:size])]


EXERCISE = Exercise(
    "cart_update",
    "2b iii to v. Moving a cut in constant time",
    points=10,
    file="cart.py",
    names=(FUNCTION,),
    explain=explain,
    repairs=REPAIRS,
    checks=(
        Check(RUNS, "update works out six numbers for every valid i", _does_some_work, essential=True),
        # The first of these makes every move, as one case, so that no fault hides another.
        # The rest make one move each, so that none passes untried if a limit cuts that case short.
        *(
            Check(name, title, judge, partial(_first_moves, 1 if index else None), weight)
            for index, (name, (weight, title)) in enumerate(RESULTS.items())
        ),
    ),
)
