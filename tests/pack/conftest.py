import compileall
import shutil
import subprocess
import sys

import pytest
from support import ROOT

from treegrade.staff.course.definition import Course
from treegrade.staff.handout.build import write_pack


@pytest.fixture(scope="session")
def fresh(tmp_path_factory):
    """A pack that no test changes."""
    folder = tmp_path_factory.mktemp("fresh")
    write_pack(Course(seed="a-secret-of-the-staff"), "ensembles", folder)
    compileall.compile_dir(folder / "course", quiet=1)  # Once, and not in every copy.
    return folder


@pytest.fixture
def pack(fresh, tmp_path):
    return shutil.copytree(fresh, tmp_path / "my homework")


@pytest.fixture
def solved(pack):
    for path in (ROOT / "reference/ensembles").glob("*.*"):
        shutil.copy(path, pack)
    return pack


@pytest.fixture
def python(pack):
    """Runs Python in the pack, and gives its exit status and output."""

    def python(*args, typed=""):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        done = subprocess.run(
            [sys.executable, *map(str, args)], cwd=pack, input=typed, timeout=120, **streams
        )
        return done.returncode, done.stdout

    return python
