"""The script that starts a worker, or the warm process from which workers are forked.

It runs under `python -S`, so the settings in its one argument decide all that it can import.
"""

import importlib
import importlib.util
import json
import site
import sys
from pathlib import Path
from types import ModuleType
from typing import Any


def prepare(settings: dict[str, Any]) -> ModuleType:
    """Gives the module that plays the role."""
    package = Path(__file__).parents[1]
    sys.path[:] = sys.path[1:] + settings["path"]
    site.setquit()

    spec = importlib.util.spec_from_file_location("treegrade", package / "__init__.py")
    assert spec is not None
    sys.modules["treegrade"] = importlib.util.module_from_spec(spec)
    for name in settings["preload"]:
        importlib.import_module(name)
    role = importlib.import_module(f"treegrade.worker.{settings['role']}")
    importlib.import_module("treegrade.worker.portable").install(settings.get("libraries"), settings["path"])
    return role


if __name__ == "__main__":
    settings = json.loads(sys.argv.pop())
    prepare(settings).main(settings)
