"""The split criteria on values that can be worked by hand."""

import numpy as np
import pytest

from treegrade.trees.criteria import entropy, information_gain, squared_loss


def test_entropy_is_in_bits_at_any_scale():
    counts = np.transpose([[2, 1, 1], [2e-9, 1e-9, 1e-9], [4, 4, 0], [5, 0, 0], [0, 0, 0]])
    assert entropy(counts) == pytest.approx([1.5, 1.5, 1, 0, 0])


def test_gain_weighs_each_child_by_its_size():
    assert information_gain([2, 0], [1, 1], [0, 2]) == pytest.approx(2 / 3)
    assert information_gain([3, 1], [0, 0]) == pytest.approx(0)


def test_squared_loss_is_around_the_mean():
    assert squared_loss(3, 1 + 2 + 6, 1 + 4 + 36) == pytest.approx(4 + 1 + 9)
    assert squared_loss(0, 0, 0) == 0
