"""Whatever a worker says is a student's failure at worst, never the grader's."""

import copy
import io
import json
import math
import warnings
from dataclasses import replace
from functools import partial
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst
from support import BASE, losses

from treegrade.assignments.ensembles.staff.assignment import ASSIGNMENT
from treegrade.assignments.ensembles.update.cases import MoveSet
from treegrade.engine.checks import Wrong
from treegrade.engine.grading.grader import Grader
from treegrade.engine.limits import Limits, Stopped
from treegrade.engine.submission import Submission
from treegrade.staff.course.built_in import reference_function
from treegrade.views.as_json import report_json
from treegrade.worker import wire

pytestmark = pytest.mark.slow

ODD = [math.nan, math.inf, -math.inf, 1e308, -1e308, 5e-324, 0, -1, 0.5, 1, 2, 3, 2.0**63]
NUMBERS = st.sampled_from(ODD)
TEXT = st.sampled_from(["", "1", "\ud800", "\x00\x1b[2J", "evaltree", "id3tree"])
ATOMS = NUMBERS | TEXT | st.sampled_from([None, True, 2**63, 10**400])
SHAPES = npst.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=6)
ARRAYS = npst.arrays(float, SHAPES | st.sampled_from([(6,), (6, 1), (6, 3), (2,)]), elements=NUMBERS)
KEYS = st.sampled_from(
    ["value", "raised", "type", "message", "place", "changed", "unsendable", "at", "written", "notes"]
)
TAGS = st.sampled_from(["tuple", "set", "dict", "complex", "objects", "opaque", "bytes", "<f8", "<U1", "|O8"])


def nests(atoms, keys):
    return st.recursive(
        atoms,
        lambda inner: st.lists(inner, max_size=6) | st.tuples(inner, inner) | st.dictionaries(keys, inner),
        max_leaves=10,
    )


TYPED = npst.arrays(st.sampled_from([bool, "u1", "f2", complex, "U2", "S1"]), SHAPES | st.just((6, 1)))
SCALARS = st.sampled_from([np.True_, np.uint8(255), np.float32("nan"), np.str_("1"), 1j, {1}, {1: 2}])
OBJECTS = st.lists(ATOMS | ARRAYS, max_size=6).map(lambda items: np.fromiter(items, object))
VALUES = nests(
    ATOMS | ARRAYS | TYPED | SCALARS | OBJECTS | st.just(b"1") | st.just(object()),
    st.sampled_from(["matrix", "columns"]),
)
JSON = nests(ATOMS | TAGS, KEYS | st.sampled_from(["$", "keys", "list", "items", "data", "shape"]))
CALLS = st.fixed_dictionaries({"stand_in": TEXT | JSON, "args": JSON, "kwargs": JSON})
MESSAGES = st.dictionaries(KEYS, JSON, max_size=3) | CALLS


def framed(body):
    return len(body).to_bytes(4, "little") + body


def frame(message):
    return framed(json.dumps(message).encode())


def over_the_wire(value):
    return wire.receive(io.BytesIO(framed(wire.dumps({"value": value}))))["value"]


def assert_sound(report):
    assert report.score is not None, [fault.text for each in report.exercises for fault in each.faults]
    json.dumps(report_json(report), allow_nan=False, ensure_ascii=False).encode()


STREAMS = st.binary() | st.binary().map(framed) | JSON.map(frame) | MESSAGES.map(frame)


@given(STREAMS)
def test_any_bytes_give_a_message_or_a_clear_error(data):
    try:
        assert isinstance(wire.receive(io.BytesIO(data), 1 << 20), dict)
    except (wire.WireError, EOFError) as error:
        assert isinstance(error, EOFError) or str(error).startswith("it is ")


@pytest.mark.parametrize("depth", [wire.MAX_DEPTH + 1, 900, 100_000])
def test_the_receiver_refuses_deep_nesting(depth):
    with pytest.raises(wire.WireError):
        wire.receive(io.BytesIO(framed(b'{"value":' + b"[" * depth + b"]" * depth + b"}")))


@pytest.fixture(scope="module")
def quick(grader):
    exercises = [each for each in grader.exercises if each.name in ("evaltree", "evalforest")]
    with Grader(ASSIGNMENT, exercises, replace(grader.settings, limits=Limits(call_seconds=0.2))) as quick:
        yield quick


WRITER = """
def write(data):
    import sys
    frame = sys._getframe()
    while not hasattr(frame.f_locals.get("self"), "outgoing"):
        frame = frame.f_back
    frame.f_locals["self"].outgoing.write(data)
    frame.f_locals["self"].outgoing.flush()
"""


@settings(max_examples=15)
@given(st.lists(STREAMS, min_size=1, max_size=3).map(b"".join))
@example(frame({"value": {"$": "opaque", "type": "\ud800"}}))
@example(frame({"value": 1}) * 50)
@example(frame({"stand_in": "evaltree"}) * 5000)
@example(frame({"value": ["x" * 100_000, *[1] * 100_000]}))
def test_writing_to_the_channel_costs_only_that_exercise(quick, data):
    source = f"{WRITER}def evaltree(T, X):\n    write({data!r})"
    report = quick.grade(Submission("test", BASE | {"evaltree.py": source.encode()}))
    assert_sound(report)
    assert losses(report) == {"evaltree"}


@settings(max_examples=25)
@given(MESSAGES.map(frame) | st.binary(max_size=20).map(framed))
@example(frame({"written": {"evaltree": 1}, "notes": [{"$": "tuple", "items": ["\ud800", 1]}]}))
def test_writing_to_the_channel_while_loading_is_no_fault_of_the_grader(quick, data):
    source = f"{WRITER}sent = write({data!r})\ndef evaltree(T, X):\n    return sent"
    report = quick.grade(Submission("test", {"evaltree.py": source.encode()}), ["evaltree"])
    assert_sound(report)
    assert report.score == 0


def spoil(value, draw):
    """A right value with one part changed."""
    if isinstance(value, np.ndarray) and value.size:
        value = value.astype(float)
        value.flat[draw(st.integers(0, 999)) % value.size] = draw(NUMBERS)
        return value
    if isinstance(value, list | tuple) and value:
        items, index = list(value), draw(st.integers(0, len(value) - 1))
        items[index] = spoil(items[index], draw)
        return items
    return draw(NUMBERS)


CODE = [each for each in ASSIGNMENT.exercises if each.file in BASE]


@pytest.mark.parametrize(
    ("exercise", "check"),
    [pytest.param(each, check, id=f"{each.name}-{check.name}") for each in CODE for check in each.checks],
)
@settings(max_examples=12)
@given(data=st.data())
def test_any_result_gives_faults_and_nothing_else(grader, exercise, check, data):
    def call(name, *args, via=None, **options):
        if check.timed or (via and "trim" not in via) or data.draw(st.booleans()):
            return over_the_wire(data.draw(VALUES))
        module = exercise.file[:-3] if name == exercise.names[0] else name
        # Hypothesis needs the same draws to give the same run, and the reference's forest is unseeded.
        with mock.patch("numpy.random.default_rng", partial(np.random.default_rng, 0)):
            right = reference_function("ensembles", module, name)(*copy.deepcopy(args))
        return over_the_wire(spoil(right, data.draw))

    def compute(*args):
        raise Stopped("has no calculator")

    def measure(*args, seconds):
        return call(*args), 0.001

    student = SimpleNamespace(
        call=call, compute=compute, measure=measure, limits=Limits(), settings=grader.settings
    )
    student.fit = lambda case: case
    case = data.draw(st.sampled_from([case for _, case in grader.cases(exercise, check)]))
    if isinstance(case, MoveSet):
        case = MoveSet(case.moves[:2])
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        try:
            findings = list(check.judge(student, case))
        except Wrong as wrong:
            findings = [wrong.fault]
    json.dumps(findings, default=vars, allow_nan=False, ensure_ascii=False).encode()
