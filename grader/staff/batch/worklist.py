"""All that `treegrade review` needs to know of a class, so that a marker can do without the course file."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from ..course.config import RubricItem
from .collected import read_json
from .destination import RESULTS
from .marking.marks import Work
from .marking.questions import Question
from .model import GradeRow, Member

WORKLIST = f"{RESULTS}/.worklist.json"


@dataclass(frozen=True)
class Worklist:
    title: str
    exercises: list[str]  # All that the assignment has, whether they count or not.
    points: dict[str, float]
    staff_points: dict[str, float]
    essays: list[str]
    questions: list[Question]
    rubric: dict[str, dict[str, RubricItem]]
    members: list[Member]
    rows: list[GradeRow]
    works: dict[str, Work]  # By handin.
    answers: dict[str, dict[str, list[str]]]  # By exercise and digest, the handins that need it marked.
    attention: list[str]
    scoring: dict[str, str] = field(default_factory=dict)  # The directions that the course file states.
    has_gradebook: bool = False
    gradebook_problem: str = ""  # Why the gradebook that was asked for was not written.

    @staticmethod
    def of(out: Path) -> Worklist:
        return read_json(out / WORKLIST, TypeAdapter(Worklist))
