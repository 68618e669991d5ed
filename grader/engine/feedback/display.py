"""Writes values as Python that a student can paste."""

import ast
import copy
import math
import shlex
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...worker.frames import is_frame
from ...worker.wire import Opaque
from ..excerpts import excerpt

MAX_NUMBERS = 200
MAX_LENGTH = 2000
MAX_DEPTH = 5
MAX_ROWS = 12  # A taller matrix has several rows to a line.
WIDTH = 72


@dataclass(frozen=True)
class Variable:
    """Stands for a handle, without keeping its value alive."""

    key: int | None
    name: str = "model"

    def __repr__(self) -> str:
        return self.name


def show(value: Any, depth: int = 0) -> str:
    if is_frame(value):
        return _enclosed([show(value.to_dict("list"), depth)], "pd.DataFrame(", ")")
    if isinstance(value, np.ndarray):
        return _array(value, depth)
    if isinstance(value, list | tuple | dict | set | frozenset):
        return _collection(value, depth)
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return str(value).replace("inf", "np.inf").replace("nan", "np.nan")
    return repr(value)[:MAX_NUMBERS]


def show_call(name: str, args: tuple[Any, ...], kwargs: Mapping[str, Any] | None = None) -> str:
    shown = [*map(show, args), *(_enclosed([show(v)], f"{k}=", "") for k, v in (kwargs or {}).items())]
    line = f"{name}({', '.join(shown)})"
    if len(line) <= WIDTH and "\n" not in line:
        return line
    return f"{name}(\n" + textwrap.indent(",\n".join(shown), "    ") + ")"


def show_script(file: str, args: tuple[str, ...], files: Mapping[str, str | bytes], stdin: str) -> str:
    """The command, after the files that it reads."""
    shown = []
    for name, data in {**files, **({"Its standard input": stdin} if stdin else {})}.items():
        is_short = isinstance(data, str) and len(data) <= MAX_LENGTH
        shown.append(f"# {name} holds:\n{str(data).rstrip()}\n" if is_short else f"# {name} is not shown.\n")
    return "\n".join([*shown, shlex.join(["python", file, *args])])


class Run(NamedTuple):
    """A call of a course's function, whose value goes to the variable `result`."""

    function: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: Mapping[str, Any]
    result: str | None = "model"


def show_run(
    function: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: Mapping[str, Any],
    result: str | None = "model",
) -> str:
    return show_runs([Run(function, args, kwargs, result)])


def show_runs(runs: Sequence[Run]) -> str:
    """A course's functions as one script."""
    return "\n".join([*preamble(run.function for run in runs), *map(unrolled, runs)])


def preamble(functions: Iterable[Callable[..., Any]]) -> list[str]:
    """The imports, constants and helpers that their bodies need. NumPy is taken for granted."""
    found = []
    for cut in map(excerpt, functions):
        needed = (each.node for each in cut.statements if each.node and each.node is not cut.definition)
        found += [text for text in map(ast.unparse, needed) if text != "import numpy as np"]
        rest = ast.walk(_without_code(cut.definition))
        if any(isinstance(part, ast.Name) and part.id == _code_of(cut.definition) for part in rest):
            found.append(f"import __main__ as {_code_of(cut.definition)}")
    return list(dict.fromkeys(found))


def unrolled(run: Run) -> str:
    """Its arguments, then its body."""
    function, args, kwargs, result = run
    definition = _without_code(excerpt(function).definition)
    parameters = definition.args.posonlyargs + definition.args.args
    given = bound(definition, args, kwargs)
    lines = [
        _enclosed([show(value)], f"{name} = ", "")
        for name, value in given.items()
        if not isinstance(value, Opaque) and not (isinstance(value, Variable) and value.name == name)
    ]
    defaults = [
        *zip(reversed(parameters), reversed(definition.args.defaults), strict=False),
        *zip(definition.args.kwonlyargs, definition.args.kw_defaults, strict=True),
    ]
    lines += [
        f"{each.arg} = {ast.unparse(value)}" for each, value in defaults if value and each.arg not in given
    ]
    *body, last = definition.body[bool(ast.get_docstring(definition)) :] or [ast.Pass()]
    if any(map(_returns, body)) or (_returns(last) and not isinstance(last, ast.Return)):
        # It returns early, which only a function can. Its parameters take the values above.
        names = [each.arg for each in ast.walk(definition.args) if isinstance(each, ast.arg)][1:]
        inner = textwrap.indent("\n".join(map(ast.unparse, [*body, last])), "    ")
        value = f"{definition.name}({', '.join(names)})"
        lines.append(f"def {value}:\n{inner}")
    elif isinstance(last, ast.Return):
        lines += map(ast.unparse, body)
        value = ast.unparse(last.value or ast.Constant(None))
    else:
        return "\n".join([*lines, *map(ast.unparse, [*body, last])])
    return "\n".join(lines if value == result else [*lines, f"{result} = {value}" if result else value])


def bound(definition: ast.FunctionDef, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of a course's function by their parameters, of which `code` is the first."""
    spec = definition.args
    names = [each.arg for each in spec.posonlyargs + spec.args][1:]
    known = {*names, *(each.arg for each in spec.kwonlyargs)}
    given = dict(zip(names, args, strict=False)) | {key: kwargs[key] for key in kwargs if key in known}
    if spec.vararg:
        given[spec.vararg.arg] = args[len(names) :]
    if spec.kwarg:
        given[spec.kwarg.arg] = {key: kwargs[key] for key in kwargs if key not in known}
    return given


def _code_of(definition: ast.FunctionDef) -> str:
    return next((each.arg for each in definition.args.posonlyargs + definition.args.args), "")


@lru_cache(256)
def _without_code(definition: ast.FunctionDef) -> ast.FunctionDef:
    _WithoutCode(_code_of(definition)).visit(changed := copy.deepcopy(definition))
    return changed


class _WithoutCode(ast.NodeTransformer):
    def __init__(self, code: str) -> None:
        self.code = code

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        is_students = isinstance(node.value, ast.Name) and node.value.id == self.code
        return ast.Name(node.attr) if is_students else self.generic_visit(node)


def _returns(node: ast.AST) -> bool:
    inner = () if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node)
    return isinstance(node, ast.Return) or any(map(_returns, inner))


def _collection(value: Any, depth: int) -> str:
    summary = f"<{type(value).__name__} of {len(value)}>"
    if len(value) > MAX_NUMBERS or depth > MAX_DEPTH:
        return summary
    items = [show(item, depth + 1) for item in value]
    if isinstance(value, dict):
        items = [f"{key}: {show(item, depth + 1)}" for key, item in zip(items, value.values(), strict=True)]
    if sum(len(item.replace(" ", "")) for item in items) > MAX_LENGTH:
        return summary
    if isinstance(value, list):
        return _enclosed(items, "[", "]")
    if isinstance(value, tuple):
        return _enclosed(items, "(", ",)" if len(value) == 1 else ")")
    if isinstance(value, dict):
        return _enclosed(items, "{", "}")
    if isinstance(value, set) and value:
        return _enclosed(sorted(items), "{", "}")
    return _enclosed(sorted(items), f"{type(value).__name__}([", "])")


def _array(array: np.ndarray[Any, Any], depth: int) -> str:
    if array.size > MAX_NUMBERS or max(array.shape, default=0) > MAX_NUMBERS or array.ndim > MAX_DEPTH:
        return f"<array of shape {array.shape}>"
    if not array.size:
        return f"np.empty({array.shape})"
    if array.dtype == object:
        inner = show(array.tolist(), depth + 1) if depth <= MAX_DEPTH else "..."
        return _enclosed([inner], "np.array(", ", dtype=object)")
    if array.ndim == 1:
        return _enclosed([_entry(each) for each in array.tolist()], "np.array([", "])")
    if array.ndim != 2:
        return _enclosed([show(array.tolist())], "np.array(", ")")
    cells = [[_entry(each) for each in row] for row in array.tolist()]
    is_table = len(cells) <= MAX_ROWS and len(cells[0]) > 1
    widths = [max(map(len, column)) if is_table else 0 for column in zip(*cells, strict=True)]
    rows = [f"[{', '.join(map(str.rjust, row, widths, strict=True))}]" for row in cells]
    return _enclosed(rows, "np.array([", "])", stacked=is_table)


def _entry(value: Any) -> str:
    """A whole float keeps its point, so that the pasted array is float64 again."""
    text = show(value)
    return text[:-1] if isinstance(value, float) and text.endswith(".0") else text


def _enclosed(items: list[str], opening: str, closing: str, stacked: bool = False) -> str:
    """Fills lines with the items, under the first. One that spans lines gives each item its own."""
    stacked = stacked or any("\n" in item for item in items)
    lines = items[:1]
    for item in items[1:]:
        if stacked or len(f"{opening}{lines[-1]}, {item}") > WIDTH:
            lines.append(item)
        else:
            lines[-1] += f", {item}"
    return opening + ",\n".join(lines).replace("\n", "\n" + " " * len(opening)) + closing
