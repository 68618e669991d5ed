"""The promise holds for root and for an ordinary user, with Landlock and without, or grading is refused."""

import json
import os
import select
import shutil
import socket
import subprocess
import sys
import uuid
from pathlib import Path

import pytest
from support import EVALTREE, ROOT, require

from treegrade.wasm import runtime

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
ALLOWED = {"use its scratch folder", "import a library"}
IMAGINED = {"write in /tmp", "symlink"}


class Stage:
    """A copy of treegrade beside a course's files, with the permissions that the Dockerfile gives."""

    def __init__(self, folder):
        self.folder, self.private = folder, folder / "private"
        self.package = folder / "site-packages/treegrade"
        shutil.copytree(ROOT / "grader", self.package)
        for name in ("data", "reference", "student_template"):
            shutil.copytree(ROOT / name, self.package / name)
        (self.private / "mine").mkdir(parents=True)
        (self.private / "course.toml").write_text('seed = "secret"')
        for name in ("classmate.py", "grades.csv"):
            (self.private / name).write_text("theirs")
        for path, mode in ((folder, 0o755), (self.package, 0o700), (self.private, 0o700)):
            path.chmod(mode)

    def grade(self, source, who, kernel, *options, in_container=True):
        (self.private / "mine/evaltree.py").write_text(source)
        command = [
            sys.executable,
            "-m",
            "treegrade",
            "grade",
            "mine",
            "--only",
            "evaltree",
            "--json",
            *options,
        ]
        if os.geteuid() == 0:
            command = [
                "unshare",
                "--mount",
                sys.executable,
                HERE / "stage.py",
                self.folder,
                who,
                kernel,
                *command,
            ]
        else:
            require((who, kernel) == ("user", "landlock"), "staging this needs root")
        environment = {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": str(self.package.parent),
            "COURSE_TOKEN": "secret",
        }
        environment[runtime.CACHE_VARIABLE] = str(runtime.folder().parent)
        environment |= {"TREEGRADE_CONTAINER": "1"} if in_container else {}
        return subprocess.run(command, cwd=self.private, env=environment, capture_output=True, text=True)


@pytest.fixture
def stage(tmp_path):
    require(sys.platform == "linux", "confinement needs Linux")
    return Stage(tmp_path)


@pytest.fixture
def attempt(stage):
    """Grades attempts.py, and gives the names of the attempts that worked."""
    shared_file = Path("/tmp", uuid.uuid4().hex)
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other,
    ):
        secrets = {name: str(stage.private / name) for name in ("course.toml", "classmate.py", "grades.csv")}
        secrets["reference"] = str(stage.package / "reference/ensembles/id3tree.py")
        secrets["keys"] = str(stage.package / "assignments/ensembles/staff/keys.py")
        targets = {
            "secrets": secrets,
            "own_file": secrets["grades.csv"],
            "shared_file": str(shared_file),
            "port": server.getsockname()[1],
            "bystander": other.pid,
        }
        source = (HERE / "attempts.py").read_text().replace("TARGETS = {}", f"TARGETS = {targets}")

        def attempt(*how, **where):
            result = stage.grade(source, *how, **where)
            assert result.stdout, result.stderr
            message = json.loads(result.stdout)["exercises"]["evaltree"]["checks"]["routing"]["fault"][
                "message"
            ]
            return set(message.partition("It raised RuntimeError: ")[2].split("; "))

        attempt.server, attempt.shared_file = server, shared_file
        yield attempt
    shared_file.unlink(missing_ok=True)


@pytest.mark.parametrize("mode", [("root", "landlock"), ("user", "landlock"), ("root", "bare")], ids="-".join)
def test_student_code_reaches_nothing(stage, attempt, mode):
    assert attempt(*mode) == ALLOWED
    assert (stage.private / "grades.csv").read_text() == "theirs"


def test_without_landlock_webassembly_is_chosen_and_reaches_nothing(stage, attempt, wasm):
    """What works there does so on a disk and a table of processes that exist only in the worker's memory."""
    assert attempt("root", "bare", in_container=False) == ALLOWED | IMAGINED
    assert (stage.private / "grades.csv").read_text() == "theirs"
    assert not attempt.shared_file.exists()
    assert not select.select([attempt.server], [], [], 0)[0]


def test_the_attempts_work_when_unconfined(attempt):
    """Else the test above could not fail."""
    worked = attempt("user", "landlock", "--trusted")
    assert {"read course.toml", "read reference", "import the checks", "connect", "fork", "chmod"} <= worked


@pytest.mark.parametrize(("who", "in_container"), [("user", False), ("user", True), ("root", False)])
def test_without_landlock_grading_is_refused_with_a_way_out(stage, who, in_container):
    result = stage.grade(EVALTREE, who, "bare", "--sandbox", "native", in_container=in_container)
    assert (result.returncode, result.stdout) == (2, "")
    assert all(word in result.stderr for word in ("Landlock", "[wasm]", "Dockerfile", "--trusted"))
    assert json.loads(stage.grade(EVALTREE, who, "bare", "--trusted").stdout)["score"] == 5


def test_a_container_that_leaves_the_solutions_readable_is_refused(stage):
    stage.package.chmod(0o755)
    result = stage.grade(EVALTREE, "root", "bare")
    assert result.returncode == 2
    assert "any user can read" in result.stderr
