"""The fictional class."""

import csv

import pytest
from click.testing import CliRunner
from support import KNOWN, ROOT, losses

from treegrade.cli import main
from treegrade.engine.results import Outcome
from treegrade.intake import read_submission
from treegrade.outputs import RECORD
from treegrade.partners import partners_in
from treegrade.staff import demo as sample
from treegrade.staff.audit import known

pytestmark = pytest.mark.slow


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def logins(folder):
    with (folder / "roster.csv").open(newline="") as roster:
        return [person["login"] for person in csv.DictReader(roster)]


def files_of(folder, place):
    return read_submission(folder / "submissions" / logins(folder)[place]).files


@pytest.fixture(scope="module")
def thirty(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    sample.write_class(folder)
    return folder


def test_the_seed_decides_every_byte(thirty, tmp_path):
    sample.write_class(tmp_path / "same")
    sample.write_class(tmp_path / "other", seed=1)
    assert contents(thirty) == contents(tmp_path / "same") != contents(tmp_path / "other")


@pytest.mark.parametrize(("size", "handed_in"), [(0, 0), (1, 1), (8, 8), (360, 336)])
def test_students_and_their_work_are_distinct(tmp_path, size, handed_in):
    sample.write_class(tmp_path, size)
    assert len(set(logins(tmp_path))) == size
    folders = [path for path in (tmp_path / "submissions").iterdir() if path.is_dir()]
    assert len({frozenset(contents(folder).items()) for folder in folders}) == handed_in


def test_every_ingredient_exists():
    is_wrong = {solution.name: bool(solution.exercise) for solution in known.catalogue(KNOWN)}
    assert all(is_wrong[name] for name in sample.MISTAKES)
    assert not any(is_wrong[name] for name in sample.VARIATIONS)
    answers = (ROOT / "reference/ensembles/answers.py").read_text()
    assert all(f"\n{name} = " in answers for name in sample.SLIPS)


def test_thirty_show_the_range(thirty):
    everyone = logins(thirty)
    entries = {path.name for path in (thirty / "submissions").iterdir()}
    assert entries - {*everyone} == {"scan-0042.txt"}
    assert {*everyone} - entries == {everyone[sample.PARTNER], everyone[sample.ABSENT]}
    assert partners_in(files_of(thirty, sample.NAMES_PARTNER)).names == (everyone[sample.PARTNER],)
    assert {".zip", ".ipynb"} <= {path.suffix for path in contents(thirty)}


@pytest.mark.parametrize("place", [sample.ZIPS, sample.NOTEBOOK])
def test_a_zip_and_a_notebook_lose_points_only_at_their_mistakes(grade, tmp_path, monkeypatch, place):
    monkeypatch.setattr(sample, "MISTAKES", {"prune-keeps-ties": 1})
    monkeypatch.setattr(sample, "MISTAKES_EACH", [1])
    monkeypatch.setattr(sample, "UNFINISHED_SHARE", 0)
    monkeypatch.setattr(sample, "SLIPS", {"kl_example": "0.939"})  # The right answer.
    sample.write_class(tmp_path, place + 1)
    assert losses(grade(files_of(tmp_path, place))) == {"prunetree"}


def test_one_in_ten_has_an_accident_in_one_function(grade, thirty, tmp_path):
    sample.write_class(tmp_path, accidents=True)
    calm, everyone = contents(thirty), logins(thirty)
    work = {path: content for path, content in contents(tmp_path).items() if path.name != RECORD}
    changed = {path.parts[1:] for path, content in work.items() if content != calm[path]}
    assert changed == {(everyone[place], "evalboost.py") for place in (9, 19, 29)}
    assert grade(files_of(tmp_path, 19), {"evalboost"})["evalboost"].outcome is Outcome.FAILED


def test_the_demo_has_proofs_to_mark_and_flags_its_copied_pair_alone(thirty, tmp_path):
    CliRunner().invoke(main, ["demo", "--out", str(tmp_path)], catch_exceptions=False)
    with (tmp_path / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["entropy_bound"] for row in rows if row["status"] == "graded"} == {"5", "4", "1"}
    assert sum(row["status"] == "awaiting marks" for row in rows) == 8
    flags = {row["student"]: row["flags"] for row in rows if "code" in row["flags"]}
    author, copier = (logins(thirty)[place] for place in (sample.AUTHOR, sample.COPIER))
    assert flags.keys() == {author, copier}
    assert f"matches {author}, in prunetree, who_goes_where. Both make a rare mistake" in flags[copier]
