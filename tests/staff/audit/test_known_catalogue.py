"""The catalogue of known solutions is well formed, and its loader refuses one that is not."""

from pathlib import Path

import pytest

import treegrade
from treegrade.staff.audit.known import CatalogueError, Known, base, catalogue

FOLDER = Path(treegrade.__file__).parent / "assignments" / "ensembles" / "staff" / "known"
BASE = base(FOLDER)
SOLUTIONS = catalogue(FOLDER)
EXERCISES = {path.stem for path in FOLDER.glob("*.toml")} - {"mixed"}
ENTRY = 'name = "a"\nabout = "A."\nedits = []\n'


def solution(*edits):
    return Known(name="sample", about="A sample.", edits=edits)


def test_edits_apply_in_order_to_a_copy():
    files = {"a.py": b"x = 1", "b.py": b"y = 1", "c.py": b"z = 1"}
    before = dict(files)
    edited = solution(
        {"file": "a.py", "old": "1", "new": "2"},
        {"file": "a.py", "old": "x = 2", "new": "é = 3"},
        {"file": "b.py", "new": "whole"},
        {"file": "c.py"},
        {"file": "d.py", "new": ""},
    ).apply(files)
    assert edited == {"a.py": "é = 3".encode(), "b.py": b"whole", "d.py": b""}
    assert files == before


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"file": "a.py", "old": "2", "new": ""}, "0 times"),
        ({"file": "a.py", "old": "1", "new": ""}, "2 times"),
        ({"file": "b.py", "old": "1", "new": ""}, "no b.py"),
        ({"file": "b.py"}, "no b.py"),
    ],
)
def test_an_edit_that_does_not_fit_names_its_solution(edit, message):
    with pytest.raises(CatalogueError, match=f"sample: .*{message}"):
        solution(edit).apply({"a.py": b"x = 1 + 1"})


def test_only_wrong_solutions_have_an_exercise(tmp_path):
    wrong = ENTRY.replace('"a"', '"b"') + 'exercise = "e"\ndiagnosis = "d"\n'
    (tmp_path / "page.toml").write_text(f"[[wrong]]\n{wrong}[[right]]\n{ENTRY}")
    loaded = [(known.name, known.exercise, known.diagnosis) for known in catalogue(tmp_path)]
    assert loaded == [("a", None, None), ("b", "e", "d")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[right]", "line 1"),
        (f"[[rihgt]]\n{ENTRY}", "rihgt"),
        (f"[[right]]\n{ENTRY}colour = 1", "colour"),
        (f'[[right]]\n{ENTRY}exercise = "e"', "exercise"),
        (f'[[right]]\n{ENTRY}diagnosis = "d"', "diagnosis"),
        (f"[[wrong]]\n{ENTRY}", "exercise"),
        ("[[right]]\n" + ENTRY.replace("[]", '[{ file = "a.py", old = "x" }]'), "needs `new`"),
        ("[[right]]\n" + ENTRY.replace("[]", '[{ file = "a.py", odl = "x", new = "y" }]'), "odl"),
    ],
)
def test_a_malformed_page_is_named(tmp_path, text, message):
    (tmp_path / "page.toml").write_text(text)
    with pytest.raises(CatalogueError, match=rf"(?s)page\.toml: .*{message}"):
        catalogue(tmp_path)


def test_names_are_unique_across_pages(tmp_path):
    for page in ("one.toml", "two.toml"):
        (tmp_path / page).write_text(f"[[right]]\n{ENTRY}")
    with pytest.raises(CatalogueError, match="'a' is used twice"):
        catalogue(tmp_path)


@pytest.mark.parametrize("load", [base, catalogue])
def test_an_empty_folder_is_refused(tmp_path, load):
    with pytest.raises(CatalogueError, match="holds no"):
        load(tmp_path)


def test_the_base_has_unix_line_ends_in_any_checkout(tmp_path):
    (tmp_path / "base").mkdir()
    (tmp_path / "base" / "a.py").write_bytes(b"x = 1\r\n")
    assert base(tmp_path) == {"a.py": b"x = 1\n"}


def test_every_edit_applies_and_compiles():
    broken = set()
    for known in SOLUTIONS:
        for name, source in known.apply(BASE).items() - BASE.items():
            try:
                compile(source, name, "exec")
            except SyntaxError:
                broken.add(known.name)
    assert broken == {known.name for known in SOLUTIONS if known.name.startswith("syntax-error")}


def test_no_two_solutions_are_the_same():
    seen = {}
    for known in SOLUTIONS:
        assert seen.setdefault(frozenset(known.apply(BASE).items()), known.name) == known.name


def test_wrong_solutions_cover_exactly_the_exercises():
    assert {known.exercise for known in SOLUTIONS} == EXERCISES | {None}


@pytest.mark.parametrize("exercise", sorted(EXERCISES - {"multiclass"}))
@pytest.mark.parametrize("kind", ["constant", "argument"])
def test_each_function_has_its_trivial_solutions(exercise, kind):
    assert any(known.exercise == exercise and kind in known.name for known in SOLUTIONS)
