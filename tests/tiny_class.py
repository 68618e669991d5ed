"""Tiny handins of fictional students, for the tests of the runner."""

import time

import psutil
from support import EVALTREE

from treegrade.engine.submission import Submission
from treegrade.staff.batch.model import Handin, Person
from treegrade.staff.batch.regrade import grade_all
from treegrade.staff.batch.store import Store
from treegrade.staff.course.definition import Course
from treegrade.staff.execution.scheduler import Job

JOB = Job(Course(), "ensembles", ["evaltree"])
WRONG = EVALTREE.replace("<=", "<")
CRASHING = "import os\ndef evaltree(T, X):\n    os._exit(3)\n"


def handin(key, code=EVALTREE, partners="", notes=()):
    files = {"evaltree.py": code.encode(), "partners.txt": partners.encode()}
    return Handin(key, (Person(key),), lambda: Submission(key, files, notes))


def varied(size):
    return [handin(f"s{n}", f"{(EVALTREE, WRONG, CRASHING)[n % 3]}# {n}") for n in range(size)]


def run(out, handins, job=JOB, jobs=1, **options):
    """The keys that were graded, and every record."""
    with Store(out) as store:
        graded = grade_all(handins, job, store, jobs, **options)
        return graded, {each.key: store.load(each.key) for each in handins}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
