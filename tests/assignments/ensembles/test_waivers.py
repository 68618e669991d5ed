"""One mistake costs nothing when the course waives its check."""

import pytest

from treegrade.staff.audit import known
from treegrade.staff.course.built_in import known_folder
from treegrade.staff.course.config import AssignmentConfig
from treegrade.staff.course.definition import Course

FOLDER = known_folder("ensembles")
MISTAKES = {each.name: each for each in known.catalogue(FOLDER)}


@pytest.mark.parametrize(
    ("name", "check"),
    [
        ("evalboost-sign", "labels"),
        ("evalboost-sign-of-sum", "labels"),
        ("evalforest-bincount", "plurality"),
        ("id3-whole-weight-vector", "weights"),
        ("prune-assumes-heap", "layout"),
    ],
)
def test_a_waiver_makes_its_mistake_free(grade, name, check):
    exercise = MISTAKES[name].exercise
    report = grade(MISTAKES[name].apply(known.base(FOLDER)), {exercise})
    course = Course(assignments={"ensembles": AssignmentConfig(waive=[f"{exercise}.{check}"])})
    assert report[exercise].share < 1
    assert course.policy("ensembles").scored(report, [])[exercise].share == 1
