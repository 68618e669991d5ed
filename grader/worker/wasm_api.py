"""Describes names of the standard library, so that two versions of Python can be compared.

As a script, it prints the description of each name in its arguments. It imports nothing of treegrade's.
"""

import importlib
import inspect
import operator
import sys
from contextlib import suppress
from inspect import Parameter
from typing import Any

MISSING, PRESENT = "missing", "present"
VARIADIC: dict[object, str] = {Parameter.VAR_POSITIONAL: "*", Parameter.VAR_KEYWORD: "**"}
OPERATORS = {f"__{name.rstrip('_')}__" for name in operator.__all__} | {"__class_getitem__"}
# Importing these runs a program.
PROGRAMS = {"__main__", "antigravity", "idlelib", "test", "this", "turtledemo"}


def is_standard(module: str) -> bool:
    parts = module.split(".")
    return parts[0] in sys.stdlib_module_names and PROGRAMS.isdisjoint(parts)


def describe_object(value: Any) -> str:
    """Return a word for each use that `value` supports: each keyword, argument count and operator."""
    words = {PRESENT}
    with suppress(TypeError, ValueError):
        parameters = inspect.signature(value).parameters.values()
        positional = [item for item in parameters if item.kind < Parameter.VAR_POSITIONAL]
        required_count = sum(item.default is Parameter.empty for item in positional)
        words.update(map(str, range(required_count, len(positional) + 1)))
        words.update(
            VARIADIC.get(item.kind, item.name) for item in parameters if item.kind != item.POSITIONAL_ONLY
        )
    if isinstance(value, type):
        words.update(OPERATORS.intersection(dir(value)))
    return " ".join(sorted(words))


def describe_name(name: str) -> str:
    """`name` is `module:qualified.name`, or `module:` for the module itself."""
    module, _, path = name.partition(":")
    if not is_standard(module):
        return MISSING
    with suppress(ImportError):  # `from package import module` looks like an attribute.
        if is_standard(submodule := f"{module}.{path}"):
            importlib.import_module(submodule)
    try:
        value: Any = importlib.import_module(module)
        first, *others = path.split(".")
        if first:
            value = (
                _find_class(module, first) if others and not hasattr(value, first) else getattr(value, first)
            )
        for attribute in others:
            value = getattr(value, attribute)
    except ImportError, AttributeError:
        return MISSING
    return describe_object(value)


def _find_class(module: str, name: str) -> type:
    """Some classes, such as `generator`, are not attributes of their module."""
    for candidate in object.__subclasses__():
        if (candidate.__module__, candidate.__name__) == (module, name):
            return candidate
    raise AttributeError(name)


if __name__ == "__main__":
    print(*map(describe_name, sys.argv[1:]), sep="\n")
