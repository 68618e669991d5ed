"""The chances behind the verdicts on a forest's samples."""

import itertools
from functools import cache

import numpy as np
import pytest

from treegrade.staff.course.built_in import reference_function
from treegrade.trees import bagging
from treegrade.trees.generate import chain, line
from treegrade.trees.tree import read_tree


@pytest.mark.parametrize("n", range(1, 7))
def test_bag_sizes_agree_with_listing_every_sample(n):
    sizes = [len(set(draws)) for draws in itertools.product(range(n), repeat=n)]
    assert bagging._bag_sizes(n) == pytest.approx(np.bincount(sizes) / n**n)


def test_the_chance_of_drawing_few_given_rows_agrees_with_listing_every_sample():
    found = np.array([len({0, 1} & set(draws)) for draws in itertools.product(range(4), repeat=4)])
    for most in range(5):
        chance = np.mean(found[:, None] + found <= most)
        assert bagging.chance_of_so_few(most, rows=2, n=4, trees=2) == pytest.approx(chance)


def test_the_total_size_has_the_known_mean():
    n, trees = bagging.MANY_ROWS, 16
    chances = bagging._total_size(n, trees)
    assert chances.sum() == pytest.approx(1)
    assert chances @ np.arange(len(chances)) == pytest.approx(trees * n * (1 - (1 - 1 / n) ** n))


def test_every_sample_gives_a_tree_that_fits_some_draws():
    id3tree, n = reference_function("ensembles", "id3tree", "id3tree"), 6
    for rows, sign in itertools.product(itertools.combinations_with_replacement(range(n), n), (1, -1)):
        rows = np.array(rows)  # The sign changes which of the tied labels wins.
        assert bagging.fits_some_draws(read_tree(id3tree(line(n)[rows], sign * rows), 1), n)


def test_a_lopsided_tree_takes_enough_draws():
    tree = chain([1, 2, 3, 4])  # The fewest are 2, 1, 1, 1.
    assert [bagging.fits_some_draws(tree, n) for n in (3, 4, 5, 6)] == [False, False, True, True]


@cache
def can_halve(counts):
    """Whether some right tree halves its leaves at every split, for rows in a line drawn so often.

    Each row has its own label, so the lowest entropy goes with the most even split of the draws.
    """
    if len(counts) == 1:
        return True
    gaps = [abs(2 * left - sum(counts)) for left in itertools.accumulate(counts[:-1])]
    middles = {len(counts) // 2, (len(counts) + 1) // 2}
    return any(gaps[i - 1] == min(gaps) and can_halve(counts[:i]) and can_halve(counts[i:]) for i in middles)


def test_a_tree_that_ignores_repeats_is_halved():
    assert all(can_halve((1,) * rows) for rows in range(1, 40))
    assert not can_halve((5, 1, 1, 1))


@pytest.mark.parametrize("n", [*range(bagging.MANY_ROWS, bagging.MANY_ROWS + 4), 40, 60])
def test_honest_trees_are_seldom_halved_however_they_break_ties(n):
    trials = 5000
    samples = np.random.default_rng(n).multinomial(n, [1 / n] * n, trials).tolist()
    share = np.mean([can_halve(tuple(filter(None, counts))) for counts in samples])
    assert share + 5 * np.sqrt(0.25 / trials) < bagging.ALL_HALVED_CHANCE
