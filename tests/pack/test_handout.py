"""What a pack holds, and how it is written and updated."""

import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest
from click.testing import CliRunner
from support import EVALTREE, ROOT

from treegrade.cli import main
from treegrade.engine.limits import Limits
from treegrade.errors import UserError
from treegrade.intake import read_submission
from treegrade.pack.choices import Choices
from treegrade.pack.contents import MANIFEST, read_pack
from treegrade.pack.install import install
from treegrade.staff.course.definition import Course
from treegrade.staff.handout.build import write_pack
from treegrade.version import checks_version


def snapshot(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def long_lines(paths):
    lines = {line.strip() for path in paths for line in path.read_bytes().splitlines()}
    return {line for line in lines if len(line) > 30 and not line.startswith((b"from ", b"import "))}


def newer(pack):
    """With one file changed, one added and one dropped, and a stub reworded."""
    old = read_pack(pack)
    course = old.course | {"course/treegrade/VERSION": b"9.9+fixed", "course/extra.txt": b"new"}
    del course["data/digits.csv"]
    return replace(old, course=course, stubs=old.stubs | {"forest.py": b"# reworded"})


def test_it_holds_no_solution_key_or_seed(fresh):
    files = snapshot(fresh)
    everything, staff = b"\n".join(files.values()), ROOT / "grader/assignments/ensembles/staff"
    secrets = long_lines([*ROOT.glob("reference/*/*.py"), *staff.glob("known/base/*.py")])
    secrets -= long_lines(ROOT.glob("student_template/*/*.*"))
    assert len(secrets) > 100
    assert [line for line in secrets if line in everything] == []
    assert b"a-secret-of-the-staff" not in everything
    assert not {"staff", "cli", "reference", "known", "keys.py", "sandbox.py"} & {
        part for name in files for part in name.split("/")
    }
    assert files["course/treegrade/VERSION"].decode() == checks_version()


@pytest.mark.parametrize(
    ("name", "libraries", "parts"),
    [
        ("ensembles", {"matplotlib", "pandas", "scipy"}, {"data", "explore", "octave"}),
        ("generalization", {"matplotlib", "pandas", "scipy"}, set()),
        ("by-hand", set(), set()),
        ("concepts", set(), set()),
    ],
)
def test_a_pack_holds_only_what_it_needs_and_works_with_that(tmp_path, name, libraries, parts):
    write_pack(Course(), name, tmp_path)
    optional, required = (
        {"matplotlib", "pandas", "scipy", "sympy"},
        (tmp_path / "requirements.txt").read_text(),
    )
    assert {each for each in optional if each in required} == libraries
    assert {"data", "explore", "octave"} & {
        part for path in snapshot(tmp_path) for part in path.split("/")
    } == parts
    for library in optional - libraries:  # As if it were not installed.
        (tmp_path / "course" / f"{library}.py").write_text("raise ImportError")
    command = [sys.executable, "check.py", "--zip", "--html"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (1, "") and "ERROR" not in done.stdout
    assert sorted(zipfile.ZipFile(tmp_path / "handin.zip").namelist()) == sorted(read_pack(tmp_path).stubs)


def test_it_carries_the_courses_choices_and_never_its_seed(fresh, tmp_path):
    usual = Choices.of(fresh)
    assert usual.seed != Course().seed and "multiclass" not in usual.exercises
    assert usual.form_only == [each.name for each in usual.select("answers.py")]
    write_pack(Course(usual.seed, True, ("scipy",), Limits(call_seconds=5)), "ensembles", tmp_path)
    chosen = Choices.of(tmp_path)
    assert chosen.seed != usual.seed and "multiclass" in chosen.exercises
    assert (chosen.forbidden, chosen.limits.call_seconds) == (["scipy"], 5)


def test_handout_again_keeps_all_that_the_student_wrote(pack, fresh):
    own = {"evaltree.py": EVALTREE.encode(), "partners.txt": b"ab12", "data/mine.csv": b"1", "notes.py": b""}
    for name, data in (own | {"entropysplit.py": b"def helper(): ..."}).items():
        (pack / name).write_bytes(data)
    (pack / "forest.py").unlink()
    [remark] = write_pack(Course(seed="another"), "ensembles", pack)
    assert "entropysplit.py.yours" in remark
    assert snapshot(pack) == snapshot(fresh) | own | {"entropysplit.py.yours": b"def helper(): ..."}


def test_a_zip_is_the_same_pack_and_replaces_only_a_pack(fresh, tmp_path):
    target = tmp_path / "pack.zip"
    for _ in range(2):
        assert CliRunner().invoke(main, ["handout", str(target)]).exit_code == 0
    assert read_pack(target) == read_pack(fresh)
    with zipfile.ZipFile(target, "a") as archive:
        archive.writestr("ensembles/mine.py", "x = 1")
    before = target.read_bytes()
    assert CliRunner().invoke(main, ["handout", str(target)]).exit_code == 2
    assert target.read_bytes() == before


def test_it_is_not_written_beside_the_seed(tmp_path):
    (tmp_path / "course.toml").touch()
    with pytest.raises(UserError, match="must not see"):
        write_pack(Course(), "ensembles", tmp_path)


def test_update_touches_only_the_courses_files(pack, python, tmp_path):
    new = newer(pack)
    with zipfile.ZipFile(tmp_path / "new.zip", "w") as archive:
        for name, data in new.files.items():
            archive.writestr(f"wrapper/{name}", data)
    (pack / "evaltree.py").write_text(EVALTREE)
    before = snapshot(pack)
    status, output = python("check.py", "--update", tmp_path / "new.zip")
    assert status == 0 and "now 9.9+fixed" in output
    changed = {name for name, _ in before.items() ^ snapshot(pack).items()}
    assert changed == {"course/treegrade/VERSION", "course/extra.txt", "data/digits.csv", MANIFEST}
    assert "9.9+fixed" in python("check.py", "evaltree")[1]


@pytest.mark.parametrize("failing_step", range(6))
def test_a_failed_update_changes_nothing(pack, monkeypatch, failing_step):
    new, before, rename, steps = newer(pack), snapshot(pack), os.replace, iter(range(99))

    def rename_or_fail(source, target):
        if next(steps) == failing_step:
            raise PermissionError(13, "In use")
        rename(source, target)

    monkeypatch.setattr(os, "replace", rename_or_fail)
    with pytest.raises(UserError, match="Nothing was changed"):
        install(new, pack)
    assert snapshot(pack) == before


def test_only_a_whole_pack_of_the_same_assignment_is_taken(pack):
    with pytest.raises(UserError, match="not for other"):
        install(replace(read_pack(pack), assignment="other"), pack)
    with pytest.raises(UserError, match="not a zip"):
        read_pack(pack / "README.md")
    (pack / "check.py").write_text("")
    with pytest.raises(UserError, match=r"check\.py is missing or changed"):
        read_pack(pack)
    (pack / MANIFEST).write_text(json.dumps({"assignment": "x", "course": {"../x": ""}, "stubs": {}}))
    with pytest.raises(UserError, match="outside the pack"):
        read_pack(pack)


def test_a_zip_of_the_whole_pack_is_read_as_the_bare_files(solved, tmp_path):
    bare = snapshot(ROOT / "reference/ensembles")
    with zipfile.ZipFile(solved / "handin.zip", "w") as stale:
        stale.writestr("evaltree.py", EVALTREE)
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, data in snapshot(solved).items():
            archive.writestr(f"homework/{name}", data)
    submission = read_submission(tmp_path / "all.zip")
    assert (submission.files, submission.notes) == (bare, ())
