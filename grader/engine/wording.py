"""Makes a message's text from its template and parameters. Nothing branches on that text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import Formatter
from typing import Any


@dataclass(frozen=True)
class Wording(Formatter):
    """Besides Python's own format specs, a template may use these, which follow the student's language.

    `{i:index}` is a row, column or feature. `{i:node}` is the node in that column. `{d:depth}` is a depth.
    `{names:and}` joins a list. A field that is no parameter is a word of the vocabulary.
    """

    first: int  # The first index, and the depth of the root.
    vocabulary: Mapping[str, str]

    def render(self, template: str, params: Mapping[str, Any]) -> str:
        """Text without parameters is literal, so a course's own message may hold braces."""
        return self.vformat(template, (), params) if params else template

    def get_value(self, key: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        return kwargs[key] if key in kwargs else self.vocabulary[key]

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec in ("index", "depth"):
            return f"{value + self.first:.15g}"
        if format_spec == "node":
            return f"node {value + self.first}" if value else "the root"
        return " and ".join(value) if format_spec == "and" else format(value, format_spec)


PYTHON = Wording(
    first=0,
    vocabulary={
        "point": "row",
        "Point": "Row",
        "points": "rows",
        "level": "depth",
        "axis": "row",  # Of a matrix, for one point.
        "queries": "X",
        "list": "list",
        "pairs": "(alpha, tree) pairs",
    },
)
