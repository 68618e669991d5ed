"""Import a folder of files that import each other by plain name, and leave no trace of it."""

import importlib
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "reference" / "ensembles"
TEMPLATE = ROOT / "student_template" / "ensembles"


def load_modules(folder):
    names = sorted(path.stem for path in folder.glob("*.py"))
    displaced = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.syspath_prepend(folder)
            patch.setattr(sys, "dont_write_bytecode", True)
            return {name: importlib.import_module(name) for name in names}
    finally:
        for name in names:
            sys.modules.pop(name, None)
        sys.modules.update(displaced)
