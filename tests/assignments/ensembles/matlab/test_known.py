"""The checks, proved on the catalogue of known MATLAB solutions."""

import pytest
from octave_support import PYTHONIC, require_octave

from treegrade.assignments.ensembles.staff.assignment import ASSIGNMENT
from treegrade.staff.audit.trials import trials
from treegrade.staff.course.config import AssignmentConfig
from treegrade.staff.course.definition import Course

pytestmark = pytest.mark.slow

COURSE = Course(assignments={"ensembles": AssignmentConfig(language="matlab")})
TRIALS = [each for each in trials(ASSIGNMENT, list(ASSIGNMENT.exercises), COURSE) if each.name[:2] == "m-"]


def words(report):
    for check in (check for exercise in report.exercises for check in exercise.checks):
        yield check.title
        if fault := check.fault:
            yield from (fault.got, fault.expected, fault.call, fault.diagnosis and fault.diagnosis.hint)
            yield from (figure.caption for figure in fault.figures)
            if not fault.text.startswith("It raised"):  # Octave's own words.
                yield fault.text


def test_each_function_has_known_mistakes():
    assert {trial.exercise for trial in TRIALS} == {None, *ASSIGNMENT.languages[0].functions}


@pytest.mark.parametrize("trial", TRIALS, ids=lambda each: each.name)
def test_a_known_solution_loses_points_only_at_its_mistake_and_is_told_in_matlab(grade, oracle, trial):
    require_octave()
    report = grade(trial.files, trial.graded)
    oracle.check_report("matlab", trial.name, report)
    assert trial.problem(report) is None
    assert not [text for text in words(report) if text and PYTHONIC.search(text)]
    calls = [fault.call for exercise in report.exercises for fault in exercise.faults]
    assert not [call for call in calls if "<" in call], "a call is too large to paste"
