from dataclasses import replace

from treegrade.engine.checks import Assignment, Check, Exercise
from treegrade.engine.grading.grader import Grader
from treegrade.engine.settings import Settings


def cases_of(check, seed):
    exercise = Exercise("sum", "A sum", 1, "sum.py", ("total",), (check,))
    with Grader(Assignment("sums", "Sums", (exercise,)), [exercise], Settings(seed, trusted=True)) as grader:
        return [case for _, case in grader.cases(exercise, check)]


def test_graders_share_cases_only_for_the_same_check_and_seed():
    draws = []

    def cases(rng):
        draws.append(rng.random())
        return draws[-1:]

    check = Check("values", "It adds", lambda student, case: (), cases)
    assert cases_of(check, "spring") == cases_of(check, "spring") == draws
    assert cases_of(check, "autumn") != draws[:1]
    assert cases_of(replace(check, cases=lambda rng: [7]), "autumn") == [7]
