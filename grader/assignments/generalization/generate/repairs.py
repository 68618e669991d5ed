"""Slips in the form of `generate`'s result."""

from .. import mends
from ..repairs import IN_LOOP, repair
from .diagnoses import NOT_BITS, TRANSPOSED

REPAIRS = (
    repair(mends.swapped_pair, "shape", "pair-swapped", "The labels come first. Return `X, y`."),
    repair(mends.examples_in_columns, "shape", *TRANSPOSED),
    repair(mends.labels_in_a_matrix, "shape", "labels-not-flat", "y must be flat, with shape (m,)."),
    repair(mends.labels_in_last_column, "shape", "one-table", "That is one table. Return the pair `X, y`."),
    repair(mends.minus_ones, "shape", *NOT_BITS),
    repair(mends.first_example_only, "shape", "returns-inside-loop", f"Only one example is drawn, {IN_LOOP}"),
)
