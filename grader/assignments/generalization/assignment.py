"""The assignment as students can check it: every rule, but no stand-in."""

from importlib.resources import files
from pathlib import Path

from ...engine.checks import Assignment
from .estimate_error.checks import ESTIMATE_ERROR
from .fit.checks import FIT
from .gap_curve.checks import GAP_CURVE
from .generate.checks import GENERATE
from .own_measure.checks import OWN_MEASURE
from .predict.checks import PREDICT

TEMPLATE = Path(str(files("treegrade.student_template"))) / "generalization"

ASSIGNMENT = Assignment(
    "generalization",
    "How well does a tree generalize?",
    (GENERATE, PREDICT, FIT, ESTIMATE_ERROR, GAP_CURVE, OWN_MEASURE),
    given=(TEMPLATE / "experiment.py",),
    harnesses=("treegrade.trees.trim", f"{__package__}.harness", f"{__package__}.mends"),
)
