"""Slips in how `gap_curve` loops, learns or returns."""

from .. import mends
from ..repairs import IN_LOOP, repair

REPAIRS = (
    repair(
        mends.calls_fit, "own", "ignores-learner", "Call `learner`, not `fit`: part 6 passes another one."
    ),
    repair(mends.curve_by_size, "mean", "gaps-by-size", "Return a list of the gaps, in the order of sizes."),
    repair(
        mends.stops_after_first,
        "mean",
        "returns-inside-loop",
        f"It never gets past the first size, {IN_LOOP}",
    ),
)
