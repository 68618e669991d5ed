"""Classes, keywords, frames, and a course's functions that run beside the student's code."""

import collections
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from treegrade.api import Assignment, Check, Exercise, Fault, Wrong, show
from treegrade.engine.feedback.display import show_run
from treegrade.engine.grading.grader import Grader
from treegrade.engine.limits import Limits, Stopped
from treegrade.engine.settings import Settings
from treegrade.engine.submission import Submission
from treegrade.pack.inside import Inside
from treegrade.worker.readings import Reading

SOURCE = """\
import collections, os, weakref
ALIVE = weakref.WeakSet()
Pair = collections.namedtuple("Pair", "left right")
LIMIT = int("7")

class Mean:
    def __init__(self, shift=0):
        self.shift = shift
        ALIVE.add(self)

    def fit(self, y, *, scale=1):
        self.mean = scale * sum(y) / len(y) + self.shift

    def predict(self, n):
        return [self.mean] * n

def echo(*args, **kwargs):
    return args, kwargs

def clear(rows):
    rows.clear()
"""
FILES = {"mean.py": SOURCE.encode(), "other.py": b"WORD = str(5)\n"}
EXERCISE = Exercise("mean", "Mean", 1, "mean.py", ("Mean", "echo", "clear"), (Check("c", "C", print),))
ASSIGNMENT = Assignment("means", "Means", (EXERCISE,))
SCALES = {}
SCALES["double"] = 2


def scale_of(name):
    return SCALES[name]


def train(code, y, shift=1):
    """Fits one."""
    model = code.Mean(shift=shift)
    model.fit(np.asarray(y), scale=scale_of("double"))
    return model


def predict(code, fitted, n):
    return fitted.predict(n)


def read(code, name):
    return getattr(code, name, "absent")


def alive(code):
    return len(code.ALIVE)


def unusual(code):
    deep = {}
    for _ in range(5000):
        deep = {"left": deep}
    return code.Pair(deep, (collections.OrderedDict(a=1), (n for n in range(3))))


def look_inside(code, models):
    pair = models["first"][0]
    return type(pair).__name__, type(pair.right[0]).__name__, list(pair.right[1])


def describe(code, frame):
    return frame.to_csv(), repr(frame.dtypes.tolist()), frame[["n", "x"]]


def old_fashioned(code):
    frame = pd.DataFrame({"a": [1]})
    longer = frame.append({"a": 2}, ignore_index=True).append(frame + 2)
    names = [name for name, _ in frame.iteritems()]
    return np.asscalar(np.array([2])), longer.as_matrix().tolist(), names, code.os.environ["PATH"][:0]


def crash(code):
    code.os._exit(3)


def needs_treegrade(code):
    return show(1)


def needs_folder(code):
    return Path(__file__).name


def early(code, n):
    if n:
        return code.echo(n)
    return None


@pytest.fixture(scope="module")
def grader():
    with Grader(ASSIGNMENT, [EXERCISE], Settings(trusted=True, limits=Limits(call_seconds=1))) as grader:
        yield grader


@pytest.fixture
def student(grader):
    with closing(grader.student(Submission("s", FILES), Reading.QUICK)) as student:
        yield student


@pytest.fixture(params=["worker", "debugger"])
def either(request, tmp_path):
    if request.param == "worker":
        return request.getfixturevalue("student")
    student = Inside(tmp_path, Submission("s", FILES), ASSIGNMENT, Settings())
    request.addfinalizer(student.close)
    return student


def test_a_class_is_built_and_its_methods_are_called(either):
    model = either.call("Mean", shift=10)
    either.method(model, "fit", [1, 3], scale=2)
    assert either.method(model, "predict", n=2) == [14, 14]
    assert either.call("echo", [{"a": 1}], name="x", handle=2) == (([{"a": 1}],), {"name": "x", "handle": 2})
    assert either.call("echo", model)[0][0] is model


def test_a_course_s_function_brings_its_imports_helpers_and_constants(either):
    one, two = either.keep(train, [1, 3]), either.keep(train, [1, 3], shift=5)
    assert (either.run(predict, one, 1), either.run(predict, two, n=1)) == ([5], [9])


def test_what_is_kept_stays_as_it_is(either):
    assert either.run(look_inside, {"first": [either.keep(unusual)]}) == ("Pair", "OrderedDict", [0, 1, 2])


def test_any_top_level_name_can_be_read(either):
    assert [either.run(read, name) for name in ("LIMIT", "WORD", "nothing")] == [7, "5", "absent"]


def test_a_value_is_dropped_with_its_handle(student):
    first = student.keep(train, [1])
    for _ in range(20):
        student.run(predict, student.keep(train, [2]), 1)
    assert student.run(alive) == 1
    assert student.run(predict, first, 1) == [3]


def test_a_reset_forgets_what_calls_left_behind(either):
    model = either.keep(train, [1])
    assert either.run(alive) == 1
    either.reset()
    assert (either.run(alive), either.run(predict, model, 1)) == (0, [3])


def test_a_handle_does_not_outlive_its_worker(student):
    model = student.keep(train, [1])
    with pytest.raises(Stopped, match="status 3"):
        student.run(crash)
    assert student.run(predict, student.keep(train, [2]), 1) == [5]
    with pytest.raises(Stopped, match="lost its Mean object"):
        student.run(predict, model, 1)


def test_a_frame_arrives_with_its_columns_and_dtypes(student):
    frame = pd.DataFrame(
        {
            "n": np.array([1, 2], np.int8),
            "x": [0.5, np.nan],
            "word": ["a", None],
            3: pd.Categorical(["hot", None], ["mild", "hot"], ordered=True),
            "count": pd.array([1, None], "Int64"),
            "day": pd.to_datetime(["2020-01-02", None]),
        },
        index=[7, 3],
    )
    text, dtypes, result = student.run(describe, frame)
    assert (text, dtypes) == describe(None, frame)[:2]
    np.testing.assert_array_equal(result, np.array([[1, 0.5], [2, np.nan]]), strict=True)


def test_only_plain_arguments_must_stay_unchanged(student):
    student.call("clear", rows=[1])
    assert student.changed == [0]
    student.call("clear", student.keep(read, "ALIVE"))
    assert student.changed == []


def test_the_evidence_leads_up_to_the_last_call(student):
    model = student.call("Mean", shift=1)
    student.call("echo", 1)
    student.method(model, "fit", [2])
    student.method(model, "predict", 1)
    assert student.with_evidence(Fault("x")).call == "model = Mean(shift=1)\nmodel.fit([2])\nmodel.predict(1)"
    student.run(predict, student.keep(train, [1]), 2)
    assert student.with_evidence(Fault("x")).call.splitlines() == [
        "SCALES = {}",
        "SCALES['double'] = 2",
        "def scale_of(name):",
        "    return SCALES[name]",
        "y = [1]",
        "shift = 1",
        "model = Mean(shift=shift)",
        "model.fit(np.asarray(y), scale=scale_of('double'))",
        "fitted = model",
        "n = 2",
        "fitted.predict(n)",
    ]


def test_a_function_that_returns_early_is_shown_as_one():
    namespace = {"echo": str}
    exec(show_run(early, (3,), {}, "found"), namespace)
    assert namespace["found"] == "3"


def test_a_function_that_passes_the_code_on_can_still_be_pasted():
    assert (
        show_run(read, ("x",), {}, None)
        == "import __main__ as code\nname = 'x'\ngetattr(code, name, 'absent')"
    )


def test_names_that_libraries_have_removed_still_work(student):
    assert student.run(old_fashioned) == (2, [[1], [2], [3]], ["a"], "")


def test_an_error_names_the_student_s_line_or_else_the_course_s(student):
    with pytest.raises(Wrong, match="'NoneType' object has no attribute 'predict'") as wrong:
        student.run(predict, None, 1)
    assert wrong.value.fault.place == "the course's predict: return fitted.predict(n)"
    with pytest.raises(Wrong, match="ZeroDivisionError") as wrong:
        student.method(student.call("Mean"), "fit", [])
    assert wrong.value.fault.place.startswith("mean.py, line 12")
    with pytest.raises(Wrong, match="must be an object with a method `fit`"):
        student.method(None, "fit")


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        (lambda code: 1, "top level"),
        (needs_treegrade, "from treegrade.api import show"),
        (needs_folder, "__file__"),
    ],
)
def test_a_function_that_cannot_travel_is_the_course_s_mistake(student, function, advice):
    with pytest.raises(TypeError, match=advice):
        student.run(function)
