"""Measures a submission for the leaderboard. It carries no points."""

from ...engine.checks import Wrong
from ...engine.grading.grader import Grader
from ...engine.limits import Stopped
from ...engine.submission import Submission
from .emit import Rank


def ranks(grader: Grader, submission: Submission) -> list[Rank]:
    """Code that gives no result is left off the board. Its exercise says what is wrong."""
    found = []
    for contest in grader.assignment.contests:
        student = grader.student(submission)
        try:
            found.append(Rank(contest.title, contest.measure(student, grader.random(contest.title))))
        except Wrong, Stopped:
            continue
        finally:
            student.close()
    return found
