import pytest

from treegrade.engine.submission import Submission
from treegrade.staff.course.definition import Course


@pytest.fixture(scope="session")
def mark(request):
    """Grades files as the generalization assignment."""
    with Course(seed=request.config.getoption("--course-seed")).grader("generalization") as grader:
        yield lambda files, only=None: grader.grade(Submission("test", files), only)
