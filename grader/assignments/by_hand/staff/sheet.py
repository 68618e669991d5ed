"""Writes answers files: the blank one, and a right one for any instance."""

from collections.abc import Iterable, Iterator, Mapping
from statistics import fmean

from ..form import CLASSES, LEAF, LOGIN, PARAGRAPHS, node_name
from ..instance import PRUNING_STEPS, CountTable, Instance, Pruning, Regression
from . import solve

HEAD = """\
# Type each answer after its = sign. README.md says what each line asks, and how precisely.
# A number may be a fraction, a decimal or a percentage: 3/8, 0.375, 0,375 or 37.5%.
# Give your login only if README.md asks for it. It then selects your problem.
"""
ADVICE = {
    "induction": (
        "Counts are (+, -), such as (12, 8). A split is a feature, or the word leaf. A class is + or -.",
        "Node 1 is where the root's feature is 1. Node 1.0 is its child where its own feature is 0.",
        "Leave blank the nodes that your tree lacks, the gain of the root's feature below the root,",
        "and the class of a node that is split.",
    ),
    "pruning": (
        "An error is a share of all the examples. Candidates are letters, such as X, Y.",
        "Give their errors in the same order, such as 3/80; 5/80.",
    ),
    "regression": ("Name the neighbours by their x, such as 11; 12; 15.",),
}
Answers = Iterator[tuple[str, str]]


def written(answers: Mapping[str, str]) -> str:
    """The blank file, with these answers typed in."""

    def paragraph(keys: Iterable[str]) -> str:
        return "".join(f"{key} = {answers.get(key, '')}".rstrip() + "\n" for key in keys)

    parts = [HEAD, paragraph([LOGIN])]
    for name, paragraphs in PARAGRAPHS.items():
        parts.append("".join(f"# {line}\n" for line in (f"---- {name} ----", *ADVICE[name])))
        parts += map(paragraph, paragraphs)
    return "\n".join(parts)


def key_for(instance: Instance) -> dict[str, str]:
    """Right answers by key. Each tie goes to the first choice."""
    table = instance.table
    return dict([*induction(table), *_pruning(instance.pruning), *_regression(instance.regression)])


def answers_for(instance: Instance, login: str = "") -> str:
    return written(key_for(instance) | {LOGIN: login})


def induction(table: CountTable, splits: Mapping[tuple[int, ...], str] | None = None) -> Answers:
    """`splits` chooses the feature at some nodes, by their paths, in place of the first of the best."""
    wrong = 0

    def node(part: CountTable, path: tuple[int, ...], used: tuple[str, ...]) -> Answers:
        nonlocal wrong
        name, gains = node_name(*path), solve.gains(part, used) if len(path) < 2 else {}
        yield f"{name} counts", str(part.counts)
        yield from ((f"{name} gain {feature}", f"{gain:.4f}") for feature, gain in gains.items())
        feature = (splits or {}).get(path) or next(iter(solve.greatest(gains)), LEAF)
        if len(path) < 2:
            yield f"{name} split", feature
        if feature == LEAF:
            wrong += min(part.counts)
            yield f"{name} class", CLASSES[part.counts.index(max(part.counts))]
            return
        for value, child in solve.branches(part, feature).items():
            yield from node(child, (*path, value), (*used, feature))

    yield from node(table, (), ())
    yield "training error", f"{wrong}/{sum(table.counts)}"


def _pruning(pruning: Pruning) -> Answers:
    total, pruned = sum(pruning.root.counts), list[str]()
    yield "tree error", f"{solve.mistakes(pruning)}/{total}"
    for step in PRUNING_STEPS:
        candidates = solve.candidates(pruning, pruned)
        pruned.append(solve.least(candidates)[0])
        yield f"step {step} candidates", ", ".join(candidates)
        yield f"step {step} errors", "; ".join(f"{count}/{total}" for count in candidates.values())
        yield f"step {step} prune", pruned[-1]
    yield "final error", f"{solve.mistakes(pruning, pruned)}/{total}"


def _regression(case: Regression) -> Answers:
    cut = solve.least(solve.cut_errors(case))[0]
    left, right = map(fmean, solve.sides(case, cut))
    near = next(solve.neighbourhoods(case))
    values = {
        "cut": cut,
        "left mean": left,
        "right mean": right,
        "squared error": solve.squared_error(case, cut),
        "tree prediction": left if case.query <= cut else right,
        "knn prediction": fmean([y for _, y in near]),
    }
    yield from ((key, f"{round(value, 3):.10g}") for key, value in values.items())
    yield "neighbours", "; ".join(f"{x:g}" for x, _ in near)
