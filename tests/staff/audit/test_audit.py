import pytest
from click.testing import CliRunner

from treegrade.cli import main

pytestmark = pytest.mark.slow


def audit(tmp_path, course, only):
    (tmp_path / "course.toml").write_text(course)
    return CliRunner().invoke(main, ["audit", "--course", str(tmp_path / "course.toml"), "--only", only])


def test_a_sound_course_passes(tmp_path):
    result = audit(tmp_path, 'seed = "spring"', "evalboost")
    assert result.exit_code == 0, result.output
    assert "Every one got the right verdict" in result.stdout


def test_a_course_that_fails_right_solutions_is_found_out(tmp_path):
    result = audit(tmp_path, 'forbidden = ["scipy"]', "evalforest")
    assert result.exit_code == 1
    assert "it loses points in evalforest" in result.stdout
