"""No course's seed can let a known mistake in a tree exercise pass: a case that is never drawn catches it."""

import copy
import pickle
import pkgutil
import sys
from types import ModuleType

import numpy as np
import pytest

from treegrade.assignments.ensembles.staff.assignment import ASSIGNMENT
from treegrade.engine.checks import Wrong
from treegrade.engine.results import Fault
from treegrade.staff.audit import known
from treegrade.staff.course.built_in import known_folder

FOLDER = known_folder("ensembles")
BASE = known.base(FOLDER) | {path.name: path.read_bytes() for path in ASSIGNMENT.given}
NAMES = "id3tree", "cart_tree", "evaltree", "evalforest", "evalboost", "prunetree"
EXERCISES = {each.name: each for each in ASSIGNMENT.exercises if each.name in NAMES}
MISTAKES = [
    each
    for each in known.catalogue(FOLDER)
    if each.exercise in NAMES
    and each.name.startswith(("id3-", "cart-", "eval", "equal-", "prune-"))
    and each.name
    not in ("evaltree-endless-on-a-leaf", "evaltree-missing", "evaltree-exits")  # These need a worker.
]


def fixed(check):
    drawn = [list(check.cases(np.random.default_rng(seed))) for seed in range(3)]
    return [cases[0] for cases in zip(*drawn, strict=True) if len(set(map(pickle.dumps, cases))) == 1]


class InProcess:
    """Runs the catalogue's own code without a worker, which is many times as fast."""

    def __init__(self, exercise, files, monkeypatch):
        for name in ("entropysplit", "evaltree", exercise.file.removesuffix(".py")):
            self.module = ModuleType(name)
            exec(files[f"{name}.py"], vars(self.module))
            monkeypatch.setitem(sys.modules, name, self.module)

    def fit(self, case):
        return case

    def call(self, name, *args, via=None, time_factor=1):
        given, function = copy.deepcopy(args), getattr(self.module, name)
        before = pickle.dumps(given)
        try:
            value = pkgutil.resolve_name(via)(function, *given) if via else function(*given)
        except Exception as error:
            raise Wrong(Fault("It raised an error.", code="crashed")) from error
        if pickle.dumps(given) != before:
            raise Wrong(Fault("It changed an argument."))
        return value


@pytest.fixture(scope="module")
def is_caught():
    cases = {name: [(check, fixed(check)) for check in each.checks] for name, each in EXERCISES.items()}

    def is_caught(name, files, monkeypatch):
        student = InProcess(EXERCISES[name], files, monkeypatch)
        try:
            return any(list(check.judge(student, case)) for check, each in cases[name] for case in each)
        except Wrong:
            return True

    return is_caught


@pytest.mark.parametrize("name", NAMES)
def test_the_fixed_cases_pass_right_work(is_caught, name, monkeypatch):
    assert not is_caught(name, BASE, monkeypatch)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda each: each.name)
def test_a_fixed_case_catches_each_known_mistake(is_caught, mistake, monkeypatch):
    assert is_caught(mistake.exercise, mistake.apply(BASE), monkeypatch)
