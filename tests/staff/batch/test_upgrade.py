"""`format1/class` is a fictional class as release 0.1.0 graded it and staff marked it, without its pages."""

import shutil
import zipfile
from pathlib import Path

import pytest
from staff.batch.term import RIGHT, Term


@pytest.fixture
def term(tmp_path):
    term = Term(tmp_path)
    shutil.copytree(Path(__file__).with_name("format1") / "class", tmp_path, dirs_exist_ok=True)
    return term


def test_every_mark_and_override_is_intact(term):
    before, sheets = term.gradebook(), sorted(term.out.glob("marks/*.csv"))
    term.write("out/feedback/ada.html", "Perhaps edited")
    own = term.write("out/feedback/ada-annotated.html", "Mine")
    for _ in range(2):
        output = term.run("--gradebook", term.folder / "export.csv")
        assert term.gradebook() == before and len(before) == 4 and "moved" not in output
        assert term.grades("kl_divergence") == {"ada": "3.8", "bo": "1.5", "cy": "0.5", "di": ""}
        assert term.grades("evaltree") == {"ada": "4.5", "bo": "5", "cy": "5", "di": ""}
    assert "Thin" in term.feedback("cy") and "overridden: Oral" in term.grades("flags")["di"]
    assert sorted(term.out.glob("marks/*.csv")) == sheets and own.read_text() == "Mine"
    assert "Neat" in term.feedback("ada") and "Appeal" in term.feedback("ada")
    assert (
        zipfile.ZipFile(term.out / "results/before-upgrade.zip").read("feedback/ada.html")
        == b"Perhaps edited"
    )


def test_work_that_changed_with_the_upgrade_is_held(term):
    term.write("subs/ada/evaltree.py", RIGHT["evaltree.py"])
    term.write("subs/cy/written.pdf", "%PDF another")
    term.run("--gradebook", term.folder / "export.csv")
    assert term.grades("status") == {
        "ada": "held back",
        "bo": "graded",
        "cy": "awaiting marks",
        "di": "graded",
    }


def test_its_course_file_is_asked_for(term):
    (term.folder / "course.toml").unlink()
    assert "--course" in term.run(course=False, status=2)
