"""Runs in the worker: calls a function as if one slip of a line had been mended in the student's source.

Each harness edits the syntax of the student's functions, and puts their code back after the call.
"""

import ast
import inspect
import os
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import cache, partial
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from ...trees.trim import trimmed
from ...worker.dry_run import dry_run
from ...worker.edits import REVERSES

HERE = "__mending__"  # This module, as the edited code knows it.
GRADED = "evaltree", "bestsplit", "update"  # These are judged on their own, and not mended for a caller.
OPPOSITES = {"argmin": "argmax", "argmax": "argmin", "min": "max", "max": "min"}

Edit = Callable[[ast.FunctionDef], None]


def _edited(edit: Edit, function: Callable[..., Any], *args: Any) -> Any:
    with dry_run(), ExitStack() as undo:
        for each in _own_functions(function):
            with suppress(OSError, SyntaxError, ValueError):  # Such as a lambda, which stays as it is.
                code, each.__code__ = each.__code__, _recompiled(each.__code__, edit)
                undo.callback(setattr, each, "__code__", code)
                each.__globals__[HERE] = sys.modules[__name__]
        return trimmed(function, *args)


def _own_functions(function: Callable[..., Any]) -> list[FunctionType]:
    """The function, and those of its folder that it may reach by name, methods included."""
    function = inspect.unwrap(function)
    if not isinstance(function, FunctionType):
        return []
    found, folder = [function], os.path.dirname(function.__code__.co_filename)
    for each in found:
        names = set(_names(each.__code__))
        named = [value for name, value in each.__globals__.items() if name in names]
        named += [vars(value).get(name) for value in named if inspect.ismodule(value) for name in names]
        named += [method for value in named if inspect.isclass(value) for method in vars(value).values()]
        for value in named:
            is_new = isinstance(value, FunctionType) and value not in found and value.__name__ not in GRADED
            if is_new and os.path.dirname(value.__code__.co_filename) == folder:
                found.append(value)
    return found


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _names(inner)


@cache
def _recompiled(code: CodeType, edit: Edit) -> CodeType:
    module = ast.parse(textwrap.dedent(inspect.getsource(code)))
    if not isinstance(definition := module.body[0], ast.FunctionDef):
        raise ValueError("not a def")
    edit(definition)
    ast.increment_lineno(ast.fix_missing_locations(module), code.co_firstlineno - 1)
    inner = compile(module, code.co_filename, "exec").co_consts
    return [each for each in inner if inspect.iscode(each) and each.co_name == code.co_name][-1]


def _through(helper: Callable[..., Any], *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name(HERE, ast.Load()), helper.__name__, ast.Load()), list(args), [])


def _calls(tree: ast.AST, *names: str) -> list[ast.Call]:
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return [call for call in calls if getattr(call.func, "attr", getattr(call.func, "id", "")) in names]


def _return_after_loop(tree: ast.AST) -> None:
    for node in reversed(list(ast.walk(tree))):  # Inner loops first.
        body = getattr(node, "body", None)
        if isinstance(body, list) and body and isinstance(loop := body[-1], ast.For | ast.While):
            is_endless = isinstance(getattr(loop, "test", None), ast.Constant)
            if len(loop.body) > 1 and isinstance(loop.body[-1], ast.Return) and not is_endless:
                body.append(loop.body.pop())


def _return_at_end(tree: ast.FunctionDef) -> None:
    """Returns what the last line prints, or else the variable that is filled last."""
    last = tree.body[-1]
    if isinstance(last, ast.Expr) and (call := last.value) in _calls(last, "print") and call.args:
        tree.body[-1] = ast.Return(call.args[-1])
        return
    filled = [call.func for call in _calls(tree, "append")]
    filled += [target for node in ast.walk(tree) if isinstance(node, ast.Assign) for target in node.targets]
    if filled:
        name = max(filled, key=lambda node: node.lineno)
        while isinstance(name, ast.Subscript | ast.Attribute):
            name = name.value
        if isinstance(name, ast.Name):
            tree.body += ast.parse(f"return locals().get({name.id!r})").body


def _whole(index: Any) -> Any:
    if isinstance(index, tuple):
        return tuple(map(_whole, index))
    if isinstance(index, float | np.ndarray) and np.asarray(index).dtype == float and not np.any(index % 1):
        return int(index) if isinstance(index, float) else index.astype(int)
    return index


def _whole_indices(tree: ast.AST) -> None:
    def whole(index: ast.expr) -> ast.expr:
        if isinstance(index, ast.Tuple):
            return ast.Tuple(list(map(whole, index.elts)), ast.Load())
        if isinstance(index, ast.Slice):
            return ast.Slice(*(part and whole(part) for part in (index.lower, index.upper, index.step)))
        return index if isinstance(index, ast.Starred) else _through(_whole, index)

    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Subscript):
            node.slice = whole(node.slice)
    for call in _calls(tree, "range"):
        call.args = list(map(whole, call.args))


def _safe_logs(tree: ast.AST) -> None:
    for call in _calls(tree, "log", "log2", "log10"):
        call.args[:1] = [ast.BinOp(share, ast.Add(), ast.Constant(1e-300)) for share in call.args[:1]]


def _stacks_transposed(tree: ast.FunctionDef) -> None:
    given = {each.arg for each in tree.args.args}
    for call in _calls(tree, "array", "asarray", "stack", "vstack", "column_stack"):
        if call.args and getattr(call.args[0], "id", None) not in given:
            turned = _through(_transposed, ast.Call(call.func, call.args, call.keywords))
            call.func, call.args, call.keywords = turned.func, turned.args, []


def _transposed(array: Any) -> Any:
    return array.T


def _reversed(tree: ast.AST) -> None:
    """Turns round each choice between two scores. A test of a cut or of a constant is no such choice."""
    for call in _calls(tree, *OPPOSITES):
        field = "attr" if isinstance(call.func, ast.Attribute) else "id"
        setattr(call.func, field, OPPOSITES[getattr(call.func, field)])
    for test in [node.test for node in ast.walk(tree) if isinstance(node, ast.If)]:
        for each in ast.walk(test):
            if isinstance(each, ast.Compare) and not any(
                isinstance(side, ast.Subscript | ast.Constant) for side in (each.left, *each.comparators)
            ):
                each.ops = [REVERSES.get(type(op), type(op))() for op in each.ops]


def _most_voted(tally: Any) -> Any:
    if isinstance(tally, dict):
        return max(tally, key=tally.__getitem__)
    return max(tally, key=lambda each: each[::-1] if isinstance(each, tuple) else each)


def _max_by_votes(tree: ast.AST) -> None:
    for call in _calls(tree, "max"):
        if isinstance(call.func, ast.Name) and len(call.args) == 1 and not call.keywords:
            call.func = _through(_most_voted).func


def _fitted(*args: Any) -> tuple[Any, ...]:
    """Cuts a vector down to the length on which X and y agree."""
    arrays = [each for each in args if isinstance(each, np.ndarray)]
    tables, vectors = ({len(each) for each in arrays if each.ndim == ndim} for ndim in (2, 1))
    n = min(tables & vectors, default=None)
    return tuple(each[:n] if isinstance(each, np.ndarray) and each.ndim == 1 else each for each in args)


def _vectors_fitted(tree: ast.AST) -> None:
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.FunctionDef) and (names := ", ".join(each.arg for each in node.args.args)):
            node.body[:0] = ast.parse(f"[{names}] = {HERE}.{_fitted.__name__}({names})").body


return_after_loop = partial(_edited, _return_after_loop)
return_at_end = partial(_edited, _return_at_end)
whole_indices = partial(_edited, _whole_indices)
safe_logs = partial(_edited, _safe_logs)
stacks_transposed = partial(_edited, _stacks_transposed)
choices_reversed = partial(_edited, _reversed)
max_by_votes = partial(_edited, _max_by_votes)
vectors_fitted = partial(_edited, _vectors_fitted)


def afresh(function: Callable[..., Any], *args: Any) -> Any:
    """Empties, for this call, the lists that outlive it: globals and default arguments."""
    with ExitStack() as undo:
        for each in _own_functions(function):
            for kept in [*(each.__defaults__ or ()), *map(each.__globals__.get, _names(each.__code__))]:
                if isinstance(kept, list):
                    undo.callback(kept.__setitem__, slice(None), kept.copy())
                    kept.clear()
        return trimmed(function, *args)
