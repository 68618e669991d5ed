import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from treegrade.engine.feedback.display import show, show_call
from treegrade.engine.results import CheckResult, Fault, Outcome
from treegrade.views.text import describe

SHAPES = array_shapes(max_dims=2, max_side=14) | array_shapes(min_dims=0, max_dims=3, max_side=3)
ARRAYS = arrays(st.sampled_from([np.float64, np.int64]), SHAPES)
ROUNDS = st.lists(st.tuples(st.floats(), arrays(np.float64, (6, 3), elements=st.integers(-9, 9))), max_size=3)


@given(ARRAYS, ROUNDS, st.floats() | st.integers(-9, 9) | st.none())
def test_a_pasted_call_has_the_same_arguments(array, rounds, scalar):
    args = array, rounds, scalar
    text = describe(CheckResult("a", "Rule", Outcome.FAILED, 1, Fault("Wrong.", call=show_call("f", args))))
    pasted = eval(text[text.index("f(") :], {"np": np, "f": lambda *args: args})
    np.testing.assert_equal(pasted, args)
    assert (pasted[0].dtype, pasted[0].shape) == (array.dtype, array.shape)
    assert all(tree.dtype == np.float64 for _, tree in pasted[1])


def test_a_matrix_is_aligned():
    assert show(np.array([[1, -0.5], [100, np.nan]])).splitlines() == [
        "np.array([[  1.,   -0.5],",
        "          [100., np.nan]])",
    ]


def test_a_short_call_takes_one_line():
    assert show_call("f", (np.array([[0.0], [1.0]]), 2)) == "f(np.array([[0.], [1.]]), 2)"


def test_what_is_too_large_is_summed_up():
    assert show(np.zeros((6, 1000))) == "<array of shape (6, 1000)>"
    assert show([np.zeros((6, 30))] * 50) == "<list of 50>"
