"""The pack as a student uses it."""

import json
import re
import subprocess
import sys
import threading
import zipfile
from contextlib import closing

import pytest
from support import EVALTREE, evaltree_that, exercises_run

from treegrade.intake import read_submission
from treegrade.pack.choices import CHOICES, Choices
from treegrade.pack.rechecking import Rechecker

pytestmark = pytest.mark.slow

WRONG = EVALTREE.replace("<=", "<")
PYTEST = ("-m", "pytest")


@pytest.fixture(autouse=True)
def no_plugins(monkeypatch):
    """A student has none of ours, and they are slow to load."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")


@pytest.fixture
def impatient(pack):
    choices = json.loads((pack / CHOICES).read_text())
    choices["limits"]["call_seconds"] = 0.3
    (pack / CHOICES).write_text(json.dumps(choices))


def test_from_stub_to_pass(pack, python):
    status, output = python("check.py")
    assert status == 1 and "Progress: 0 of 16" in output and "form only" in output
    (pack / "evaltree.py").write_text(WRONG)
    status, output = python("check.py")
    assert status == 1 and output.splitlines()[-1].startswith("Next: fix evaltree in evaltree.py")
    (pack / "evaltree.py").write_text(EVALTREE)
    assert python("check.py", "evaltree.py", "--html")[0] == 0
    assert "evaltree" in (pack / "report.html").read_text("utf-8")
    status, output = python("check.py", "evaltre")
    assert status == 2 and "Choose from" in output


def test_a_waiting_exercise_points_to_what_it_waits_for(pack, python):
    (pack / "forest.py").write_text(
        "from id3tree import id3tree\nforest = lambda X, y, nt: [id3tree(X, y)] * nt"
    )
    status, output = python("check.py", "forest")
    assert status == 1 and output.splitlines()[-1].startswith("Next: finish id3tree in id3tree.py")


def test_its_own_copy_wins_and_needs_nothing_of_the_staffs(pack, python):
    program = "import check, sys; check.check('evaltree'); print(*map(str, sys.modules.values()), sep='\\n')"
    ours = [line for line in python("-c", program)[1].splitlines() if "<module 'treegrade" in line]
    assert len(ours) > 20 and all(pack.name in line for line in ours)


def test_zip_holds_the_work_and_needs_readable_partners(solved, python):
    (solved / "partners.txt").write_text("Jane Doe")
    status, output = python("check.py", "evaltree", "--zip")
    assert status == 2
    status, output = python("check.py", "--zip")
    assert status == 2 and "line 1" in output and not (solved / "handin.zip").exists()
    (solved / "partners.txt").write_text("jd12")
    status, output = python("check.py", "--zip")
    assert status == 0 and "Partners: jd12" in output and "Progress: 16 of 16" in output
    work = dict(read_submission(solved).files)
    del work["entropysplit.py"]
    assert read_submission(solved / "handin.zip").files == work
    assert sorted(zipfile.ZipFile(solved / "handin.zip").namelist()) == sorted(work)


def test_zip_holds_any_document_but_not_the_packs_own_report(pack, python):
    documents = {"hw6_proofs.pdf": b"%PDF", "scans/1a.jpg": b"photo", "written.md": b"proof " * 50_000}
    (pack / "scans").mkdir()
    for name, data in documents.items():
        (pack / name).write_bytes(data)
    python("check.py", "evaltree", "--html")
    python("check.py", "--zip")
    archive = zipfile.ZipFile(pack / "handin.zip")
    assert {name: archive.read(name) for name in documents} == documents
    assert (pack / "report.html").exists() and "report.html" not in archive.namelist()


def test_zip_keeps_a_file_of_the_courses_that_was_edited(pack, python):
    with (pack / "entropysplit.py").open("a") as file:
        file.write(EVALTREE)
    python("check.py", "--zip")
    assert EVALTREE.encode() in zipfile.ZipFile(pack / "handin.zip").read("entropysplit.py")


def test_pytest_has_one_test_per_check(pack, python):
    (pack / "evaltree.py").write_text(EVALTREE)
    status, output = python(*PYTEST, "-v", "--tb=no")
    results = dict(re.findall(r"^test_homework.py::test\[(\S+)\] (\w+)", output, re.MULTILINE))
    assert status == 1
    assert results == {
        f"{each.name}-{check.name}": "PASSED" if each.name == "evaltree" else "FAILED"
        for each in Choices.of(pack).select()
        for check in each.checks
    }


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize(
    ("code", "options", "line"),
    [
        (WRONG, ["--pdb"], "return predictions"),
        ("import numpy as np\n" + evaltree_that("np.vstack([T, [[]]])"), ["--pdb"], "np.vstack"),
        (evaltree_that("while len(X): T = T"), ["--pdb"], "while len(X)"),
        (evaltree_that("breakpoint()"), [], "(breakpoint|predictions = )"),
    ],
    ids=["wrong", "raises", "endless", "breakpoint"],
)
def test_the_debugger_lands_in_the_students_code(pack, python, code, options, line):
    (pack / "evaltree.py").write_text(code)
    _, output = python(*PYTEST, "-x", "-k", "evaltree", *options, typed="p 'rows', len(T)\nq\n")
    line = line if line.startswith("(") else re.escape(line)
    assert re.search(rf"^> .*evaltree\.py\(\d+\)evaltree\(\).*\n-> {line}", output, re.MULTILINE), output
    assert "('rows', 6)" in output


@pytest.mark.usefixtures("impatient")
def test_an_endless_loop_is_interrupted_where_sigint_is_ignored(pack, python):
    """A shell's background jobs ignore it."""
    (pack / "evaltree.py").write_text(evaltree_that("while len(X): T = T"))
    script = "import pytest, signal; signal.signal(signal.SIGINT, signal.SIG_IGN); pytest.main()"
    _, output = python("-c", script, "-x", "-k", "evaltree", "--pdb", typed="q\n")
    assert "-> while len(X)" in output


def test_a_debuggers_own_breakpoint_is_reached_in_passing_code(pack, python, monkeypatch):
    (pack / "evaltree.py").write_text(EVALTREE)
    typed = "tbreak evaltree.py:3\nc\np 'rows', len(T)\nq\nq\n"
    monkeypatch.setenv("PYTEST_ADDOPTS", "-s -x -k evaltree")  # Python 3.13.0's pdb takes these for its own.
    _, output = python("-m", "pdb", *PYTEST, typed=typed)
    assert "evaltree.py(3)evaltree()" in output and "('rows', 6)" in output, output


@pytest.mark.usefixtures("impatient")
def test_an_endless_loop_does_not_hang_pytest(pack, python):
    (pack / "evaltree.py").write_text(evaltree_that("while True: pass"))
    status, output = python(*PYTEST, "-k", "evaltree")
    assert status == 1 and "still running" in output and "traceback" not in output.lower()


def test_a_notebook_is_checked_as_it_now_stands(pack, python):
    (pack / "evaltree.py").write_text(EVALTREE)
    call = 'from check import check; check("evaltree")'
    cells = ["%time x = 1", call, WRONG, "check(evaltree)", EVALTREE, "def evaltree(:", call]
    program = f"""
from IPython import InteractiveShell
for cell in {cells!r}:
    InteractiveShell.instance(ipython_dir=".ipython").run_cell(cell, store_history=True)
"""
    _, output = python("-c", program)
    assert re.findall(r"^(\w+) +evaltree ", output, re.MULTILINE) == ["PASS", "FAIL", "PASS"], output
    assert "evaltree.py has one too" in output and "Next: fix evaltree in this notebook" in output


def test_watch_runs_only_what_a_save_can_reach(solved):
    def check():
        with exercises_run() as names:
            return checker.check()[-1], names

    with closing(Rechecker(solved, ("evaltree", "evalforest", "evalboost"))) as checker:
        check()
        (solved / "evalboost.py").write_text("def evalboost(BDT, X):\n    return X[:, 0]\n")
        report, names = check()
        assert names == ["evalboost"] and report["evalboost"].faults
        with (solved / CHOICES).open("a") as file:  # As an update changes it.
            file.write("\n")
        assert check() == (report, ["evaltree", "evalforest", "evalboost"])


def test_watch_checks_again_on_save(pack):
    command = [sys.executable, "check.py", "evaltree", "--watch"]
    with subprocess.Popen(command, cwd=pack, stdout=subprocess.PIPE, encoding="utf-8") as watcher:
        give_up = threading.Timer(60, watcher.kill)
        give_up.start()

        def screen():
            lines = []
            while (line := watcher.stdout.readline()) and not line.startswith("Watching"):
                lines.append(line)
            return "".join(lines)

        try:
            assert "Next: write evaltree" in screen()
            (pack / "draft").write_text(EVALTREE)
            (pack / "draft").replace(pack / "evaltree.py")
            assert "PASS" in screen()
        finally:
            give_up.cancel()
            watcher.kill()
