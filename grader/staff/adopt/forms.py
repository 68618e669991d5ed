"""The forms in which homework takes its data, each as expressions in the judge's arrays."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...worker.statements import Statement

NAMES = '[f"x{j}" for j in range(X.shape[1])]'
LISTS, BOTH = "<X>.tolist()", "zip(<X>.tolist(), <y>.tolist())"
DICTS = "[dict(zip(names, row)) for row in <X>.tolist()]"
FRAME = "pd.DataFrame(<X>, columns=names)"
KEY = re.compile(
    r"class|label|target|^y$|outcome|result|decision|play|output|response|diagnos", re.IGNORECASE
)
MAX_KEYS = 3
# What shows, in the code and its docstrings, that it expects a kind of data.
SIGNS = {
    "frame": r"\.i?loc\b|\.columns\b|value_counts|groupby|iterrows|(?i:data ?frame)",
    "dict": r"(?i)(list|array|examples?)\W[^.\n]{0,40}dict",
    "array": r"\bnp\.|numpy|\.shape\b|\[:, |ndarray",
}


def literal(value: Any) -> str:
    """As Python, with the quotes that the rest of the file has."""
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def brief(expression: str) -> str:
    return expression if len(expression) < 15 else "data"


@dataclass(frozen=True)
class Form:
    kind: str
    points: str  # The features alone.
    labels: str | None = None  # None if they are in the table.
    table: str | None = None
    key: str = '"label"'  # What finds the label in a row of the table.
    is_text: bool = False  # Whether the features are passed as text.

    def written(self, template: str, X: str = "X", y: str = "y") -> str:
        X += ".astype(str)" * self.is_text
        return template.replace("<X>", X).replace("<y>", y).replace("<key>", self.key)

    def data(self, X: str = "X", y: str = "y") -> str:
        """What a parameter for the training data takes."""
        return self.written(self.table or self.points, X, y)

    def variables(self, data: str) -> dict[str, str]:
        return {"names": NAMES, "data": data}

    @property
    def columns(self) -> tuple[str, ...]:
        """The ways to list its features."""
        numbers = "list(range(1, X.shape[1] + 1))" if self.key == "0" else "list(range(X.shape[1]))"
        return ("names",) if self.kind in ("dict", "frame") else (numbers, "names")

    @property
    def feature(self) -> str:
        return "names[feature]" if self.kind in ("dict", "frame") else "feature" + " + 1" * (self.key == "0")

    def queries(self) -> Iterator[tuple[str, str]]:
        """The points to predict for: all at once, and a loop's head that gives each as `x`."""
        blank = (
            [self.table]
            if self.table and self.table.count("(dict(") + self.table.count("list(zip") == 0
            else []
        )
        others = {"frame": [DICTS, "<X>"], "list": ["<X>"]}.get(self.kind, [])
        for template in (*blank[: self.key == "0"], self.points, *blank[self.key == "0" :], *others):
            data = self.written(template, y="np.zeros(len(X), int)")
            name = brief(data)
            rows = (
                f"_, x in {name}.iterrows()" if data.startswith("pd.") else f"x in {name.removesuffix('.T')}"
            )
            yield data, rows


FORMS = (
    Form("array", "<X>", "<y>"),
    Form("array", "<X>", "<y>[:, None]"),
    Form("array", "<X>", table="np.column_stack([<X>, <y>])", key="X.shape[1]"),
    Form("array", "<X>.T", "<y>"),
    Form("array", "<X>", table="np.column_stack([<y>, <X>])", key="0"),
    Form("list", LISTS, "<y>.tolist()"),
    Form("list", LISTS, table=f"[[*row, label] for row, label in {BOTH}]", key="X.shape[1]"),
    Form("list", LISTS, table=f"list({BOTH})"),
    Form("list", LISTS, table=f"[[label, *row] for row, label in {BOTH}]", key="0"),
    Form("dict", DICTS, table=f"[{{**dict(zip(names, row)), <key>: label}} for row, label in {BOTH}]"),
    Form("dict", DICTS, "<y>.tolist()"),
    Form("dict", DICTS, table=f"[(dict(zip(names, row)), label) for row, label in {BOTH}]"),
    Form("frame", FRAME, "pd.Series(<y>, name=<key>)"),
    Form("frame", FRAME, table=FRAME + ".assign(**{<key>: <y>})"),
    Form("frame", FRAME, "<y>"),
    Form("frame", FRAME, "pd.DataFrame({<key>: <y>})"),
)


def forms_for(code: Sequence[Statement]) -> list[Form]:
    """The likeliest first. Code for lists often takes arrays too, but its students' need not."""
    text = "\n".join(
        each.text
        for each in code
        if not each.imports or isinstance(each.node, ast.ClassDef | ast.FunctionDef)
    )
    shown = [kind for kind, sign in SIGNS.items() if re.search(sign, text)]
    order = [*shown, "list", "dict", "array", "frame"]
    keys = [*_keys(code)[:MAX_KEYS], "label"]
    return [
        replace(form, key=literal(key)) if "<key>" in (form.table or "") else form
        for form in sorted(FORMS, key=lambda form: order.index(form.kind))
        for key in (dict.fromkeys(keys) if "<key>" in (form.table or "") else keys[:1])
    ]


def _keys(code: Sequence[Statement]) -> list[str]:
    """Text that may name the label's column."""
    parts = [part for each in code for part in each.parts]
    texts = [part.value for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str)]
    indices = {getattr(part.slice, "value", None) for part in parts if isinstance(part, ast.Subscript)}
    found = [
        each
        for each in texts
        if len(each) < 25 and (each in indices or (KEY.search(each) and " " not in each))
    ]
    ranked = sorted(found, key=lambda each: (not KEY.search(each), each not in indices, -found.count(each)))
    return list(dict.fromkeys(ranked))
