"""The manual's commands run, its sample output is real, and its links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from octave_support import require_octave
from support import EVALTREE, ROOT

from treegrade.cli import main

pytestmark = pytest.mark.slow

PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]
# Their commands need a cluster, or the page's own example. tests/staff runs those.
ELSEWHERE = ("cluster.md", "exercises.md")


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    lines = (shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines())
    # A review serves until it is interrupted. tests/staff/batch/review starts it.
    return [words[1:] for words in lines if words[:1] == ["treegrade"] and words[1] != "review"]


def run(*args):
    if installed := os.environ.get("TREEGRADE_PLAIN"):  # CI names one that lacks the tests' libraries.
        return subprocess.check_output([installed, *args], encoding="utf-8")
    result = CliRunner().invoke(main, args, catch_exceptions=False)
    assert result.exit_code == 0, f"treegrade {shlex.join(args)}\n{result.output}"
    return result.output


@pytest.fixture
def slot(tmp_path, monkeypatch):
    """The files that the manual takes its reader to have. Their people are fictional."""
    monkeypatch.chdir(tmp_path)
    for folder in ("examples", "reference"):
        shutil.copytree(ROOT / folder, folder)
    shutil.make_archive("submission", "zip", "reference/generalization")
    with zipfile.ZipFile("submissions.zip", "w") as download:
        for student in ("ada", "bo"):
            download.writestr(f"{student}/evaltree.py", EVALTREE)
    Path("export.csv").write_text(
        "Student,ID,SIS Login ID,Section,ensembles (7)\nPoints Possible,,,,100\n"
        "Ada Example,1,ada,A,\nBo Example,2,bo,A,\n"
    )
    rows = (f"{n},{n * 7 % 11},{('rose', 'tulip', 'iris')[n % 3]}\n" for n in range(40))
    Path("flowers.csv").write_text("height,width,species\n" + "".join(rows))


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if commands(page) and page.name not in ELSEWHERE],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_a_pages_commands_run_in_order(page, slot):
    if page.name == "matlab.md":
        require_octave()
    for command in commands(page):
        run(*command)


def test_the_readme_shows_a_real_failure(slot):
    [shown] = blocks(ROOT / "README.md", "text")
    assert shown in run("grade", "examples/flawed", "--only", "id3tree")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_each_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
