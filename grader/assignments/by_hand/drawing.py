"""Draws an instance as Markdown that also reads well as plain text."""

from collections.abc import Iterable, Sequence

from ...views.figures.tree import outline
from .instance import FEATURES, CountNode, Counts, CountTable, Instance, Pruning, Regression


def problem_markdown(instance: Instance) -> str:
    return (
        f"### The table\n\n{table_markdown(instance.table)}\n"
        f"### The tree to prune\n\n{tree_markdown(instance.pruning)}\n"
        f"### The points for regression\n\n{points_markdown(instance.regression)}"
    )


def table_markdown(table: CountTable) -> str:
    """The first two features run down the side, and the others along the top."""
    cells = {(row.values[:2], row.values[2:]): pair(row.counts) for row in table.rows}
    sides, tops = (sorted({key[part] for key in cells}) for part in (0, 1))
    header = ["", *(_conditions(FEATURES[2:], top) for top in tops)]
    rows = [[_conditions(FEATURES[:2], side), *(cells[side, top] for top in tops)] for side in sides]
    return f"Each cell counts the examples of class `+`, then those of class `-`.\n\n{grid(header, *rows)}"


def tree_markdown(pruning: Pruning) -> str:
    letters = {id(node): letter for letter, node in pruning.named.items()}

    def branches(branch: tuple[str, CountNode]) -> list[tuple[str, CountNode]]:
        return list(zip(("no:  ", "yes: "), branch[1].children, strict=False))

    def line(branch: tuple[str, CountNode]) -> str:
        answer, node = branch
        name = f"[{letters[id(node)]}] {node.test}?" if node.children else "leaf"
        return f"{answer}{name} {pair(node.counts)}"

    drawing = "\n".join(outline(("", pruning.root), branches, line))
    return f"Each node counts its examples as ({', '.join(pruning.classes)}).\n\n```text\n{drawing}\n```\n"


def points_markdown(regression: Regression) -> str:
    xs, ys = ([f"{value:g}" for value in column] for column in zip(*regression.points, strict=True))
    question = f"Predict at x = {regression.query:g}. For nearest neighbours, k = {regression.k}."
    return f"{grid(['x', *xs], ['y', *ys])}\n{question}\n"


def pair(counts: Counts) -> str:
    return f"({counts[0]}, {counts[1]})"


def grid(header: Sequence[str], *rows: Sequence[str]) -> str:
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = [header, ["-" * width for width in widths], *rows]
    return "".join(f"| {' | '.join(map(str.ljust, line, widths, strict=True))} |\n" for line in lines)


def _conditions(features: Iterable[str], values: Iterable[int]) -> str:
    return " ".join(f"{feature}={value}" for feature, value in zip(features, values, strict=True))
