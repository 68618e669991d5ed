import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings
from oracle.recording import Oracle
from support import require

from treegrade.engine.submission import Submission
from treegrade.errors import UserError
from treegrade.staff.course.definition import Course

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--course-seed", default="treegrade", help="Prove the checks on another course's cases.")
    parser.addoption("--record-oracle", action="store_true", help="Record the known solutions' results anew.")


def pytest_configure(config):
    if config.args_source is not pytest.Config.ArgsSource.ARGS and not config.option.markexpr:
        config.option.markexpr = "not slow"


@pytest.fixture(scope="session")
def oracle(pytestconfig):
    is_recording = pytestconfig.getoption("--record-oracle")
    lock_path = pytestconfig.cache.mkdir("oracle") / "lock" if is_recording else None
    return Oracle(pytestconfig.getoption("--course-seed"), lock_path)


@pytest.fixture(scope="session")
def grader(request):
    with Course(seed=request.config.getoption("--course-seed"), extra_credit=True).grader() as grader:
        yield grader


@pytest.fixture(scope="session")
def wasm(request):
    """A grader in the WebAssembly sandbox, which the first use fetches."""
    try:
        grader = Course(seed=request.config.getoption("--course-seed"), extra_credit=True).grader(
            sandbox="wasm"
        )
    except UserError as error:
        require(False, error.message)
    with grader:
        yield grader


@pytest.fixture(scope="session")
def grade(grader):
    return grading_with(grader)


@pytest.fixture(scope="session")
def grade_in_wasm(wasm):
    return grading_with(wasm)


@pytest.fixture(params=["grade", "grade_in_wasm"])
def grade_in_either(request):
    return request.getfixturevalue(request.param)


def grading_with(grader):
    """Grades files given as text or bytes, by name."""

    def grade(files, only=None):
        files = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
        return grader.grade(Submission("test", files), only)

    return grade
