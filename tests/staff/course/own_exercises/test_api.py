import numpy as np
import pytest

from treegrade.api import Wrong, compare, numbers


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (0.3333333, 1 / 3),
        (np.array([2.0]), 2),
        ([[1, 2]], np.array([[1.0, 2.0]])),
        ((np.nan, np.inf), [np.nan, np.inf]),
        (["left", [0.1 + 0.2]], ("left", np.array([0.3]))),
        (np.array(["a", "b"]), ["a", "b"]),
        ({"cut": 1.0}, {"cut": 1}),
        (None, None),
    ],
)
def test_what_differs_only_in_form_agrees(got, expected):
    assert not list(compare(got, expected))


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (0.3333, 1 / 3),
        (10**7 + 1, 10**7),
        (None, 0),
        (0, None),
        (np.nan, 1.0),
        ("1", 1),
        (1, [1, 1]),
        ([[1], [1]], [1, 1]),
        ([[1], [1, 2]], "a"),
        (["a"], ["a", "b"]),
        ("ab", ["a", "b"]),
        ({"cut": 1, "more": 2}, {"cut": 1}),
    ],
)
def test_anything_else_is_one_fault(got, expected):
    assert len(list(compare(got, expected))) == 1


def test_numbers_gives_the_shape_or_ends_the_case():
    assert numbers([3]).shape == () and numbers((1, 2), (2,)).tolist() == [1, 2]
    for value in None, "3", [1, 2], np.nan:
        with pytest.raises(Wrong, match="one finite number"):
            numbers(value)
