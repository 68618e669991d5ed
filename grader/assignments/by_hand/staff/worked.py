"""Writes out the solution of an instance, step by step, as Markdown."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from ..drawing import grid, pair, problem_markdown
from ..form import CLASSES, node_name
from ..instance import PRUNING_STEPS, CountTable, Instance, Pruning, Regression
from . import solve


def worked_markdown(instance: Instance) -> str:
    total = sum(instance.table.counts)
    errors = " or ".join(_share(wrong, total) for wrong in sorted(solve.training_errors(instance.table)))
    blocks = [
        "# Worked solution\n\n## The problem",
        problem_markdown(instance),
        "## Induction\n\nEntropies are in bits. A gain is the node's entropy less its children's, weighted.",
        *_node(instance.table, {}),
        f"Each leaf gets its smaller class wrong, so the training error is **{errors}**.",
        "## Pruning",
        *_pruning(instance.pruning),
        "## Regression",
        *_regression(instance.regression),
    ]
    return "\n\n".join(block.rstrip() for block in blocks) + "\n"


def _node(table: CountTable, path: dict[str, int]) -> Iterator[str]:
    tests, counts = ", ".join(f"{feature}={value}" for feature, value in path.items()), table.counts
    title = f"{node_name(*path.values()).capitalize()} ({tests})" if path else "The root"
    if not (gains := solve.gains(table, path) if len(path) < 2 else {}):
        classes = " or ".join(f"`{each}`" for each in solve.greatest(dict(zip(CLASSES, counts, strict=True))))
        yield f"- {title} has counts {pair(counts)}: a leaf of class {classes}, with {min(counts)} wrong."
        return

    rows = []
    for feature, gain in gains.items():
        children = [child.counts for child in solve.branches(table, feature).values()]
        terms = " + ".join(f"{sum(each)}/{sum(counts)} x {solve.entropy(each):.4f}" for each in children)
        weighted = f"{terms} = {solve.remainder(table, feature):.4f}"
        rows.append([feature, " ".join(map(pair, children)), weighted, f"{gain:.4f}"])
    terms = " ".join(f"- {count}/{sum(counts)} log2({count}/{sum(counts)})" for count in counts)
    best = solve.greatest(gains)
    yield f"### {title}"
    yield f"The counts are {pair(counts)}, so the entropy is {terms} = {solve.entropy(counts):.4f}."
    yield grid(["Feature", "Children", "Their weighted entropy", "Gain"], *rows)
    yield f"Split on {_choice(best)}"
    for value, child in solve.branches(table, best[0]).items():
        yield from _node(child, {**path, best[0]: value})


def _pruning(pruning: Pruning) -> Iterator[str]:
    total, pruned = sum(pruning.root.counts), list[str]()
    error = _share(solve.mistakes(pruning), total)
    yield f"Each leaf gets its smaller class wrong, so the tree's error is **{error}**."
    for step in PRUNING_STEPS:
        before, candidates, rows = solve.mistakes(pruning, pruned), solve.candidates(pruning, pruned), []
        for name, after in candidates.items():
            node = pruning.named[name]
            below = " + ".join(str(min(child.counts)) for child in node.children)
            working = f"{before} - ({below}) + {min(node.counts)} = {after}"
            rows.append([name, pair(node.counts), working, _share(after, total)])
        best = solve.least(candidates)
        pruned.append(best[0])
        yield f"### Step {step}\n\nThese nodes have only leaves as children."
        yield grid(["Node", "Counts", "Wrong now, less its leaves', plus its own", "Error"], *rows)
        yield f"Prune {_choice(best)}"
    yield f"The final error is **{_share(solve.mistakes(pruning, pruned), total)}**."


def _regression(case: Regression) -> Iterator[str]:
    errors = solve.cut_errors(case)
    rows = (
        [f"{cut:g}", *map(_mean, solve.sides(case, cut)), f"{error:.3f}"] for cut, error in errors.items()
    )
    yield grid(["Cut", "Left mean", "Right mean", "Sum of squared errors"], *rows)
    best = solve.least(errors)
    left, right = solve.sides(case, best[0])
    name, side = ("left", left) if case.query <= best[0] else ("right", right)
    yield f"Cut at {_choice([f'{cut:g}' for cut in best])}"
    yield f"x = {case.query:g} lies on the {name}, so the tree predicts **{fmean(side):.3f}**."
    yield grid(
        ["x", *(f"{x:g}" for x, _ in case.points)],
        ["Distance", *(f"{abs(x - case.query):g}" for x, _ in case.points)],
    )
    for near in solve.neighbourhoods(case):
        xs = ", ".join(f"{x:g}" for x, _ in near)
        yield f"The {case.k} nearest points, at x = **{xs}**, predict **{_mean([y for _, y in near])}**."


def _choice(best: Sequence[str]) -> str:
    return f"**{best[0]}**." + f" It ties with {' and '.join(best[1:])}; each is right." * (len(best) > 1)


def _share(wrong: int, total: int) -> str:
    return f"{wrong}/{total} = {wrong / total:.4f}"


def _mean(values: Sequence[float]) -> str:
    return f"{sum(values):g}/{len(values)} = {fmean(values):.3f}"
