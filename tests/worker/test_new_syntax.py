"""Correct code that uses the syntax of Python 3.14 and 3.15 scores full marks."""

import json

import pytest
from support import evaltree_that

from treegrade.worker import statements

HELPER = "def helper():\n    return 1\n"
# A prelude, and a statement that the graded function runs.
PROGRAMS = {
    "lazy import": ("lazy import json, absent, os.path as p", "assert json.dumps(1) + p.sep == '1/'"),
    "lazy from": ("lazy from fractions import Fraction as F, absent", "assert F(2, 2) == 1"),
    "lazy submodule": ("lazy import xml.dom", "assert xml.dom.Node"),
    "lazy own module": ("lazy import tools", "assert tools.helper() == 1"),
    "lazy own name": ("lazy from tools import helper", "assert helper() == 1"),
    "lazy relative name": ("lazy from .tools import helper", "assert helper() == 1"),
    "lazy relative module": ("lazy from . import tools", "assert tools.helper() == 1"),
    "lazy in a branch": ("if True:\n    lazy import tools", "assert tools.helper() == 1"),
    "lazy modules": ("__lazy_modules__ = ['absent', 'tools']\nimport absent, tools", "tools.helper()"),
    "forward reference": ("def f(x: Later) -> absent.Type:\n    return x\nclass Later: ...", "f(1)"),
    "conditional annotation": ("if True:\n    ONE: Absent = 1", "assert ONE == 1"),
    "dataclass": (
        "from dataclasses import dataclass\n@dataclass(slots=True)\n"
        "class Node[T]:\n    value: T\n    left: Node[T] | None = None",
        "assert Node(1).left is None",
    ),
    "named tuple": (
        "from typing import NamedTuple\nclass Pair[T](NamedTuple):\n    first: T\n    rest: Pair | None",
        "assert Pair(1, None).first == 1",
    ),
    "annotationlib": (
        "import annotationlib\nKind = type(1)\ndef f(x: Kind): ...",
        "assert annotationlib.get_annotations(f, eval_str=True) == {'x': int}",
    ),
    "single dispatch": (
        "from functools import singledispatch\n@singledispatch\ndef f(x):\n    return 0\n"
        "@f.register\ndef _(x: int):\n    return 1",
        "assert f(5) == 1",
    ),
    "type parameters": ("def f[T: Absent, *Ts, **P = ...](x: T) -> T:\n    return x", "assert f(1) == 1"),
    "type alias": (
        "type Kind[T] = Base | list[T]\nBase = type(1)",
        "assert Kind.__value__.__args__[0] is int",
    ),
    "t-string": ("ONE = int('1')\nif True: TEXT = t'{ONE!r:>{ONE}}'; x = 1", "assert TEXT.values == (1,)"),
    "unpacking": (
        "ROWS = list([[1], [2]])\nFLAT = [*row for row in ROWS]\nBOTH = {**d for d in ({1: 1}, {2: 2})}",
        "assert FLAT == [*BOTH] == list(*row for row in ROWS)",
    ),
    "except": ("try:\n    ONE = int('x')\nexcept ValueError, TypeError:\n    ONE = 1", "assert ONE == 1"),
    "builtins": ("TABLE = frozendict(a=1)\nMISSING = sentinel('MISSING')", "assert TABLE.get(0, MISSING)"),
    "comprehension variable": ("ONE = int('1')", "assert [ONE for ONE in (1,)] == [ONE]"),
}


@pytest.mark.parametrize("is_notebook", [False, True])
@pytest.mark.parametrize("name", PROGRAMS)
def test_new_syntax_scores_full_marks(grade, name, is_notebook):
    prelude, statement = PROGRAMS[name]
    source = f"{prelude}\n{evaltree_that(statement)}"
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": f"%matplotlib inline\n{source}"}]})
    files = {"homework.ipynb": notebook} if is_notebook else {"evaltree.py": source}
    report = grade(files | {"tools.py": HELPER}, ["evaltree"])
    assert report.score == report.max_score, (report["evaltree"].faults, report.notes)


def test_a_comprehension_variable_does_not_replace_a_graded_function(grade):
    report = grade({"evaltree.py": evaltree_that("pass") + "\n[evaltree for evaltree in ()]"}, ["evaltree"])
    assert report.score == report.max_score


@pytest.mark.parametrize(
    ("source", "binds", "reads"),
    [
        ("x: Kind = one", {"x"}, {"one"}),
        ("def f[T](x: T = one) -> T:\n    return two", {"f"}, {"one", "two"}),
        ("type Rows[T] = Base[T]", {"Rows"}, {"Base"}),
        ("flat = [*row for row in rows]", {"flat"}, {"rows"}),
        ("def f():\n    return [one for one in two], one", {"f"}, {"one", "two"}),
        ("def f():\n    return [one for one in two], [one for _ in two]", {"f"}, {"one", "two"}),
        ("row = [row for row in rows]", {"row"}, {"rows"}),
        ("text = t'{one:{two}}'", {"text"}, {"one", "two"}),
    ],
)
def test_global_names_of_a_statement(source, binds, reads):
    (statement,) = statements.read("a.py", source)
    assert statement.binds == binds and statement.reads >= reads
