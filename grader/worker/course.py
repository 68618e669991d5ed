"""Runs a course's functions beside the student's code, which they reach through their first argument."""

import __future__

import linecache
import sys
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

from .loader import COURSE, Loader, NotLoaded
from .script import ScriptRun, parse_script_run


class Code:
    """`code.NAME` is the student's top-level NAME, and `code.script` runs one of their files."""

    def __init__(self, loader: Loader, run_script: Callable[..., Any]) -> None:
        """`run_script(file, args, files, stdin)` returns what `script.run_script` does."""
        self.__loader, self.__run_script = loader, run_script

    def script(
        self, file: str, /, *args: object, files: Mapping[str, str | bytes] | None = None, stdin: str = ""
    ) -> ScriptRun:
        result = self.__run_script(file, tuple(map(str, args)), dict(files or {}), stdin)
        return parse_script_run(file, result, NotLoaded.as_explained)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self.__loader.look_up(name)


class CourseFiles:
    """Each holds only the statements that the judge has sent of it."""

    def __init__(self) -> None:
        self.modules: dict[int, ModuleType] = {}

    def define(self, file: int, source: str) -> None:
        name = f"_course_{file}"
        module = sys.modules[name] = self.modules.setdefault(file, ModuleType(name))
        origin = f"{COURSE} {len(linecache.cache)}"
        linecache.cache[origin] = len(source), None, source.splitlines(keepends=True), origin
        exec(compile(source, origin, "exec", __future__.annotations.compiler_flag), vars(module))

    def function(self, file: int, name: str) -> Callable[..., Any]:
        function: Callable[..., Any] = getattr(self.modules[file], name)
        return function
