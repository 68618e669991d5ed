import re
from math import sqrt
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.stats import entropy

from treegrade.assignments.concepts.practice.quiz import deal
from treegrade.assignments.concepts.practice.sums import SUMS
from treegrade.assignments.concepts.topics import TOPICS
from treegrade.cli import main

DRAWS = [draw for draws in SUMS.values() for draw in draws]


def bits(*counts):
    return entropy(counts, base=2)


def variance(ones, zeros):
    return np.var([1] * ones + [0] * zeros)


# Each takes the numbers that its question shows.
SOLVED = {
    "inner_nodes": lambda leaves: leaves - 1,
    "first_residual": lambda *targets: targets[0] - np.mean(targets),
    "most_levels": lambda d: d + 1,
    "most_leaves": lambda d: 2**d,
    "functions": lambda base, d: base**d,
    "chain_leaves": lambda d: d + 1,
    "parity_leaves": lambda d: 2**d,
    "minority": lambda a, b: 1 - max(a, b) / (a + b),
    "entropy": bits,
    "gini": lambda a, b: 2 * variance(a, b),
    "root_gini": lambda a, b: sqrt(2 * variance(a, b)),
    "boolean_variance": lambda a, one, b, zero: np.var([one] * a + [zero] * b),
    "purity_gain": lambda a, b, c, d: bits(a + c, b + d) + bits(a + b, c + d) - bits(a, b, c, d),
    "weighted_variance": lambda *y: np.average([np.var(y[:2]), np.var(y[2:])], weights=[2, 3]),
    "split_information": bits,
    "gain_ratio": lambda branches, gain: gain / bits(*[1] * branches),
    "greedy_gain": lambda parent, *left: max(parent - each for each in left),
    "pruned_errors": lambda total, subtree, leaf: min(total, total - subtree + leaf),
    "fold_size": lambda folds, n: n - n / folds,
    "majority_accuracy": lambda n, rare, *_: (n - rare) / n,
    "cost_threshold": lambda alarm, miss, *_: 1 / (1 + miss / alarm),
    "longest_query": lambda leaves: leaves - 1,
    "balanced_query": np.log2,
    "candidate_cuts": lambda n, d: n * d - d,
}


@pytest.mark.parametrize("draw", DRAWS, ids=lambda draw: draw.__name__)
def test_fresh_numbers_get_the_right_answer(draw):
    cards = [draw(Random(seed)) for seed in range(40)]
    assert len({card.answer for card in cards}) >= 5
    for card in cards:
        shown = re.findall(r"\b\d+(?:\.\d+)?", card.question.text)
        numbers = [float(each) if "." in each else int(each) for each in shown]
        assert card.answer == pytest.approx(SOLVED[draw.__name__](*numbers), abs=1e-9)
        assert card.answer < 1000


def practise(*arguments, typed):
    result = CliRunner().invoke(main, ["practice", *arguments], input="".join(f"{each}\n" for each in typed))
    assert result.exit_code == 0, result.output
    return " ".join(result.output.split())


def test_every_right_answer_is_taken_and_explained():
    cards = deal(TOPICS, Random(3))
    typed = [card.answer if card.question.options else f"{card.answer:.3f}" for card in cards]
    output = practise("--seed", "3", "--count", "99", typed=typed)
    assert len(cards) >= 40 and f"You got {len(cards)} of {len(cards)} right." in output
    assert all(card.explanation in output for card in cards)


def test_a_typing_error_is_asked_again_and_a_wrong_answer_is_not():
    first = deal(["search"], Random(1))[0]
    wrong = next(each for each in "ab" if each != first.answer) if first.question.options else "99"
    output = practise("SEARCH", "--seed", "1", typed=["", "1/0", "\x1b[2J", wrong, "?", "q"])
    assert output.count("to see the answer") == 2 and output.count("Not quite.") == 1
    assert "You got 0 of 2 right." in output


def test_the_end_of_input_ends_the_round():
    assert "You got 0 of 1 right." in practise(typed=["?"])
