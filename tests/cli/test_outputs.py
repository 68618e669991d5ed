"""A command replaces its own output, and never a file that a person wrote or changed."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import EVALTREE

from treegrade.cli import main
from treegrade.errors import UserError
from treegrade.outputs import OutputFolder, write_output
from treegrade.staff.demo import write_class

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _slot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("evaltree.py").write_text(EVALTREE)


def treegrade(command):
    return CliRunner().invoke(main, command.split(), catch_exceptions=False)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("grade evaltree.py --only evaltree --html page.html", "page.html"),
        ("demo --out demo", "demo/fictional-class/roster.csv"),
        ("visual --trees 1", "pictures/tree.png"),
        ("experiment --repeats 1 --fresh 10", "gap.png"),
        ("handout pack.zip", "pack.zip"),
        ("handout notes", "notes/README.md"),
        ("handout notes", "notes/course/manifest.json"),
        ("solutions keys", "keys/evaltree.py"),
        ("gradescope autograder.zip", "autograder.zip"),
        ("init --course mine.toml", "mine.toml"),
    ],
)
def test_a_users_file_is_left_as_it_is(command, name):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("mine")
    before = set(Path().rglob("*"))
    result = treegrade(command)
    assert result.exit_code == 2 and path.parts[0] in result.stderr
    assert path.read_text() == "mine" and set(Path().rglob("*")) == before


@pytest.mark.parametrize(("option", "name"), [("--html", "report.html"), ("--zip", "handin.zip")])
def test_the_pack_replaces_only_its_own_output(option, name):
    def check():
        return subprocess.run([sys.executable, "pack/check.py", option], capture_output=True).returncode

    treegrade("handout pack --assignment concepts")
    path = Path("pack", name)
    assert check() == 1
    first = path.read_bytes()
    next(Path("pack").glob("answers.*")).write_text("(")
    assert check() == 1 and path.read_bytes() != first
    path.write_text("mine")
    assert check() == 2 and path.read_text() == "mine"


def test_an_output_is_ours_until_someone_changes_it():
    path = Path("é\n.html")
    for data in (b"first", b"second", b"first"):
        write_output(path, data)
        assert path.read_bytes() == data
    path.write_bytes(b"first, with a remark")
    with pytest.raises(UserError, match="left as it is"):
        OutputFolder(Path()).write_all({"other.html": b"new", path.name: b"third"})
    assert path.read_bytes() == b"first, with a remark" and not Path("other.html").exists()


def test_a_copy_or_a_link_is_the_users():
    write_output(Path("page.html"), b"first")
    Path("kept.html").write_bytes(b"first")
    Path("link.html").symlink_to("nowhere")
    for name in ("kept.html", "link.html"):
        with pytest.raises(UserError, match=name):
            write_output(Path(name), b"second")


def test_the_fictional_class_is_written_again():
    write_class(Path("class"), 3)
    first = Path("class/roster.csv").read_text()
    write_class(Path("class"), 3, seed=1)
    assert Path("class/roster.csv").read_text() != first


def test_an_autograder_that_was_added_to_is_kept():
    treegrade("gradescope autograder.zip")
    with zipfile.ZipFile("autograder.zip", "a") as archive:
        archive.writestr("notes.txt", "mine")
    assert treegrade("gradescope autograder.zip").exit_code == 2
    assert zipfile.ZipFile("autograder.zip").read("notes.txt") == b"mine"


def test_a_name_that_a_pipe_cannot_encode_is_no_error():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    for arguments, status in (
        ("-m treegrade handout 作业 --assignment concepts", 0),
        ("作业/check.py --zip", 1),
    ):
        done = subprocess.run([sys.executable, *arguments.split()], env=environment, capture_output=True)
        assert (done.returncode, done.stderr) == (status, b"")
        assert rb"\u4f5c\u4e1a" in done.stdout
