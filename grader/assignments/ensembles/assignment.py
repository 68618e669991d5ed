"""The assignment as students can check it: every rule, but no key and no stand-in."""

from importlib.resources import files
from pathlib import Path

from ...engine.checks import Assignment, pure
from .bestsplit.checks import CART_SPLIT
from .boosting.checks import BOOSTTREE, MULTICLASS
from .evaluators.checks import EVALBOOST, EVALFOREST, EVALTREE
from .forest.checks import FOREST
from .learners.checks import CART_TREE, ID3TREE
from .matlab import MATLAB
from .pruning.checks import PRUNETREE
from .update import checks as update
from .written import checks as written

TEMPLATE = Path(str(files("treegrade.student_template"))) / "ensembles"

ASSIGNMENT = Assignment(
    "ensembles",
    "Decision trees and ensembles",
    (
        *written.EXERCISES,
        *map(pure, (update.EXERCISE, CART_SPLIT, CART_TREE, ID3TREE, EVALTREE, PRUNETREE)),
        *map(pure, (FOREST, EVALFOREST, BOOSTTREE, EVALBOOST, MULTICLASS)),
    ),
    given=(TEMPLATE / "entropysplit.py",),
    adapter="treegrade.trees.trim:tidied",
    harnesses=(
        "treegrade.trees.trim",
        f"{__package__}.harnesses",
        f"{__package__}.mending",
        f"{__package__}.bestsplit.counting",
        f"{__package__}.forest.harness",
        f"{__package__}.update.symbols",
    ),
    languages=(MATLAB,),
)
