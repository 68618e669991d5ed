"""Matching code in a batch: the flags, the pages, and the files for other tools."""

import csv
from pathlib import Path

import pytest
from browser import NARROW, WIDE, visit
from click.testing import CliRunner
from staff.batch.term import only
from support import ROOT, files_in

from treegrade.cli import main
from treegrade.staff.batch.output import similarity

pytestmark = pytest.mark.slow

IVY, FERN = files_in("benchmarks/solutions/ivy"), files_in("benchmarks/solutions/fern")
MARKUP = "</pre><script>alert(1)</script><img src=x>"


@pytest.fixture
def batch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("course.toml").write_text(f'seed = "s"\n[assignments.ensembles]\n{only("evaltree")}')

    def batch(**students):
        for student, files in students.items():
            Path("class", student).mkdir(parents=True, exist_ok=True)
            for name, data in files.items():
                Path("class", student, name).write_bytes(data)
        result = CliRunner().invoke(
            main, ["batch", "class", "--out", "out", "--jobs", "1"], catch_exceptions=False
        )
        assert result.exit_code == 0, result.output
        with open("out/grades.csv", encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        assert {row["score"] for row in rows} == {"5"}
        return {row["student"]: row["flags"] for row in rows}

    return batch


def test_flags_name_the_other_side_and_spare_partners(batch):
    flags = batch(
        ada=IVY,
        bo=IVY,
        cy=FERN | {"partners.txt": b"di"},
        di=FERN | {"partners.txt": b"cy"},
        eve=files_in("reference/ensembles"),
    )
    assert flags.pop("eve").startswith("100% of the code matches the reference solution, in ")
    assert flags == {"ada": "Has the same code as bo.", "bo": "Has the same code as ada.", "cy": "", "di": ""}
    assert "same code" not in Path("out/feedback/ada.html").read_text(encoding="utf-8")


def test_only_changed_work_is_searched_again(batch, monkeypatch):
    flags, pages = batch(ada=IVY, bo=IVY), list(Path("out/similarity/pairs").iterdir())
    with monkeypatch.context() as patched:
        patched.delattr(similarity, "search")
        assert batch() == flags
    assert [page.exists() for page in pages] == [True]
    assert batch(bo=FERN) == {"ada": "", "bo": ""}
    assert not pages[0].exists()


def test_matlab_is_laid_out_for_other_tools_without_the_given_files(batch):
    given = (ROOT / "student_template/ensembles-matlab/entropysplit.m").read_bytes()
    batch(ada=IVY | {"helper.m": b"function helper\n", "entropysplit.m": given})
    assert [path.name for path in Path("out/similarity/students/ada").glob("*.m")] == ["helper.m"]
    assert Path("out/similarity/base/entropysplit.m").exists()


def test_the_pages_lead_to_each_other_and_keep_students_text_inert(batch):
    marked_up = IVY["id3tree.py"].replace(b"    return node\n", f"    # {MARKUP}\n    return node\n".encode())
    batch(ada=IVY, bo=IVY | {"id3tree.py": marked_up})
    with visit(Path("out/index.html")) as seen:
        page = seen.page
        for link in ("Matching code (1)", "ada and bo"):
            page.get_by_role("link", name=link).click()
            assert not seen.overflows(NARROW)
            assert not seen.overflows(WIDE)
        left, right = (page.locator(".pair pre").nth(side).bounding_box() for side in (0, 1))
        assert left["y"] == right["y"] and left["x"] < right["x"]
        assert MARKUP in page.inner_text("main")
        assert not page.locator("script, img").count()
        assert page.locator("mark", has_text="idxmax").count() >= 2
        page.get_by_role("link", name="Class page").click()
        assert page.url.endswith("/out/index.html")
        assert not seen.errors
