"""What the host's Python has and Pyodide's lacks is never charged. A real error is."""

import json

import pytest
from support import EVALTREE, evaltree_that

from treegrade.worker.wasm_api import MISSING, describe_name

pytestmark = pytest.mark.slow

INCORRECT = EVALTREE.replace("<=", "<")
UNPACKING = "[*row for row in [[1]]]"


def make_notebook(*sources):
    return json.dumps({"cells": [{"cell_type": "code", "source": source} for source in sources]})


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (evaltree_that(UNPACKING), "syntax"),
        (f"(ONE,) = {UNPACKING}" + evaltree_that("ONE"), "syntax"),
        (f"ROWS = []\nROWS.extend({UNPACKING})" + evaltree_that("if not ROWS: return None"), "syntax"),
        (EVALTREE.replace("evaltree", "f") + f"\n(evaltree,) = {UNPACKING} and [f]", "syntax"),
        (evaltree_that(f"eval({UNPACKING!r})"), "syntax"),
        (evaltree_that("frozendict(a=1)"), "lacks frozendict"),
        ("NOTHING = sentinel('NOTHING')" + evaltree_that("NOTHING"), "lacks sentinel"),
        (evaltree_that("try: frozendict()\n    except Exception: return None"), "lacks frozendict"),
        ("import math.integer" + evaltree_that("math.integer.gcd(2, 4)"), "lacks math.integer"),
        ("from math import fmax" + evaltree_that("fmax(1, 2)"), "lacks math.fmax"),
        ("from math import *" + evaltree_that("fmax(1, 2)"), "lacks math.fmax"),
        ("import math" + evaltree_that("math.signbit(1)"), "lacks math.signbit"),
        (evaltree_that("bytearray(2).take_bytes()"), "lacks bytearray.take_bytes"),
        (evaltree_that("(row for row in X).gi_state"), "lacks generator.gi_state"),
        (evaltree_that("b'a'.replace(b'a', b'b', count=1)"), "replace differs"),
        ("import json" + evaltree_that("json.loads('[]', array_hook=tuple)"), "differs"),
        ("from collections import Counter" + evaltree_that("Counter() ^ Counter()"), "Counter differs"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_correct_code_that_needs_the_host_version_is_not_graded(grade, grade_in_wasm, source, cause):
    files = {"evaltree.py": source}
    assert grade(files, ["evaltree"]).score == 5
    report = grade_in_wasm(files, ["evaltree"])
    assert report.score is None
    assert cause in report["evaltree"].faults[0].text


def test_new_syntax_in_a_notebook_is_not_charged(grade_in_wasm):
    notebook = make_notebook("%matplotlib inline", evaltree_that(UNPACKING))
    assert grade_in_wasm({"work.ipynb": notebook}, ["evaltree"]).score is None


@pytest.mark.parametrize(
    ("source", "expected_score"),
    [
        ("lazy import math\nlazy from math import pi" + evaltree_that("math.sin(pi)"), 5),
        (f"lazy import math\n{INCORRECT}", 4),
        (f"{EVALTREE}\nprint({UNPACKING}, frozendict())", 5),
    ],
    ids=["lazy import", "lazy import in incorrect code", "demo code"],
)
def test_new_features_that_cause_no_failure_are_graded(grade_in_wasm, source, expected_score):
    assert grade_in_wasm({"evaltree.py": source}, ["evaltree"]).score == expected_score


@pytest.mark.parametrize(
    "statement",
    [
        "if X",
        f"{UNPACKING} = 1",
        "lazy import math",
        "eval('1 +')",
        "frozen_dict()",
        "from math import fmaximum",
        "import math; math.sine(1)",
        "[].push(1)",
        "None.shape",
        "len(X, 1)",
        "max(1, 2, axis=0)",
        "sorted([], reversed=True)",
        "[].append(1, 2)",
        "int([1])",
        "range(1.5)",
        "range()",
        "{}.get()",
        "{}.pop(1, 2, 3)",
        "None + 1",
        "[1] - [1]",
        "{}[[1]]",
        "'a'.split(1, 2, 3)",
    ],
)
def test_a_real_error_is_charged(grade, grade_in_wasm, statement):
    files = {"evaltree.py": evaltree_that(statement)}
    assert grade_in_wasm(files, ["evaltree"]).score == grade(files, ["evaltree"]).score < 5


def test_an_unstarted_exercise_scores_zero(grade_in_wasm):
    assert grade_in_wasm({"evaltree.py": "if X\nprint(undefined)"}, ["evaltree"]).score == 0


@pytest.mark.parametrize("name", ["pytest:", "this:", "unittest:__main__", "json.__main__:"])
def test_only_standard_modules_without_side_effects_are_imported(name):
    assert describe_name(name) == MISSING
