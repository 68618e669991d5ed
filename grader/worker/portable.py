"""Makes code behave alike in the pack and at grading.

Every worker supplies aliases for names that the libraries have removed. The pack's worker also withholds the
libraries that grading lacks, so that code which needs one fails there first.
"""

import builtins
import sys
from collections.abc import Callable, Collection, Sequence
from functools import cache, wraps
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from .versions import ALIASES

SHADOWING = {*vars(builtins), "math", "product"}  # `import *` must not put an alias in place of these.


def install(libraries: Collection[str] | None = None, folders: Collection[str] = ()) -> None:
    """Of what is installed in `folders`, only `libraries` can be imported. With None, nothing is withheld."""
    finder = PortableFinder(libraries, folders)
    PathFinder.find_spec = finder.find_spec  # type: ignore[assignment]
    for name in finder.adjusted & sys.modules.keys():
        finder.adjust(sys.modules[name])


class PortableFinder:
    """Stands before the finder of installed modules, also for code that asks that one directly."""

    def __init__(self, libraries: Collection[str] | None, folders: Collection[str]) -> None:
        self.libraries, self.folders, self.find_plainly = libraries, folders, PathFinder.find_spec
        self.adjusted = {"scipy.stats"} | {key.partition(":")[0] for key in ALIASES}

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if self.libraries is not None and "." not in name and name not in self.libraries:
            path = [each for each in path or sys.path if each not in self.folders]
        spec = self.find_plainly(name, path, target)
        if spec and spec.loader and name in self.adjusted:
            run = spec.loader.exec_module

            def run_and_adjust(module: ModuleType) -> None:
                run(module)
                self.adjust(module)

            spec.loader.exec_module = run_and_adjust  # type: ignore[method-assign]
        return spec

    def adjust(self, module: ModuleType) -> None:
        for key, aliases in ALIASES.items():
            home, _, kind = key.partition(":")
            if home == module.__name__:
                _supply(module, getattr(module, kind) if kind else module, aliases)
        if module.__name__ == "scipy.stats":
            vars(module)["mode"] = _either_way(module.mode)


def _supply(module: ModuleType, owner: Any, aliases: dict[str, str]) -> None:
    present = dir(owner) if isinstance(owner, type) else vars(owner)
    namespace = vars(module) | {"builtins": builtins}
    for name in aliases.keys() - present:
        setattr(owner, name, eval(aliases[name], namespace))
    if owner is module:
        starred = {*module.__all__, *aliases} - (aliases.keys() & SHADOWING)
        vars(module)["__all__"] = sorted(starred)


def _either_way(mode: Callable[..., Any]) -> Callable[..., Any]:
    """Before SciPy 1.11 the mode of a vector was an array of one, and handouts still take `.mode[0]`."""

    @wraps(mode)
    def lenient(*args: Any, **options: Any) -> Any:
        result = mode(*args, **options)
        return (
            result if result.mode.ndim else result._make(_indexable(each.dtype.type)(each) for each in result)
        )

    return lenient


@cache
def _indexable(kind: type) -> type:
    return type(
        kind.__name__,
        (kind,),
        {"__getitem__": lambda number, index: kind(number) if index == () else kind(number)[None][index]},
    )
