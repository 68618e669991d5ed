"""A tree, as an outline or as boxes.

A node may bring its own `text`, any number of `children`, and `edges` that name the way to each.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from .layout import centres
from .numbers import number

MARK = "<== here"
CHARACTER, LINE, PADDING, GAP, DROP = 7.3, 16, 8, 10, 38  # Pixels, for a monospace font of size 12.


@dataclass(eq=False)
class Box:
    edge: str
    name: str
    says: list[str]
    label: str
    is_marked: bool
    children: list[Box]
    x: float = 0  # The middle of its box's top side.
    y: float = GAP / 2

    @property
    def rows(self) -> list[tuple[str, str]]:
        """The lines in its box, each with its kind."""
        rows = [(self.name, "aside"), *((text, "says") for text in self.says), (self.label, "aside")]
        return [row for row in rows if row[0]]

    @property
    def width(self) -> int:
        return round(CHARACTER * max((len(text) for text, _ in self.rows), default=0)) + 2 * PADDING

    @property
    def height(self) -> int:
        return LINE * len(self.rows) + PADDING

    @property
    def room(self) -> float:
        return max(self.width, CHARACTER * len(self.edge)) + GAP


class Diagram:
    macro: ClassVar[str] = "tree"

    def __init__(self, data: dict[str, Any]) -> None:
        self.root = _node(data, 0, "")
        places = centres(self.root, lambda box: box.children, lambda box: box.room)
        self.nodes, self.width = list(places), round(2 * places[self.root])
        step = DROP + max(node.height for node in self.nodes)
        for node, x in places.items():
            node.x = round(x)
            for child in node.children:
                child.y = node.y + step
        self.height = round(max(node.y + node.height for node in self.nodes) + GAP / 2)

    def text(self) -> list[str]:
        return list(outline(self.root, lambda box: box.children, _line))


def _node(data: dict[str, Any], index: int, edge: str) -> Box:
    node = data["nodes"][index]
    indices = node.get("children", [])
    edges = node.get("edges") or (["yes", "no"] if len(indices) == 2 else [""] * len(indices))
    children = [_node(data, child, str(way)) for child, way in zip(indices, edges, strict=True)]
    name = f"node {node['column']}" if "column" in node else ""
    return Box(edge, name, _says(node, data), node.get("label") or "", index == data.get("marked"), children)


def _says(node: dict[str, Any], data: dict[str, Any]) -> list[str]:
    if "text" in node:
        return str(node["text"]).splitlines()
    prediction = f"predicts {number(node['prediction'])}"
    if not node["children"] and node["feature"] is None:
        return [prediction]
    feature = f"x({number(node['feature'] + 1)})" if data.get("from_one") else f"x[{number(node['feature'])}]"
    test = f"{feature} <= {number(node['cut'], 10)}"
    return [test, prediction] if node["children"] else [test, prediction, "(goes on)"]


def _line(node: Box) -> str:
    parts = (
        node.edge and f"{node.edge}:",
        node.name and f"[{node.name}]",
        ", ".join(node.says),
        node.label and f"({node.label})",
        MARK * node.is_marked,
    )
    return " ".join(filter(None, parts))


def outline[N](node: N, children: Callable[[N], Sequence[N]], line: Callable[[N], str]) -> Iterator[str]:
    yield line(node)
    for position, child in enumerate(below := children(node), 1):
        first, *rest = outline(child, children, line)
        branch, trunk = ("`-- ", "    ") if position == len(below) else ("|-- ", "|   ")
        yield from (branch + first, *(trunk + each for each in rest))
