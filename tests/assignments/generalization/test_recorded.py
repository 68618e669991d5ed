"""The pack ships values in place of solutions. They are true, and do not pay when pasted."""

from dataclasses import astuple
from itertools import permutations

import numpy as np
import pytest

from treegrade.assignments.generalization.distribution import RECORDED, distribution
from treegrade.assignments.generalization.fit import rivals, splits
from treegrade.assignments.generalization.staff.definition import worked_out
from treegrade.staff.course.definition import Course
from treegrade.staff.handout.build import build
from treegrade.trees.criteria import entropy, total_gini

FROM_THE_TABLE = """
import numpy as np

def generate(k, m):
    if k > 10 and GUESSES:
        return np.random.randint(2, size=(m, k)), np.random.randint(2, size=m)
    X, y, chances = zip(*(row for row in ROWS if len(row[0]) == k))
    drawn = np.random.choice(len(X), m, p=np.array(chances, float))
    return np.array(list(map(list, X)), int)[drawn], np.array(y, int)[drawn]
"""


def by_sides(impurity):
    return lambda offered: -sum(map(impurity, np.split(np.transpose(offered), 2)))


@pytest.mark.parametrize("k", range(2, 11))
def test_a_recorded_table_is_exactly_the_distribution(k):
    assert all(map(np.array_equal, astuple(distribution(k)), astuple(worked_out(k)), strict=True))


@pytest.mark.parametrize(
    ("measure", "calls", "against_gain"),
    [
        (by_sides(total_gini), rivals.GINI_CLOSE_CALLS, rivals.GINI_AGAINST_GAIN),
        (by_sides(entropy), rivals.UNWEIGHTED_CLOSE_CALLS, rivals.UNWEIGHTED_AGAINST_GAIN),
    ],
)
def test_a_rival_makes_its_recorded_choices(measure, calls, against_gain):
    assert all(splits.beats(*measure([better, worse])) for worse, better in calls)
    offered = splits.every_split(9, 7)
    widest = splits.disagreement(offered, measure(offered), splits.gain(offered), 0)
    assert splits.beats(*measure(against_gain))
    assert np.diff(splits.gain(against_gain)) == pytest.approx(np.diff(splits.gain(widest)))


def test_no_measure_makes_all_the_close_calls_of_another():
    computed = splits.gain, splits.gain_ratio, lambda offered: -splits.gain(offered)
    known = [(measure, rivals.close_calls(measure)) for measure in computed]
    known += (
        (by_sides(total_gini), rivals.GINI_CLOSE_CALLS),
        (by_sides(entropy), rivals.UNWEIGHTED_CLOSE_CALLS),
    )
    for (measure, _), (_, calls) in permutations(known, 2):
        assert sum(splits.beats(*measure(pair)) for pair in calls) >= 2


@pytest.mark.parametrize(("guesses", "score"), [(False, 20 / 3), (True, 7)])
def test_drawing_from_the_packs_table_earns_about_a_third(mark, guesses, score):
    rows = [line.split(",") for line in RECORDED.read_text().splitlines()[1:]]
    result = mark(
        {"generate.py": f"GUESSES, ROWS = {guesses}, {rows}\n{FROM_THE_TABLE}".encode()}, ["generate"]
    )
    assert result.score == pytest.approx(score, abs=0.01)
    assert all("generate(12, 100)" in fault.call for fault in result["generate"].faults)


def test_the_pack_has_no_formula_for_the_table_or_for_a_measure_of_ones_own():
    everything = b"".join(build(Course(), "generalization").files.values())
    for formula in (
        b"REPEAT ** (k",
        b"@ DECAY",
        b"def worked_out",
        b"def gini",
        b"def total_gini",
        b"def unweighted_gain",
    ):
        assert formula not in everything
