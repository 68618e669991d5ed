import json

import pytest
from click.testing import CliRunner
from support import EVALTREE, ROOT

from treegrade.cli import main


def run(*args):
    return CliRunner().invoke(main, [str(arg) for arg in args])


def test_the_sample_loses_points_where_it_is_flawed():
    result = run("grade", ROOT / "examples/flawed", "--json")
    report = json.loads(result.stdout)
    lost = {name for name, each in report["exercises"].items() if each["score"] < each["max_score"]}
    assert result.exit_code == 0
    assert lost == {"split_cost", "cart_split", "cart_tree", "id3tree", "prunetree", "evalboost"}
    assert report["max_score"] == 100
    assert report["score"] == pytest.approx(sum(each["score"] for each in report["exercises"].values()))


def test_one_file_and_one_exercise(tmp_path):
    (tmp_path / "mine.py").write_text(EVALTREE)
    assert "Score: 5 / 5" in run("grade", tmp_path / "mine.py", "--only", "evaltree").stdout


def test_a_students_text_cannot_drive_the_terminal(tmp_path):
    (tmp_path / "mine.py").write_text(r"def evaltree(T, X): raise ValueError('\x1b[2J[bold]\ud800')")
    output = run("grade", tmp_path, "--only", "evaltree").stdout
    assert r"\x1b[2J[bold]" in output


@pytest.mark.parametrize("name", ["missing", "empty", "essay.docx"])
def test_what_is_no_submission_gets_one_line(tmp_path, name):
    (tmp_path / "empty").mkdir()
    (tmp_path / "essay.docx").write_text("words")
    result = run("grade", tmp_path / name, "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert name in result.stderr
    assert result.stderr.count("\n") == 1


def test_an_unknown_exercise_lists_the_known_ones():
    result = run("grade", ROOT / "examples/flawed", "--only", "evaltre")
    assert result.exit_code == 2
    assert "evaltree" in result.stderr
