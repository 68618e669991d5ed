"""Of two mistakes that explain the same, the earlier is named, so their order must not vary."""

import os
import subprocess
import sys

LISTING = """
from treegrade.homework.mistakes import mistakes_of
from treegrade.trees.rules import Rules

for criterion in "entropy", "absolute error":
    rules = Rules(criterion, features="mixed", branches="subsets")
    for each in mistakes_of(rules, ["max_depth", "min_split", "min_leaf", "min_gain", "weights"]):
        print(each.label, each.hint)
"""


def test_their_order_does_not_depend_on_the_hash_seed():
    def listed(seed):
        env = os.environ | {"PYTHONHASHSEED": str(seed)}
        return subprocess.check_output([sys.executable, "-c", LISTING], env=env, text=True)

    [listing] = set(map(listed, range(5)))
    assert listing.index("a branch for each value") < listing.index("one value against the rest")
