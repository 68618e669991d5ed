"""Every module that a worker imports is valid on Pyodide's Python, which is older than the grader's."""

import subprocess
import sys

import pytest

from treegrade.pack.declared import BUILT_IN, declared
from treegrade.staff.handout.reachable import reachable
from treegrade.version import PACKAGE, package_files
from treegrade.wasm.runtime import PYTHON


def find_version_errors(paths):
    """Return ruff's report of newer syntax and builtins. `ast.parse(feature_version=...)` misses both."""
    target = f"--target-version=py{PYTHON.replace('.', '')}"
    options = ["--isolated", "--no-cache", "--quiet", "--select=F821", "--output-format=concise", target]
    process = subprocess.run(
        [sys.executable, "-m", "ruff", "check", *options, *paths], capture_output=True, text=True
    )
    assert bool(process.returncode) == bool(process.stdout), process.stderr
    return process.stdout


def test_worker_modules_are_valid_on_pyodide():
    files = package_files()
    harnesses = {name for each in BUILT_IN for name in declared(each, "staff.assignment", None).harnesses}
    pending = [path for path in files if path.startswith("worker/") and path.endswith(".py")]
    pending += [name.removeprefix("treegrade.").replace(".", "/") + ".py" for name in harnesses]
    paths = set()
    while pending:  # `reachable` follows names, but an import runs the whole module.
        paths.update(pending)
        pending = reachable(files, [], paths).keys() - paths
    assert {"assignments/ensembles/harnesses.py", "trees/trim.py", "worker/serve.py"} <= paths
    assert find_version_errors(PACKAGE / path for path in paths) == ""


@pytest.mark.parametrize("source", ["lazy import json", "[*row for row in [[1]]]", "frozendict()"])
def test_code_for_python_3_15_is_detected(tmp_path, source):
    (tmp_path / "module.py").write_text(source)
    assert "module.py:1:" in find_version_errors([tmp_path / "module.py"])
