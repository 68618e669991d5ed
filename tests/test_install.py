"""The package works away from its checkout."""

import json
import shutil
import subprocess
import sys

import pytest
from support import ROOT

from treegrade import version


@pytest.mark.slow
def test_the_wheel_grades(tmp_path):
    expected = version.checks_version.__wrapped__()
    ignored = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    source, target = shutil.copytree(ROOT, tmp_path / "source", ignore=ignored), tmp_path / "site-packages"
    install = [
        "install",
        "--quiet",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--target",
        target,
        source,
    ]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    shutil.rmtree(source)
    assert {path.name for path in target.iterdir() if not path.suffix} == {"bin", "treegrade"}

    script = "import treegrade.cli as cli; assert 'site-packages' in cli.__file__; cli.main()"
    command = [sys.executable, "-c", script, "grade", "treegrade/reference/ensembles", "--json"]
    assert json.loads(subprocess.check_output(command, cwd=target))["score"] == 100

    command = [sys.executable, "-c", "from treegrade.version import *; print(checks_version())"]
    assert subprocess.check_output(command, cwd=target, text=True).strip() == expected


@pytest.mark.parametrize(
    "changed",
    ["data/iris.csv", "student_template/concepts/answers.txt", "reference/ensembles/cart.py", "api.py"],
)
def test_the_version_follows_every_file_but_not_its_line_ends(tmp_path, monkeypatch, changed):
    expected = version.checks_version.__wrapped__()
    for name, data in version.package_files().items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data.replace(b"\n", b"\r\n"))
    monkeypatch.setattr(version, "PACKAGE", tmp_path)
    monkeypatch.setattr(version, "files", lambda package: tmp_path / package.partition(".")[2])
    assert version.checks_version.__wrapped__() == expected
    with (tmp_path / changed).open("ab") as file:
        file.write(b"1")
    assert version.checks_version.__wrapped__() != expected
