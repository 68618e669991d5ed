"""Cuts a course's function out of its file, with what it needs, as source that a worker can run."""

import ast
import inspect
import linecache
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from ..text import lines
from ..worker.outline import Outline
from ..worker.statements import IMPORTS, Statement, split


@dataclass(frozen=True)
class Excerpt:
    file: Outline  # The same object for all the functions of a file, which share its variables.
    definition: ast.FunctionDef
    statements: tuple[Statement, ...]  # In the file's order.
    attributes: frozenset[str]  # Those that they read of anything, and so of `code`.


@lru_cache(256)
def excerpt(function: Callable[..., Any]) -> Excerpt:
    """Raises TypeError, with advice, for a function that cannot run in a worker."""
    function = inspect.unwrap(function)
    name = getattr(function, "__qualname__", type(function).__name__)
    if not inspect.isfunction(function) or not name.isidentifier():
        raise TypeError(
            f"{name} cannot run beside the student's code. Write it with `def`, at the top level of its file."
        )
    file = _outline(function.__code__.co_filename, _source(function))
    own = [each for each in file.binders.get(name, ()) if each.line == function.__code__.co_firstlineno]
    if not own or not isinstance(own[0].node, ast.FunctionDef):
        raise TypeError(f"{name} must be defined at the top level of a file, outside any `if` or `try`.")
    if any(each.line > own[0].line for each in file.binders[name]):
        raise TypeError(f"{name} is defined again further down its file. Give each function its own name.")
    reached = file.reach(own)[0]
    needed = [each for each in file.statements if each in reached and not _is_our_star(each)]
    for statement in needed:
        if lacking := _lacking(statement):
            raise TypeError(
                f"{name} runs beside the student's code, where there is no {lacking} "
                f"({statement.key}). Pass what it needs as an argument."
            )
    attributes = (part.attr for each in needed for part in each.parts if isinstance(part, ast.Attribute))
    return Excerpt(file, own[0].node, tuple(needed), frozenset(attributes))


def _source(function: Any) -> str:
    """The file comes first, as `linecache` may hold another course's under the same name."""
    path = Path(function.__globals__.get("__file__") or "")
    if path.is_file():
        return "\n".join(lines(path.read_bytes()))
    return "".join(linecache.getlines(function.__code__.co_filename, function.__globals__))


@cache
def _outline(origin: str, source: str) -> Outline:
    statements = [each for each in split(origin, origin, source) if not each.is_guarded]
    for node in (node for statement in statements for node in statement.imports):
        node.is_lazy = False  # Pyodide lacks the syntax, and its time must not count as the student's.
    return Outline(statements, (), ())


def _is_our_star(statement: Statement) -> bool:
    return isinstance(statement.node, IMPORTS) and "*" in statement.binds and bool(_lacking(statement))


def _lacking(statement: Statement) -> str | None:
    """A worker has neither treegrade nor the course's folder, which holds the reference."""
    for node in statement.imports:
        modules = [node.module or ""] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
        if getattr(node, "level", 0) or any(each.partition(".")[0] == "treegrade" for each in modules):
            return f"`{ast.unparse(node)}`"
    return "`__file__`" if "__file__" in statement.reads else None
