"""`grade`, `batch` and Gradescope all withhold the score of unread work. The students are fictional."""

import json

import pytest
from click.testing import CliRunner
from staff.batch.term import RIGHT, Term, only
from staff.gradescope.schema import validated
from support import EVALTREE

from treegrade.cli import main
from treegrade.staff.gradescope import run as gradescope

STUB = "def evaltree(T, X):\n    raise NotImplementedError\n"
UNREAD = {"evaltree.py": STUB, "homework.mlx": "PK"}


def write_files(directory, files):
    directory.mkdir(exist_ok=True)
    for name, text in files.items():
        (directory / name).write_text(text)


def test_grade_gives_no_total_and_names_the_file(tmp_path):
    write_files(tmp_path, UNREAD)
    arguments = ["grade", str(tmp_path), "--only", "evaltree"]
    result = CliRunner().invoke(main, [*arguments, "--json"])
    assert (result.exit_code, json.loads(result.stdout)["score"]) == (2, None)
    assert "homework.mlx" in result.stderr
    assert "Score: none" in CliRunner().invoke(main, arguments).stdout


def test_batch_holds_unread_work_until_the_file_is_removed(tmp_path):
    term = Term(tmp_path)
    for student, files in {"ada": UNREAD, "bo": {"homework.R": "1"}, "cy": RIGHT}.items():
        term.hand_in(student, files)
    for _ in range(2):  # The second run reuses the stored results.
        term.run("--roster", term.export("ada", "bo", "cy"), status=None)
        assert term.grades("status") == {"ada": "held back", "bo": "unreadable", "cy": "graded"}
        assert term.grades() == {"ada": "", "bo": "", "cy": "5"}
        assert term.gradebook() == {"cy": "5"}
        assert term.grades("flags")["ada"].count("homework.mlx") == 1
    term.hand_in("ada", {"evaltree.py": STUB})
    term.run()
    assert term.grades()["ada"] == "0"


@pytest.mark.parametrize(
    ("files", "visibility", "is_held"),
    [
        (UNREAD, "visible", True),
        (UNREAD, "hidden", True),
        ({"homework.mlx": "PK"}, "visible", True),
        (UNREAD | {"evaltree.py": EVALTREE}, "visible", False),
        # A hold would reveal that the hidden exercise earned nothing.
        ({"evaltree.py": "def evaltree(T, X):\n    return 1 / 0", "page.py": "<html>"}, "hidden", False),
    ],
)
def test_gradescope_says_that_the_score_is_not_final(tmp_path, files, visibility, is_held):
    course = (
        f'seed = "secret"\n[assignments.ensembles]\n{only("evaltree")}\nvisibility.evaltree = "{visibility}"'
    )
    write_files(tmp_path / "source", {"course.toml": course})
    write_files(tmp_path / "submission", files)
    write_files(tmp_path / "results", {})
    gradescope.run(tmp_path, "ensembles")
    output = validated((tmp_path / gradescope.RESULTS).read_bytes())["output"]
    assert ("score is not final" in output, "homework.mlx" in output) == (is_held, is_held)
