import re

import pytest
from click.testing import CliRunner
from support import ROOT

from treegrade.cli import main

PAGE = (ROOT / "docs/exercises.md").read_text()


@pytest.fixture
def course(tmp_path, monkeypatch):
    """The current folder, after the steps of docs/exercises.md."""
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(main, ["init"]).exit_code == 0
    for name, text in re.findall(r"```\w+\n# (\S+)\n(.*?)```", PAGE, re.DOTALL):
        path = tmp_path / name
        if path.exists():
            text = path.read_text().replace("[assignments.ensembles]", f"{text}\n[assignments.ensembles]")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return tmp_path


@pytest.fixture
def edit(course):
    def edit(name, old, new):
        text = (course / name).read_text()
        assert old in text
        (course / name).write_text(text.replace(old, new))

    return edit


@pytest.fixture
def treegrade(course):
    def treegrade(line, status=0):
        result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return treegrade
