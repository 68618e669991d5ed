from dataclasses import replace

from support import BASE

from treegrade.assignments.ensembles.evaluators.cases import PredictCase
from treegrade.engine.grading.grader import Grader
from treegrade.engine.settings import Settings
from treegrade.engine.submission import Submission


def on_plain_cases(check):
    """Without those whose input a harness changes in the worker."""
    return replace(
        check, cases=lambda rng: [each for each in check.cases(rng) if isinstance(each, PredictCase)]
    )


def test_memorising_one_courses_cases_fails_on_anothers(grader, grade):
    exercise = next(each for each in grader.exercises if each.name == "evaltree")
    exercise = replace(exercise, checks=tuple(map(on_plain_cases, exercise.checks)))
    with Grader(grader.assignment, [exercise], Settings("the public cases", trusted=True)) as public:
        cases = [case for check in exercise.checks for _, case in public.cases(exercise, check)]
        table = {
            case.matrices[0].tobytes() + case.X.tobytes(): [each[0] for each in case.accepted]
            for case in cases
        }
        source = f"TABLE = {table}\ndef evaltree(T, X):\n    return TABLE.get(T.tobytes() + X.tobytes())"
        files = BASE | {"evaltree.py": source.encode()}
        assert public.grade(Submission("test", files)).score == 5
    assert grade(files, ["evaltree"]).score < 5
