"""Slips in what `estimate_error` makes of its mistakes."""

from ....engine.student import Student
from ....trees.values import as_number
from .. import mends
from ..repairs import IN_LOOP, repair
from .cases import always


def _is_right(student: Student) -> bool:
    results = (student.call("estimate_error", always(each).write(), 2, 7) for each in (True, False))
    return list(map(as_number, results)) == [0, 1]


SLIPS = (
    (
        mends.share_that_is_right,
        "accuracy",
        "That is the share that is right. Return the share that is wrong.",
    ),
    (mends.count_of_mistakes, "error-count", "That is the number of mistakes. Divide it by n."),
    (mends.percentage, "percentage", "That is a percentage. Return a share, from 0 to 1."),
    (mends.one_example_counts, "returns-inside-loop", f"Only one example counts, {IN_LOOP}"),
)
REPAIRS = tuple(repair(mend, "share", label, hint, _is_right) for mend, label, hint in SLIPS)
