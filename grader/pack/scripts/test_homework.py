"""One test for each check. This is the course's file: an update replaces it.

pytest -k EXERCISE -x --pdb    stops in your code, on the case that fails
"""

from collections.abc import Iterator

import pytest

try:
    from check import FOLDER  # It also puts the course's checker on the path.
except SystemExit as error:  # Python is too old. pytest would report the exit as an internal error.
    raise pytest.Collector.CollectError(error) from None

from treegrade.pack.choices import Choices
from treegrade.pack.testing import Homework, checks


@pytest.fixture(scope="session")
def homework(pytestconfig: pytest.Config) -> Iterator[Homework]:
    with Choices.of(FOLDER).grader() as grader:
        yield Homework(FOLDER, grader, post_mortem=pytestconfig.getoption("usepdb", False))


@pytest.mark.parametrize(("exercise", "check"), checks(FOLDER))
def test(homework: Homework, exercise: str, check: str) -> None:
    __tracebackhide__ = True
    homework.require(exercise, check)
