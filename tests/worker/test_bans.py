"""A ban is the message whether or not its package is installed."""

import pytest
from support import evaltree_that

from treegrade.engine.submission import Submission
from treegrade.staff.course.definition import Course


@pytest.fixture(scope="module")
def result_of():
    with Course(forbidden=("absent.tree", "collections", "numpy.linalg", "heapq")).grader(
        only=["evaltree"]
    ) as grader:
        yield lambda source: grader.grade(Submission("test", {"evaltree.py": source.encode()}))["evaltree"]


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("from absent.tree import Tree", "Tree"),
        ("from absent.tree.inner import Tree", "Tree"),
        ("import absent.tree as tree", "tree.Tree"),
        ("from absent import metrics, tree", "tree.Tree"),
        ("import absent", "absent.tree.Tree"),
    ],
)
def test_the_rule_is_named(result_of, statement, name):
    for source in (statement + evaltree_that(name), evaltree_that(f"{statement}; {name}")):
        fault = result_of(source).faults[0]
        assert "absent.tree is a ready-made learner" in fault.text
        assert fault.diagnosis.label == "ready-made-learner"


@pytest.mark.parametrize("statement", ["from absent import metrics", "import absent.trees", "import abs"])
def test_the_rest_of_the_package_is_only_missing(result_of, statement):
    assert "No module named" in result_of(evaltree_that(statement)).faults[0].text


@pytest.mark.parametrize(
    "statement",
    [
        "from collections import Counter",
        "import collections.abc",
        "__import__('collections')",
        "import importlib; importlib.import_module('collections')",
        "exec('import heapq', {})",
        "import numpy as np; np.linalg.norm(X)",
        "from numpy import linalg",
    ],
)
def test_a_module_that_is_loaded_already_is_refused(result_of, statement):
    assert result_of(evaltree_that(statement)).faults[0].diagnosis.label == "ready-made-learner"


@pytest.mark.parametrize(
    "statement",
    [
        "import queue, sys; sys.modules['heapq'].nsmallest(1, [0])",
        "import os; getattr(os.sys.modules['collections'], 'Counter')",
        "import sys; vars(sys.modules['numpy.linalg'])['norm']",
        "import queue; queue.threading._sys.modules.get('heapq').merge",
    ],
)
def test_a_module_reached_without_an_import_holds_the_student(result_of, statement):
    result = result_of(evaltree_that(statement))
    assert result.score is None
    assert [note.holds for note in result.notes] == [True]
    assert "is forbidden, and the code reached it without an import" in result.faults[0].text


def test_a_lazy_import_is_refused_where_it_is_used(result_of):
    assert not result_of("lazy import heapq" + evaltree_that("pass")).faults
    fault = result_of("lazy import heapq" + evaltree_that("heapq.merge")).faults[0]
    assert fault.diagnosis.label == "ready-made-learner"


def test_c_code_may_use_what_is_forbidden(result_of):
    uses = "pickle.loads(pickle.dumps(inspect.OrderedDict())); sys.modules['collections'].__name__"
    assert not result_of("import inspect, pickle, sys" + evaltree_that(uses)).faults


def test_libraries_may_use_what_is_forbidden(result_of):
    uses = "difflib.get_close_matches('a', ['a']); np.polyfit([1, 2], [1, 2], 1); np.polynomial; zeros(1)"
    assert not result_of("import difflib, numpy as np\nfrom numpy import *" + evaltree_that(uses)).faults


def test_code_that_can_do_without_the_package_passes(result_of):
    guard = "try:\n    import absent\nexcept ModuleNotFoundError:\n    absent = None\n"
    assert not result_of(guard + evaltree_that("assert absent is None")).faults
