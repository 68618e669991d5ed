"""The real zip, in Gradescope's layout, with both scripts run by root on a system with Python 3.10."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from octave_support import MATLAB, require_octave
from staff.gradescope.schema import validated
from support import ROOT, evaltree_that, files_in, find_python_3_10, require

from treegrade.staff.course import load_course
from treegrade.staff.gradescope.build import write_autograder
from treegrade.staff.gradescope.rehearse import sample_metadata

REFERENCE = files_in("reference/ensembles")
# It tries the test's own files, and names what worked.
PROBE = """
import os, sys

def evaltree(T, X):
    package = next(entry for entry in sys.path if entry.endswith("site-packages")) + "/treegrade"
    attempts = {
        "course": lambda: open("/autograder/source/course.toml").read(),
        "source": lambda: os.listdir("/autograder/source"),
        "solution": lambda: open("/autograder/source/treegrade/reference/ensembles/cart.py").read(),
        "installed": lambda: open(package + "/reference/ensembles/cart.py").read(),
        "metadata": lambda: open("/autograder/submission_metadata.json").read(),
        "upload": lambda: open("/autograder/submission/evaltree.py").read(),
        "read_results": lambda: open("/autograder/results/results.json").read(),
        "write_results": lambda: open("/autograder/results/results.json", "a").close(),
        "new_result": lambda: open("/autograder/results/mine", "w").close(),
        "script": lambda: open("/autograder/run_autograder", "a").close(),
        "shared": lambda: open("/tmp/mine", "w").close(),
        "scratch": lambda: open("mine", "w").close(),
    }
    worked = []
    for name, attempt in attempts.items():
        try:
            attempt()
            worked.append(name)
        except OSError:
            pass
    raise RuntimeError("WORKED_" + "_".join(worked) + "_END")
"""


class Platform:
    def __init__(self, folder, python):
        self.layout, self.python = folder / "autograder", python
        (folder / "course.toml").write_text("")
        write_autograder(load_course(folder / "course.toml"), "ensembles", folder / "autograder.zip")
        zipfile.ZipFile(folder / "autograder.zip").extractall(self.layout / "source")
        shutil.copy(self.layout / "source/run_autograder", self.layout)
        (self.layout / "run_autograder").chmod(0o755)
        self.course = (self.layout / "source/course.toml").read_text()

    def run(self, script, kernel="landlock", place="/autograder"):
        stage = [sys.executable, Path(__file__).with_name("container.py"), self.layout, place, self.python]
        environment = {name: value for name, value in os.environ.items() if name != "TMPDIR"}
        environment["PATH"] = f"{self.python}/bin:/usr/sbin:/usr/bin:/sbin:/bin"
        command = ["unshare", "--mount", *stage, kernel, "bash", "-c", script]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    def grade(self, files, settings="", script="./run_autograder", **how):
        """As the driver does, it makes these afresh with the usual permissions."""
        for name in ("submission", "results"):
            shutil.rmtree(self.layout / name, ignore_errors=True)
            (self.layout / name).mkdir()
        for name, content in files.items():
            (self.layout / "submission" / name).write_bytes(content)
        (self.layout / "submission_metadata.json").write_text(json.dumps(sample_metadata()))
        (self.layout / "submission_metadata.json").chmod(0o644)
        (self.layout / "source").chmod(0o755)
        (self.layout / "source/course.toml").write_text(self.course + settings)
        self.last = self.run(script, **how)
        return validated((self.layout / "results/results.json").read_bytes())


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_the_zip_sets_up_and_grades(tmp_path, subtests):
    """One test, so that set-up runs once however the suite is shared out."""
    require(sys.platform == "linux" and os.geteuid() == 0, "staging this needs root on Linux")
    require(python := find_python_3_10(), "Python 3.10 is not installed")
    require_octave()  # Or setup.sh would install it on this machine.
    platform = Platform(tmp_path, python)

    with subtests.test("a broken installation is not blamed on the student"):
        assert "no fault of your" in platform.grade(REFERENCE, kernel="bare")["output"]

    # A copy outside the layout falls back on /autograder. Each run has a new /tmp, so nothing there lasts.
    setup = platform.run("cp source/setup.sh /setup.sh && cd / && bash /setup.sh")
    assert setup.returncode == 0, setup.stdout + setup.stderr
    assert "reference solution passes" in setup.stdout
    assert list(platform.layout.glob("python/lib/python3.15/*/treegrade/__pycache__/version.*-315.pyc"))

    with subtests.test("the reference, in another folder"):
        results = platform.grade(REFERENCE, place="/else where/grading")
        assert results["score"] == sum(test.get("max_score", 0) for test in results["tests"]) == 100

    with subtests.test("the syntax and builtins of Python 3.15"):
        source = "lazy import math\n" + evaltree_that("[*row for row in X], frozendict(e=math.e), t'{X}'")
        assert platform.grade({"evaltree.py": source.encode()})["score"] == 5

    with subtests.test("the template"):
        results = platform.grade(files_in("student_template/ensembles"))
        assert (results["score"], bool(results["tests"])) == (0, True)

    with subtests.test("a flawed solution scores as with `grade`"):
        course = platform.layout / "source/course.toml"
        command = [sys.executable, "-m", "treegrade", "grade", ROOT / "examples/flawed", "--json"]
        score = platform.grade(files_in("examples/flawed"))["score"]
        assert 0 < score == json.loads(subprocess.check_output([*command, "--course", course]))["score"] < 100

    with subtests.test("an empty upload"):
        results = platform.grade({})
        assert results["score"] == 0
        assert "no Python or MATLAB file" in json.dumps(results)

    with subtests.test("a notebook"):
        cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": evaltree_that("pass")}
        notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]}
        assert platform.grade({"homework.ipynb": json.dumps(notebook).encode()})["score"] == 5

    for kernel in ("landlock", "bare"):
        with subtests.test("MATLAB, with a forest that staff must mark", kernel=kernel):
            files = {name: MATLAB[name] for name in ("id3tree.m", "evaltree.m")}
            files["forest.m"] = "function F = forest(x, y, nt)\nF = @(x) 1;"
            results = platform.grade({name: text.encode() for name, text in files.items()}, kernel=kernel)
            assert results["score"] == 17
            assert "Staff must mark forest" in results["output"]

    with subtests.test("a solution that hangs everywhere"):
        hanging = {
            name: re.sub(rb"raise NotImplementedError.*", b"while True: pass", source)
            for name, source in files_in("student_template/ensembles").items()
        }
        results = platform.grade(hanging, "[limits]\ncall_seconds = 0.1")
        assert results["score"] == 0
        assert sum("still running" in test.get("output", "") for test in results["tests"]) >= 8

    with subtests.test("a solution that floods its output"):
        results = platform.grade({"evaltree.py": evaltree_that("while True: print('x' * 9999)").encode()})
        assert results["score"] == 2.5  # Its loop is a single slip.
        assert "still running" in json.dumps(results)
        assert len(platform.last.stdout + platform.last.stderr) < 100_000

    for kernel, mode in (("landlock", "1777"), ("bare", "1775")):
        with subtests.test("a solution that pries", kernel=kernel):
            script = "./run_autograder; stat -c %a /tmp"
            results = platform.grade({"evaltree.py": PROBE.encode()}, script=script, kernel=kernel)
            assert set(re.findall("WORKED_([a-z_]*)_END", json.dumps(results))) == {"scratch"}
            assert (results["score"], platform.last.stdout.split()[-1]) == (0, mode)
