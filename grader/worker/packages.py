"""The libraries that a worker changes as they are imported, for want of a screen or of processes."""

import importlib
import os
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from . import displays, processes
from .bans import mark_refusal

PATCHES: dict[str, Callable[[Any], None]] = {
    "multiprocessing": processes.patch_multiprocessing,
    "multiprocessing.pool": processes.patch_pool,
    "multiprocessing.heap": processes.patch_heap,
    "concurrent.futures.process": processes.patch_futures,
    "matplotlib.pyplot": displays.patch_pyplot,
    "tqdm": displays.patch_tqdm,
    "pdb": displays.patch_pdb,
}


class Packages:
    """A finder that comes before those of the import system."""

    def __init__(self, draws: bool) -> None:
        """Unless it `draws`, even the plotting libraries that are installed do nothing."""
        self.draws, self.unpatched = draws, set(PATCHES)
        self.inert: set[str] = set()  # The packages that were imported as such.
        os.environ["MPLBACKEND"] = "agg"

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name.startswith("treegrade."):
            raise mark_refusal(ImportError("treegrade's own code is not for submissions"))
        if name in displays.DISPLAYS and not (self.draws and self._is_installed(name)):
            self.inert.add(name)
        if name.partition(".")[0] in self.inert or name in self.unpatched or name in displays.WIDGET_BARS:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def _is_installed(self, name: str) -> bool:
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        return any(finder.find_spec(name, None) for finder in later)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        if name.partition(".")[0] in self.inert:
            displays.make_inert(name, vars(module))
        elif name in displays.WIDGET_BARS:
            displays.make_plain_bars(vars(module))
        else:  # The real module takes this one's place.
            del sys.modules[name]
            self.unpatched.remove(name)
            PATCHES[name](importlib.import_module(name))
