"""What a check sends is what student code gets, and the other way round."""

import io
import json

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst

from treegrade.api import Assignment, Check, Exercise, Fault, compare, show
from treegrade.engine.grading.grader import Grader
from treegrade.engine.submission import Submission
from treegrade.staff.course import load_course
from treegrade.worker import wire

DTYPES = st.one_of(
    npst.boolean_dtypes(),
    npst.integer_dtypes(),
    npst.unsigned_integer_dtypes(),
    npst.floating_dtypes(),
    npst.complex_number_dtypes(),
    npst.unicode_string_dtypes(min_len=1),
    npst.byte_string_dtypes(),
)
ARRAYS = npst.arrays(DTYPES, npst.array_shapes(min_dims=0, min_side=0, max_side=3))
SCALARS = npst.arrays(DTYPES, ()).map(lambda array: array[()])
PLAIN = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary() | st.just("$")
KEYS = PLAIN | SCALARS | st.complex_numbers() | st.tuples(PLAIN, PLAIN) | st.frozensets(st.integers())
VALUES = st.recursive(
    KEYS | ARRAYS | ARRAYS.map(lambda array: list(array.T.ravel())) | st.sets(KEYS, max_size=3),
    lambda inner: st.one_of(
        st.lists(inner, max_size=3),
        st.tuples(inner, inner),
        st.dictionaries(KEYS, inner, max_size=3),
        st.lists(inner, max_size=3).map(lambda items: np.fromiter(items, object).reshape(1, len(items))),
    ),
    max_leaves=6,
)
SAMPLE = {
    1: np.array([True, False]),
    "1": np.array([["a", "bc"]]),
    "$": [np.uint8(3), np.float32(0.5), {2, 3}],
    (0, None): np.arange(6, dtype="i2").reshape(2, 3).T,
}


def exactly(value):
    """Equal for values that agree in every type, dtype and element."""
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, list(map(exactly, value.ravel()))
    if isinstance(value, list | tuple | dict):
        return type(value), list(map(exactly, value.items() if isinstance(value, dict) else value))
    if isinstance(value, set | frozenset):
        return type(value), sorted(repr(exactly(item)) for item in value)
    return type(value), repr(value)


def received(body):
    return wire.receive(io.BytesIO(len(body).to_bytes(4, "little") + body))["value"]


@given(VALUES)
@example(SAMPLE)
@example([np.longdouble(1) / 3, np.str_(""), np.bytes_(b"")])
def test_a_value_arrives_as_it_was_sent(value):
    assert exactly(received(wire.dumps({"value": value}))) == exactly(value)


def test_values_reach_student_code_and_stand_ins_and_come_back(grader):
    def judge(student, case):
        if exactly(got := student.call("outer", case)) != exactly((case, [case])):
            yield Fault("It changed.", got=show(got))

    def exercise(name, judge, **options):
        return Exercise(
            name, name, 1, "work.py", (name,), (Check("a", "a", judge, lambda rng: [SAMPLE]),), **options
        )

    exercises = (
        exercise("inner", lambda student, case: compare(student.call("inner", case), [case])),
        exercise("outer", judge, uses=("inner",)),
    )
    assignment = Assignment("values", "Values", exercises, stand_ins={"inner": lambda value: [value]})
    source = b"def inner(value):\n    return 0\ndef outer(value):\n    return value, inner(value)"
    with Grader(assignment, exercises, grader.settings) as own:
        report = own.grade(Submission("test", {"work.py": source}))
    assert [each.score for each in report.exercises] == [0, 1]


@pytest.mark.parametrize(
    "value",
    [
        {"$": "|O8", "data": "AAAAAAAAAAA=", "shape": [1]},
        {"$": "<f8,O", "data": "", "shape": [0]},
        {"$": "<U1", "data": "/////w==", "shape": [1]},
        {"$": "objects", "items": [], "shape": [10**9, 0]},
        {"$": "set", "items": [[]]},
        {"$": "set", "items": [n * (2**61 - 1) for n in range(50_000)]},
    ],
    ids=["pointers", "records", "no character", "endless", "unhashable", "colliding keys"],
)
def test_a_harmful_value_is_refused(monkeypatch, value):
    monkeypatch.setattr(wire, "MAX_SECONDS", 0.05)
    with pytest.raises(wire.WireError):
        received(json.dumps({"value": value}).encode())


@pytest.mark.parametrize(
    ("assignment", "name", "result"),
    [
        ("ensembles", "evaltree", "np.asarray(value, object)"),
        ("ensembles", "forest", "np.fromiter(value, object)"),
        ("generalization", "generate", "np.fromiter(value, object)"),
        ("generalization", "generate", "value[0].astype(bool), list(value[1].astype('u1'))"),
    ],
)
def test_built_in_checks_take_right_results_of_any_dtype(assignment, name, result):
    course = load_course(None, assignment)
    files = dict(course.reference(assignment))
    wrapper = f"import numpy as np\ndef {name}(*args):\n    value = own(*args)\n    return {result}"
    files[f"{name}.py"] = (
        files[f"{name}.py"].decode().replace(f"def {name}(", "def own(") + wrapper
    ).encode()
    with course.grader(assignment) as grader:
        assert grader.grade(Submission("test", files), [name])[name].outcome == "passed"


def test_dicts_and_sets_are_shown_so_that_they_can_be_pasted():
    assert show({1: np.array([True]), "a": {2}}) == "{1: np.array([True]), 'a': {2}}"
