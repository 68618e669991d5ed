"""The scoring direction of a question: whether rubric items change full marks ("deduct") or 0 ("add")."""

from collections.abc import Collection, Iterable, Sequence

from ...course.config import RubricItem

DEDUCT, ADD = "deduct", "add"


def get_start(scoring: str, out_of: float) -> float:
    """Return the score to which the points of rubric items are added."""
    return out_of if scoring == DEDUCT else 0


def compute_mark(items: Iterable[RubricItem], start: float, out_of: float) -> float:
    return round(min(max(start + sum(item.points for item in items), 0), out_of), 2)


def infer_question_scoring(items: Iterable[RubricItem], saved_directions: Collection[str] = ()) -> str:
    """Return the direction that all saved marks share, or else the one that the sum of `items` suggests."""
    if len(set(saved_directions)) == 1:
        return min(saved_directions)
    return ADD if sum(item.points for item in items) > 0 else DEDUCT


def infer_row_scoring(items: Sequence[RubricItem], start: float | None) -> str:
    """Return the direction of a row without a `scoring` cell, by the rule of the releases that wrote none."""
    has_credit = any(item.points > 0 for item in items)
    return ADD if has_credit or (start == 0 and any(item.points == 0 for item in items)) else DEDUCT
