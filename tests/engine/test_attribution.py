"""A lost point needs evidence in the student's code. Any other failure is retried, or gives no score."""

import os
import shutil
import signal
import threading
import time
from dataclasses import replace

import pytest
from support import BASE, EVALTREE, evaltree_that, losses

from treegrade.engine.grading.grader import Grader
from treegrade.engine.grading.self_test import SelfTestError
from treegrade.engine.process.client import Client
from treegrade.engine.results import Outcome
from treegrade.engine.submission import Submission
from treegrade.views.html import report_page
from treegrade.views.text import report_lines

pytestmark = pytest.mark.slow

MISSING = "ModuleNotFoundError: No module named 'absent'"
# It has a mistake that a repair corrects, so grading goes on after the checks.
REPAIRABLE = EVALTREE.replace("int(T[1][node])", "T[1][node]")


@pytest.mark.parametrize(
    "source",
    [
        "import absent" + evaltree_that("absent.run()"),
        "from absent import *" + evaltree_that("run()"),
        "lazy from absent import run" + evaltree_that("run()"),
        "import absent\nSIZE = absent.SIZE\nDOUBLE = 2 * SIZE" + evaltree_that("DOUBLE"),
        "from absent import jit\n@jit" + EVALTREE,
        "from helper import run" + evaltree_that("run()"),
        evaltree_that("import absent"),
        evaltree_that("import importlib; importlib.import_module('absent')"),
        evaltree_that("try: import absent\n    except Exception: return []"),
    ],
)
def test_a_missing_library_holds_the_student_and_starts_the_report(grade, source):
    report = grade({"evaltree.py": source, "helper.py": "from absent import run"}, ["evaltree"])
    assert report.score is None
    assert [note.holds for note in report["evaltree"].notes] == [True]
    assert str(next(report_lines(report))).startswith(MISSING)
    assert report_page(report).index("ModuleNotFoundError") < report_page(report).index("<header>")


@pytest.mark.parametrize(
    "header", ["import absent", "try:\n    import absent\nexcept ImportError:\n    absent = None"]
)
def test_a_missing_library_that_is_not_used_excuses_nothing(grade, header):
    assert grade({"evaltree.py": header + evaltree_that("1 / 0")}, ["evaltree"]).score is not None


def test_the_callers_of_a_held_function_are_graded_with_the_reference(grade):
    report = grade(BASE | {"evaltree.py": evaltree_that("import absent")}, ["evaltree", "evalforest"])
    assert (report["evaltree"].score, losses(report)) == (None, {"evaltree"})


@pytest.mark.parametrize(
    "statement",
    [
        "import subprocess; subprocess.run(['true'])",
        "import os; os.fork()",
        "import socket; socket.socket()",
        "import shutil; shutil.copy('evaltree.py', 'copy.py')",
        "import os\n    try: os.fork()\n    except OSError: return []",
        "import multiprocessing; multiprocessing.Value('i', 0)",
        "import multiprocessing; multiprocessing.Event()",
        "import multiprocessing as mp; a, b = mp.Pipe(); child = mp.Process(target=a.recv); child.start(); "
        "child.join(0); b.send(1)",
        "from numpy import added_in_a_later_version",
    ],
)
def test_a_refused_operation_leaves_the_exercise_not_graded(grade, statement):
    result = grade({"evaltree.py": evaltree_that(statement)}, ["evaltree"])["evaltree"]
    assert (result.outcome, result.faults[0].code) == (Outcome.ERROR, "environment-limitation")


@pytest.mark.parametrize("attribute", ["seeding.seed", "serve.Worker._contents", "wire._encode_array"])
def test_an_exception_in_the_worker_gives_no_score(grade, attribute):
    """The submission plants the bug, as a function that belongs to the worker's package."""
    module, _, name = attribute.partition(".")
    plant = f"""exec("{name} = lambda *args: {{}}['bug']", vars(sys.modules['treegrade.worker.{module}']))"""
    source = "import numpy, sys" + evaltree_that(plant).replace("n predictions", "n numpy.array(predictions)")
    report = grade({"evaltree.py": source}, ["evaltree"])
    assert report.score is None
    assert "KeyError" in report["evaltree"].faults[0].text


def test_an_exception_that_cannot_be_printed_is_the_students(grade):
    source = "class Odd(Exception):\n    __str__ = None" + evaltree_that("raise Odd")
    assert grade({"evaltree.py": source}, ["evaltree"])["evaltree"].faults[0].text == "It raised Odd"


@pytest.fixture
def inject_fault(monkeypatch):
    """Return a function that schedules `action(client)` before the requests whose index is in `indices`."""

    def inject_fault(indices, action):
        requests, send = [], Client.send

        def send_with_fault(client, request):
            if len(requests) in indices:
                action(client)
            requests.append(request)
            send(client, request)

        monkeypatch.setattr(Client, "send", send_with_fault)
        return requests

    return inject_fault


def create_killer(signal_number):
    return lambda client: (os.kill(client.watch.process.pid, signal_number), time.sleep(0.05))


@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGINT", "SIGHUP", "SIGBUS"])
@pytest.mark.parametrize("progress", [0, 0.1, 0.5, 0.99])
def test_a_worker_that_is_killed_once_costs_nothing(grade, inject_fault, monkeypatch, name, progress):
    requests = inject_fault((), None)
    expected = grade({"evaltree.py": REPAIRABLE}, ["evaltree"])
    assert 0 < expected.score < 5
    monkeypatch.undo()
    inject_fault({int(progress * len(requests))}, create_killer(getattr(signal, name)))
    assert grade({"evaltree.py": REPAIRABLE}, ["evaltree"]) == expected


def test_a_killed_zygote_is_replaced(grade, inject_fault):
    inject_fault({3}, lambda client: client.watch.process.parent().kill())
    assert grade({"evaltree.py": EVALTREE}, ["evaltree"]).score == 5


def test_a_worker_that_is_always_killed_gives_no_score(grade, inject_fault):
    inject_fault(range(10**6), create_killer(signal.SIGKILL))
    assert grade({"evaltree.py": EVALTREE}, ["evaltree"]).score is None


def test_a_suspended_worker_is_not_charged_for_sleep(grade, inject_fault):
    def suspend(client):
        client.watch.process.suspend()
        threading.Timer(2, client.watch.process.resume).start()

    inject_fault({3}, suspend)
    assert grade({"evaltree.py": EVALTREE}, ["evaltree"]).score == 5


@pytest.fixture
def create_grader(grader):
    exercises = [exercise for exercise in grader.exercises if exercise.name == "evaltree"]
    return lambda **changes: Grader(grader.assignment, exercises, replace(grader.settings, **changes))


def test_a_deleted_scratch_directory_gives_no_score(create_grader, inject_fault):
    submission = Submission("test", {"evaltree.py": evaltree_that("open('log', 'w')").encode()})
    with create_grader() as grader:
        inject_fault({3}, lambda client: shutil.rmtree(grader.workers.scratch.path))
        assert grader.grade(submission).score is None


def test_the_self_test_names_a_promised_library_that_cannot_be_imported(create_grader):
    with pytest.raises(SelfTestError, match=f"as it imports absent: It raised {MISSING}"):
        create_grader(promised_modules=("absent",)).__enter__()


def test_the_self_test_imports_a_library_that_students_may_not(create_grader):
    with create_grader(promised_modules=("tomllib",), forbidden=("tomllib", "csv")) as grader:
        assert grader.grade(Submission("test", {"evaltree.py": EVALTREE.encode()})).score == 5
