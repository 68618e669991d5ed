"""Refuses the modules that a course forbids to the student's code. Libraries may still use them."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from types import FrameType, ModuleType
from typing import Any

from .limitations import mark_limitation
from .statements import is_submitted

BAN = "{} is a ready-made learner, which this course does not accept"
BYPASS = "ImportError: {} is forbidden, and the code reached it without an import, as through sys.modules"
# These modules import what their caller names.
INTERMEDIARIES = ("importlib", "pkgutil", "runpy", "pydoc", __name__, f"{__package__}.imports")


class Bans:
    def __init__(self, forbidden: Sequence[str]) -> None:
        self.forbidden, self.directory = forbidden, os.getcwd()
        self.packages = {name.partition(".")[0] for name in forbidden}
        self.module_count = 0  # Of `sys.modules`, when it was last scanned.
        self.exempt: tuple[int, int] | None = None  # A frame's id, and the offset of an instruction in it.

    def check_import(self, name: str, fromlist: Iterable[str], load: Callable[[], Any]) -> Any:
        """Return `load()`, which imports `name`. Raise ModuleNotFoundError if the student may not."""
        if name.partition(".")[0] not in self.packages or not _is_students(sys._getframe(), self.directory):
            return load()
        requested = [f"{name}.{member}" for member in fromlist if member != "*"] or [name]
        self._refuse_forbidden(requested)
        try:
            return self._create_view(load())
        except ModuleNotFoundError as error:
            for module in self.forbidden:
                if module.startswith(tuple(f"{package}." for package in requested)):
                    rule = f"{error.name} is not installed, and {BAN.format(module)}"
                    refusal = mark_refusal(ModuleNotFoundError(rule, name=error.name))
                    break
            else:
                raise
        raise refusal  # Outside the handler, so that the missing package is not in its chain.

    def _find_ban(self, name: str) -> str | None:
        return next((module for module in self.forbidden if f"{name}.".startswith(f"{module}.")), None)

    def _refuse_forbidden(self, names: Iterable[str]) -> None:
        for module in filter(None, map(self._find_ban, names)):
            raise mark_refusal(ModuleNotFoundError(BAN.format(module), name=module))

    def _create_view(self, value: Any) -> Any:
        """Return `value`, or for a package with a forbidden submodule, a view that lacks the submodule."""
        prefix = f"{value.__name__}." if isinstance(value, ModuleType) else None
        if not (prefix and any(module.startswith(prefix) for module in self.forbidden)):
            return value
        view = ModuleType(value.__name__, value.__doc__)

        def get_attribute(name: str) -> Any:
            self._refuse_forbidden([prefix + name])
            return vars(view).setdefault(name, self._create_view(getattr(value, name)))

        public = getattr(value, "__all__", None) or [name for name in vars(value) if name[0] != "_"]
        allowed = [name for name in public if prefix + name not in self.forbidden]
        vars(view).update(__getattr__=get_attribute, __all__=allowed)
        return view

    def exempt_instruction(self, frame: FrameType | None) -> None:
        """Let the C code that `frame` is calling use the forbidden module that it imports."""
        self.exempt = frame and (id(frame), frame.f_lasti)

    def guard_loaded_modules(self) -> None:
        """Make each loaded forbidden module refuse the student's code, however that obtained it."""
        if self.module_count == len(sys.modules) or self.packages.isdisjoint(sys.modules):
            return
        self.module_count = len(sys.modules)
        for name, module in list(sys.modules.items()):
            if type(module) is ModuleType and (ban := self._find_ban(name)):
                module.__class__ = self._create_guard_class(ban)

    def _create_guard_class(self, ban: str) -> type[ModuleType]:
        def get_attribute(module: ModuleType, name: str) -> Any:
            frame, is_metadata = sys._getframe().f_back, name.startswith("__") and name != "__dict__"
            is_students = frame and not is_metadata and is_submitted(frame.f_globals)
            if frame and is_students and self.exempt != (id(frame), frame.f_lasti):
                raise mark_limitation(mark_refusal(ImportError(BAN.format(ban))), BYPASS.format(ban))
            return ModuleType.__getattribute__(module, name)

        return type("module", (ModuleType,), {"__getattribute__": get_attribute})


def _is_students(frame: FrameType | None, directory: str) -> bool:
    """Return whether the importer is the submission, a file in `directory`, or code of no module."""
    while frame and not is_submitted(frame.f_globals):
        name = str(frame.f_globals.get("__name__"))
        if not name.startswith(INTERMEDIARIES) and name in sys.modules:
            return os.path.join(directory, frame.f_globals.get("__file__") or os.sep).startswith(directory)
        frame = frame.f_back
    return True


def mark_refusal(error: ImportError) -> ImportError:
    """Mark `error` instead of subclassing it, so that students see the type that they know."""
    vars(error)["forbidden"] = True
    return error


def is_refusal(error: BaseException) -> bool:
    """Return whether importing a forbidden module caused `error`."""
    return any(hasattr(link, "forbidden") for link in (error, error.__cause__))
