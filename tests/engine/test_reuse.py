"""A regrade keeps what it can of an earlier report, and always ends as a clean run does."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, exercises_run

from treegrade.api import Assignment, Check, Exercise, compare
from treegrade.engine.grading.grader import Grader
from treegrade.engine.grading.reach import Reach
from treegrade.engine.limits import Limits
from treegrade.engine.settings import Settings
from treegrade.engine.submission import Submission
from treegrade.staff.course.definition import Course

pytestmark = pytest.mark.slow


def by_the_course(code, x):
    return code.half(x) + code.offset()


def exercise(name, right, uses=(), call=None):
    def judge(student, x):
        yield from compare(call(student, x) if call else student.call(name, x), right(x))

    checks = Check("small", "Small", judge, lambda rng: [2]), Check("large", "Large", judge, lambda rng: [8])
    return Exercise(name, name, 1, f"{name}.py", (name,), checks, uses)


# `triple` is graded before the function that it uses, and `square`'s check calls one that it does not name.
ASSIGNMENT = Assignment(
    "sums",
    "Sums",
    (
        exercise("triple", lambda x: 3 * x, ("double",)),
        exercise("double", lambda x: 2 * x),
        exercise("quadruple", lambda x: 4 * x, ("double",)),
        exercise("half", lambda x: x / 2, call=lambda student, x: student.run(by_the_course, x)),
        exercise("square", lambda x: x * x, call=lambda s, x: s.call("square", x) + s.call("half", 0)),
    ),
    stand_ins={"double": lambda x: 2 * x},
)
NAMES = [each.name for each in ASSIGNMENT.exercises]


def function(name, *lines, before=""):
    body = "".join(f"    {line}\n" for line in lines)
    return f"import math, numpy as np{', helper' * ('helper' in body)}\n{before}\ndef {name}(x):\n{body}"


USES_DOUBLE = "from double import double"
# The first of each is right.
VERSIONS = {
    "double.py": [
        function("double", "return 2 * x"),
        function("double", "return x + x"),
        function("double", "return x + 2"),
        function("double", "return 2 * x / (x == 2)"),
        function("double", "return 2 * x / (x == 2)", before="\n\n"),
        function("double", "return helper.times(x, 2)"),
        function("double", "pass"),
        function("double", "math.pi = 3", "return 2 * x"),
        function("double", "lib = math", "lib.pi = 3", "return 2 * x"),
        function("double", "np.seterr(all='raise')", "return 2 * x"),
        function("double", "helper.SEEN.append(x)", "return 2 * x"),
        function("double", "return helper.warn(2 * x)"),
        function("double", "return 2 * x") + "math.pi = 3\n",
        function("double", "return 2 * x") + "def square(x):\n    return 0\n",
    ],
    "triple.py": [
        function("triple", "return 3 * x"),
        function("triple", "return double(x) + x", before=USES_DOUBLE),
        function("triple", "return double(x) + 2", before=USES_DOUBLE),
        function("triple", "return 3 * x") + "print(triple(1))\n",
        function("triple", "return 3 * x") + "import helper\nhelper.FACTOR = 2\n",
        function("triple", "return 3 * x")
        + "if __name__ == '__main__':\n    import helper\n    helper.FACTOR = 2\n",
        "def triple(x:\n",
    ],
    "quadruple.py": [
        function("quadruple", "return double(double(x))", before=USES_DOUBLE),
        function("quadruple", "return 2 * double.double(x)", before="import double"),
        function("quadruple", "return 2 * twice(x)", before=f"{USES_DOUBLE} as twice"),
        function("quadruple", "return 2 * double(x)", before="from double import *"),
        function("quadruple", "return getattr(helper, 'ti' + 'mes')(x, 4)"),
        function("quadruple", "return helper.times(x, 2 * helper.FACTOR)"),
        function("quadruple", "return helper.warn(0)"),
    ],
    "half.py": [
        function("half", "return x / 2"),
        function("half", "return x / 2 + 1"),
        function("half", "return x / 2 * (math.pi > 3)"),
        function("half", "return x / 2 + len(helper.SEEN)"),
    ],
    "square.py": [
        function("square", "return x * x"),
        function("square", "return helper.warn(x * x)"),
        function("square", "return x * x * (math.pi > 3)"),
        function("square", "return x * x * int(open('one.txt').read())"),
        function("square", "pass"),
    ],
    "helper.py": [
        f"import numpy as np\nFACTOR = {factor}\nSEEN = []\ndef times(x, n):\n    return x * n + {slip}\n"
        f"def offset():\n    return {offset}\ndef warn(x):\n    np.log(0)\n    return x\n"
        for factor, slip, offset in [(2, 0, 0), (1, 0, 0), (2, 1, 0), (2, 0, 1)]
    ],
    "one.txt": ["1", "2"],
}
RIGHT = {path: versions[0] for path, versions in VERSIONS.items()}
EDITS = st.sampled_from([(path, each) for path, versions in VERSIONS.items() for each in versions])


def submission(texts, as_notebook=False):
    files = {path: text.encode() for path, text in texts.items() if path != "one.txt"}
    if as_notebook:
        cells = [{"cell_type": "code", "source": files.pop(f"{name}.py").decode()} for name in NAMES[3:]]
        files["work.ipynb"] = json.dumps({"cells": cells}).encode()
    return Submission("work", files, data={"one.txt": texts["one.txt"].encode()})


@pytest.fixture(scope="module")
def sums():
    chosen = Settings(limits=Limits(0.25), exercise_versions=dict.fromkeys(NAMES, "first"))
    with Grader(ASSIGNMENT, ASSIGNMENT.exercises, chosen) as grader:
        yield grader


def regraded(grader, before, after):
    """The exercises that are run again. The report must be that of a clean run."""
    earlier = grader.grade(before)
    with exercises_run() as names:
        report = grader.grade(after, earlier=earlier)
    assert report == grader.grade(after)
    return names


def test_any_series_of_edits_ends_as_a_clean_run_does(sums):
    saved = []

    @settings(max_examples=25)
    @given(st.lists(EDITS, max_size=4), st.lists(EDITS, min_size=2, max_size=4), st.booleans())
    def check(first, later, as_notebook):
        texts = RIGHT | version("square", 2) | dict(first)  # That one shows what others have left behind.
        report = sums.grade(submission(texts, as_notebook))
        for path, text in later:
            texts[path] = text
            with exercises_run() as names:
                report = sums.grade(submission(texts, as_notebook), earlier=report)
            assert report == sums.grade(submission(texts, as_notebook))
            saved.append(len(names) < len(NAMES))

    check()
    assert sum(saved) > len(saved) / 5  # Or it would hold of a regrade that keeps nothing.


def version(path, number):
    return {f"{path}.py": VERSIONS[f"{path}.py"][number]}


@pytest.mark.parametrize(
    ("before", "change", "run_again"),
    [
        ({}, {"double.py": RIGHT["double.py"] + "# A remark.\n"}, []),
        ({}, version("square", 1), ["square"]),
        ({}, version("double", 2), ["double", "quadruple"]),
        (version("triple", 1), version("double", 1), ["triple", "double", "quadruple"]),
        (version("double", 2), version("quadruple", 1), ["quadruple"]),
        (version("double", 3), version("square", 1), ["square"]),
        (version("double", 3), version("double", 4), ["double"]),
        ({}, version("half", 1), ["half", "square"]),
        ({}, version("helper", 3), ["half"]),
        (version("quadruple", 5), version("helper", 1), ["quadruple"]),
        (version("triple", 3), version("square", 1), ["square"]),
        (version("double", 11), version("quadruple", 6), ["quadruple"]),
        (version("square", 2), version("double", 7), NAMES),
        (version("square", 2) | version("double", 8), version("square", 0), NAMES),
        (version("half", 3), version("double", 10), NAMES),
        (version("quadruple", 4), version("helper", 2), NAMES),
        ({}, {"one.txt": "2"}, NAMES),
    ],
)
def test_only_what_a_change_can_reach_is_run(sums, before, change, run_again):
    assert regraded(sums, submission(RIGHT | before), submission(RIGHT | before | change)) == run_again


def test_a_fault_is_not_kept_once_another_reading_may_mend_it(sums):
    before = RIGHT | version("quadruple", 5) | version("helper", 1)
    assert "quadruple" in regraded(sums, submission(before), submission(before | version("triple", 5)))


def test_a_hang_is_not_waited_out_again(sums):
    hanging = RIGHT | {"double.py": function("double", "while True: pass")}
    assert regraded(sums, submission(hanging), submission(hanging | version("square", 1))) == ["square"]


def test_a_mended_check_runs_again_with_those_that_consulted_it(sums, monkeypatch):
    work = submission(RIGHT | version("double", 2))
    earlier = sums.grade(work)
    versions = {**sums.settings.exercise_versions, "double": "mended"}
    monkeypatch.setattr(sums, "settings", replace(sums.settings, exercise_versions=versions))
    with exercises_run() as names:
        sums.grade(work, earlier=earlier)
    assert names == ["double", "quadruple"]


@pytest.mark.parametrize(
    "code",
    [
        "def double(x, seen=[]):\n    return x",
        "def double(x):\n    global n\n    n = x",
        "import functools\n@functools.cache\ndef double(x):\n    return x",
        "import numpy as np\nrng = np.random.default_rng()\ndef double(x):\n    return rng.random()",
        "class A:\n    seen = {}\ndef double(x):\n    return A()",
        "class A:\n    def f(self):\n        type(self).n = 1\ndef double(x):\n    return A()",
        "def double(x):\n    double.n = x",
        "def double(x):\n    import sys",
        "def double(x):\n    return eval('half')(x)",
        "N = 1\ndef set_up():\n    global N\n    N = 2\nset_up()\ndef double(x):\n    return N",
    ],
)
def test_code_that_may_keep_state_is_known(code):
    assert not Reach({"double.py": code}, ASSIGNMENT).is_stateless(())


@pytest.mark.parametrize(
    "sources",
    [
        {"double.py": "x = 1\n" * 600},
        {"double.py": "(\n" * 10_000},
        {"double.py": "", "double (1).py": ""},
        {"double.py": "", "old/half.py": ""},
        {"double.py": "import half", "half.py": "import double"},
    ],
)
def test_code_that_is_large_broken_or_ambiguous_is_not_followed(sources):
    with pytest.raises(ValueError):
        Reach(sources, ASSIGNMENT)


def test_a_built_in_exercise_is_run_alone_beside_a_faulty_one():
    files = {path.name: path.read_bytes() for path in (ROOT / "benchmarks/solutions/cedar").iterdir()}
    files["evaltree.py"] = files["evaltree.py"].replace(b"<=", b"<")
    other = {"evalboost.py": (ROOT / "benchmarks/solutions/fern/evalboost.py").read_bytes()}
    course, only = Course(), ["evaltree", "evalforest", "evalboost"]
    with course.grader("ensembles", only, exercise_versions=course.exercise_versions("ensembles")) as grader:
        assert regraded(grader, Submission("a", files), Submission("a", files | other)) == ["evalboost"]
