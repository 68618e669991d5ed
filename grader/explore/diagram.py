"""A tree, drawn as boxes. A large one is folded to the branches that most rows take."""

from collections.abc import Callable

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..trees.tree import Node, Tree, read_tree
from ..views.figures.layout import centres
from .data import Data, Rows
from .learners import Model
from .style import class_colour, panel, short, tint

LEAF_INCHES, LEVEL_INCHES = 1.3, 0.95


def diagram(
    title: str, train: Callable[[], Model], data: Data, rows: Rows, leaves: int, problems: list[str]
) -> Figure:
    """`rows` are those that the tree grows on."""
    figure = Figure(figsize=(6, 3), layout="constrained")
    axes = figure.subplots()
    with panel(axes, title, problems):
        tree = read_tree(train().value, len(data.features))
        counts = tree.reach(rows.X).sum(1).tolist()
        opened = unfolded(tree, counts, leaves)
        places = centres(tree.root, lambda node: node.children if node in opened else (), lambda node: 1)
        _draw(axes, tree, places, counts, data)
        width, levels = max(len(opened) + 1, 5), max(node.depth for node in places) + 1
        middle = places[tree.root]
        axes.set(xlim=(middle - width / 2, middle + width / 2), ylim=(levels - 0.5, -0.5))
        axes.set_axis_off()
        figure.set_size_inches(width * LEAF_INCHES + 0.3, levels * LEVEL_INCHES + 0.7)
        size = f"{len(tree.leaves)} leaves, depth {tree.nodes[-1].depth}" if tree.inner else "a single leaf"
        folded = "\nDashed boxes are folded branches; --leaves shows more." * (len(opened) < len(tree.inner))
        axes.set_title(f"{title} on {short(data.name, 30)}: {size}{folded}")
    return figure


def unfolded(tree: Tree, counts: list[int], leaves: int) -> set[Node]:
    """The splits to show. No child has more rows than its parent, and the sort is stable, so they connect."""
    return set(sorted(tree.inner, key=lambda node: -counts[node.index])[: leaves - 1])


def _draw(axes: Axes, tree: Tree, places: dict[Node, float], counts: list[int], data: Data) -> None:
    sizes: dict[Node, int] = {}
    for node in reversed(tree.nodes):
        sizes[node] = sum(sizes[child] for child in node.children) or 1
    names: dict[float, str] = dict(enumerate(data.classes, 1))
    for node, x in places.items():
        count = f"{counts[node.index]:,} row{'s' * (counts[node.index] != 1)}"
        colour = class_colour(node.prediction, len(names))
        box = {"boxstyle": "round,pad=0.35", "facecolor": tint(colour), "edgecolor": colour}
        label = short(names.get(node.prediction, f"{node.prediction:g}?"), 16)
        text = f"{'class ' * label.lstrip('-').isdigit()}{label}\n{count}"
        if node.children and node.children[0] in places:
            text = f"{short(data.features[node.feature])}\n≤ {node.cut:.6g}\n{count}"
            box |= {"facecolor": "white", "edgecolor": "0.4"}
            for child, answer in zip(node.children, ("yes", "no"), strict=True):
                fork = node.depth + 0.46
                across, down = [x, x, places[child], places[child]], [node.depth, fork, fork, child.depth]
                axes.plot(across, down, color="0.55", linewidth=1)
                axes.text(places[child], fork - 0.02, answer, ha="center", va="bottom", size=8, color="0.3")
        elif node.children:
            text += f"\n{sizes[node]} leaves"
            box |= {"linestyle": "--", "facecolor": tint(colour, 0.1)}
        axes.text(x, node.depth, text, ha="center", va="center", size=9, bbox=box, in_layout=False)
