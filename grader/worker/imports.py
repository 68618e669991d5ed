"""Hooks the import statement, to enforce forbidden modules and to detect libraries that fail to load."""

import builtins
import importlib
import importlib.util
import sys
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

from .bans import Bans, is_refusal
from .limitations import mark_limitation
from .statements import is_submitted


class ImportHook:
    """Sees every import request. A finder is not asked about a module that is already loaded."""

    def __init__(self, bans: Bans) -> None:
        self.bans = bans
        self.builtin_import, self.import_module = builtins.__import__, importlib.import_module

    def install(self) -> None:
        builtins.__import__ = self._handle_import
        importlib.import_module = self._handle_import_module
        self.bans.guard_loaded_modules()

    def _handle_import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        load = partial(_load_module, self.builtin_import, name, globals, locals, fromlist, level)
        # A library's C code imports with its caller's globals, and is recognized by the empty list.
        if fromlist == [] and locals is globals is not None:
            self.bans.exempt_instruction(sys._getframe().f_back)
            return load()
        module = load() if level else self.bans.check_import(name, fromlist or (), load)
        if not globals or is_submitted(globals):
            self.bans.guard_loaded_modules()
        return module

    def _handle_import_module(self, name: str, package: str | None = None) -> Any:
        name = importlib.util.resolve_name(name, package) if package else name
        module = self.bans.check_import(name, (), partial(_load_module, self.import_module, name))
        self.bans.guard_loaded_modules()
        return module


def _load_module(load: Callable[..., Any], name: str, *args: Any) -> Any:
    """Return `load(name, *args)`. An exception that no student code took part in is a limitation."""
    try:
        return load(name, *args)
    except Exception as error:
        frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
        is_students = any(is_submitted(frame.f_globals) for frame in frames)
        if not (is_students or is_refusal(error) or isinstance(error, RecursionError)):
            prefix = "" if isinstance(error, ImportError) else f"ImportError of {name}: "
            mark_limitation(error, f"{prefix}{type(error).__name__}: {error}")
        raise
