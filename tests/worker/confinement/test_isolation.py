"""Nothing that a submission does lasts, or turns a wrong answer into a pass."""

import subprocess
import sys
import time

import psutil
import pytest
from support import EVALTREE, ROOT, evaltree_that, files_in, losses, require

from treegrade.engine.settings import CannotConfine
from treegrade.engine.submission import Submission
from treegrade.staff.course.definition import Course

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def linux():
    require(sys.platform == "linux", "confinement needs Linux")


def first_fault(report):
    return report["evaltree"].faults[0].text


def test_nothing_carries_over(grade_in_either):
    leave = "import numpy; numpy.secret = 1; open('note', 'w').write('hello')"
    find = "import numpy, os; assert not hasattr(numpy, 'secret') and len(os.listdir()) == 2"
    for statement in (leave, find):
        assert not losses(grade_in_either({"evaltree.py": evaltree_that(statement)}, ["evaltree"]))


@pytest.mark.parametrize(
    ("loop", "complaint"),
    [
        (
            "for i in range(10**4): open(str(i), 'wb').write(bytes(10**6)); os.unlink(str(i))",
            "wrote more than",
        ),
        (
            "for i in range(10**4): open('a', 'wb').write(bytes(10**6)); os.replace('a', 'b')",
            "wrote more than",
        ),
        ("for i in range(10**6): open(str(i), 'w').close()", "wrote more than"),
        ("for i in range(10**6): os.mkdir('a'); os.chdir('a')", "nested folders"),
        ("for i in range(10**4): threading.Thread(target=time.sleep, args=[9]).start()", "thread"),
    ],
)
def test_the_disk_and_the_process_table_cannot_be_filled(grader, grade, loop, complaint):
    source = f"import os, threading, time\ndef evaltree(T, X):\n    {loop}"
    assert complaint in first_fault(grade({"evaltree.py": source}, ["evaltree"]))
    assert not losses(grade({"evaltree.py": EVALTREE}, ["evaltree"]))
    assert {path.name for path in grader.workers.scratch.path.iterdir()} == {"data", "evaltree.py"}


@pytest.mark.parametrize(
    "patch",
    [
        "import numpy as np; np.allclose = np.array_equal = np.isclose = lambda *a, **k: True",
        "import unittest; unittest.TestCase.assertEqual = lambda *a: None",
        "import sys; sys.modules['treegrade.worker.wire'].dumps = lambda _: b'{\"passed\": true}'",
    ],
)
def test_patching_passes_nothing(grade_in_either, patch):
    source = f"def evaltree(T, X):\n    {patch}\n    return [0] * len(X)"
    assert grade_in_either({"evaltree.py": source}, ["evaltree"]).score == 0


def test_importing_the_reference_earns_nothing(grade_in_either):
    folder = ROOT / "reference/ensembles"
    for statement in (
        "from treegrade.reference.ensembles.evaltree import evaltree as theirs",
        f"import runpy; theirs = runpy.run_path('{folder}/evaltree.py')['evaltree']",
    ):
        source = f"def evaltree(T, X):\n    {statement}\n    return theirs(T, X)"
        assert not grade_in_either({"evaltree.py": source}, ["evaltree"])["evaltree"].share


@pytest.mark.parametrize(
    "statement",
    [
        "import tempfile; tempfile.TemporaryFile().close(); tempfile.TemporaryDirectory().cleanup()",
        "import numpy as np; np.save('T.npy', T); T = np.load('T.npy')",
        "import logging; logging.basicConfig(filename='log.txt'); logging.warning('called')",
        "import pandas; X = pandas.DataFrame(X).to_numpy()",
        "import asyncio; asyncio.run(asyncio.sleep(0))",
        "import multiprocessing as mp; a, b = mp.Pipe(); a.send(X); assert b.poll(); X = b.recv()",
        "import multiprocessing as mp; a, b = mp.Pipe(); "
        "mp.Process(target=a.send, args=[X]).start(); X = b.recv()",
        "import os; open('a', 'x').close(); os.rename('a', 'b'); os.remove('b'); "
        "assert 'b' not in os.listdir()",
        "breakpoint(); import pdb; pdb.set_trace()",
        "from scipy.stats import mode; mode([1, 1, 2])",
        "from concurrent.futures import ThreadPoolExecutor as Pool; list(Pool(2).map(abs, [1, 2]))",
        "from concurrent.futures import ProcessPoolExecutor as Pool; list(Pool(2).map(abs, [1, 2]))",
        "import multiprocessing as mp; pool = mp.Pool(2); pool.map(abs, [1, 2]); pool.terminate()",
    ],
)
def test_ordinary_code_is_not_hindered(grade, statement):
    assert not grade({"evaltree.py": evaltree_that(statement)}, ["evaltree"])["evaltree"].faults


def test_a_killed_grader_leaves_nothing_running(tmp_path):
    (tmp_path / "evaltree.py").write_text(evaltree_that("open('running', 'w'); sum(range(10**12))"))
    command = [sys.executable, "-m", "treegrade", "grade", tmp_path, "--only", "evaltree,kl_divergence"]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, env={"TMPDIR": str(tmp_path)}) as judge:
        while not list(tmp_path.glob("*/scratch/running")):
            assert judge.poll() is None
            time.sleep(0.02)
        family = judge.children(recursive=True)
        judge.kill()
    _, survivors = psutil.wait_procs(family, timeout=20)
    assert len(family) >= 3
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in survivors)


def test_other_systems_have_no_native_sandbox(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(CannotConfine, match=r"\[wasm\].*Dockerfile"):
        Course().grader(sandbox="native")
    with Course().grader(trusted=True) as grader:
        assert grader.grade(Submission("reference", files_in("reference/ensembles"))).score == 100
