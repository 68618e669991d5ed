"""The checks, proved on the reference, the template and the catalogue of known solutions."""

import re

import pytest
from oracle.recording import read_results
from support import files_in

from treegrade.assignments.ensembles.staff.assignment import ASSIGNMENT
from treegrade.engine.results import Outcome
from treegrade.staff.audit.trials import trials

TRIALS = list(trials(ASSIGNMENT, list(ASSIGNMENT.exercises)))


def test_the_reference_gets_full_marks_and_no_remark(grade):
    report = grade(files_in("reference/ensembles"))
    assert (report.score, report.max_score, report.notes) == (105, 100, ())


def test_the_template_is_unstarted(grade):
    report = grade(files_in("student_template/ensembles"))
    assert {exercise.outcome for exercise in report.exercises} == {Outcome.UNSTARTED}
    assert not report.notes


def test_nine_in_ten_mistakes_have_a_diagnosis():
    wrong = [trial for trial in TRIALS if trial.exercise]
    assert sum(trial.diagnosis is not None for trial in wrong) >= 0.9 * len(wrong)


def list_trial_parameters():
    """Mark each incorrect solution as slow, except the first that fails on each check."""
    recorded, covered_checks = read_results("treegrade", "ensembles"), set()
    for trial in TRIALS:
        first_check = tuple(re.findall(r"; (\w+) [\d.]+: (\w+)", recorded.get(trial.name, ""))[:1])
        is_slow = trial.exercise and first_check in covered_checks
        covered_checks.add(first_check)
        kind = "wrong" if trial.exercise else "right"
        yield pytest.param(trial, id=f"{kind}-{trial.name}", marks=[pytest.mark.slow] if is_slow else [])


@pytest.mark.parametrize("trial", list(list_trial_parameters()))
def test_a_known_solution_loses_points_only_at_its_mistake(grade, oracle, trial):
    report = grade(trial.files, trial.graded)
    oracle.check_report("ensembles", trial.name, report)
    assert trial.problem(report) is None
    if trial.name.endswith(("-constant", "-argument")):
        assert report[trial.exercise].score == 0
