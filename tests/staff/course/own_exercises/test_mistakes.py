"""A mistake in a course's files is told to the course, with its place, and costs no student anything."""

import json
from zipfile import ZipFile

import pytest

pytestmark = pytest.mark.slow

PUBLIC, STAFF, STUB, REFERENCE = "assignment.py", "staff.py", "template/gini.py", "reference/gini.py"
JUDGING = 'yield from compare(student.call("gini_split", x, y, t), impurity)'
MISTAKES = [
    (PUBLIC, "def judge(student, case):", "def judge(student, case)", "assignment.py, line 8: SyntaxError"),
    (STUB, "    raise", "   raise", "template/gini.py, line 4: IndentationError"),
    (REFERENCE, "total = 0.0", "total = = 0", "reference/gini.py, line 4: SyntaxError"),
    (PUBLIC, "judge, examples", "judge, exampels", "assignment.py, line 12: NameError"),
    (STAFF, "import gini_split", "import gini", "staff.py, line 3: ImportError"),
    (STAFF, "from .assignment", "from assignment", "staff.py, line 2: ModuleNotFoundError"),
    (STAFF, '"gini", Check', '"ginny", Check', "staff.py, line 10: ValueError: There is no exercise"),
    (PUBLIC, "import numpy as np", "from .reference import gini", "assignment.py, line 1: ModuleNotFound"),
    (PUBLIC, "import numpy as np", "raise SystemExit", "assignment.py, line 1: SystemExit"),
    (PUBLIC, "ASSIGNMENT =", "HOMEWORK =", "assignment.py, line 14: It must set ASSIGNMENT"),
    (PUBLIC, '"splits"', '"split"', "assignment.py, line 14: Its name is 'split'"),
    (PUBLIC, "(GINI,)", "(GINI)", "assignment.py, line 14: `exercises` must be a tuple"),
    (PUBLIC, '("gini_split",)', '("gini_split")', "assignment.py, line 13: The exercise 'gini' needs tuples"),
    (PUBLIC, "points=10", 'points="10"', "assignment.py, line 13: The exercise 'gini' needs"),
    (PUBLIC, "points=10", 'uses=("id4",), points=10', "assignment.py, line 13: It uses 'id4'"),
    (PUBLIC, '"gini.py"', '"ginny.py"', "assignment.py, line 13: The exercise 'gini' needs the file"),
    (STAFF, '"drawn"', '"examples"', "staff.py, line 10: The check 'examples' has the name of another"),
    (STUB, "def gini_split", "def gini", "assignment.py, line 13: It grades gini_split, but gini/template"),
    (REFERENCE, "total / len(y)", "total", "reference/gini.py, line 3: The reference fails the check"),
    (REFERENCE, "np.sum", "np.summ", "reference/gini.py, line 7: The check 'drawn' crashes"),
    (STUB, "raise NotImplementedError", "return 1 / (t + 1.5)", "template/gini.py, line 1: The stub passes"),
    (STAFF, "range(1, 40)", "range(0)", "staff.py, line 10: The check 'drawn' has no cases"),
    (PUBLIC, "t), impurity)", "t), impurty)", "assignment.py, line 10: The check 'examples' crashes"),
    (
        PUBLIC,
        "t), impurity)",
        "t) + 0, impurity)",
        "assignment.py, line 10: The check 'examples' crashes on a",
    ),
    (PUBLIC, "yield from compare", "compare", "assignment.py, line 12: The check 'examples' crashes"),
    (PUBLIC, "yield from", "yield", "assignment.py, line 12: The check 'examples' crashes"),
    (STAFF, "ASSIGNMENT = with", "with", "staff.py, line 10: ASSIGNMENT is unchanged"),
    (PUBLIC, JUDGING, "return []", "assignment.py, line 13: A function that returns None passes"),
    ("known/gini.toml", "np.sum(", "np.total(", "known: dot-product: 'np.total(shares**2)' is in gini.py 0"),
    ("known/gini.toml", 'exercise = "gini"', 'exercise = "x"', "known: unweighted: There is no exercise"),
]


@pytest.mark.parametrize(("file", "old", "new", "message"), MISTAKES)
def test_a_mistake_is_named_with_its_place(treegrade, edit, file, old, new, message):
    edit(f"gini/{file}", old, new)
    assert treegrade("audit", 2).startswith(f"Error: gini/{message}")


@pytest.mark.parametrize(
    "line", ["grade class/a", "batch class --out out", "handout out", "gradescope out.zip"]
)
def test_no_command_goes_on_with_a_reference_that_fails(course, treegrade, edit, line):
    (course / "class/a").mkdir(parents=True)
    (course / "class/a/gini.py").write_bytes((course / "gini" / REFERENCE).read_bytes())
    edit(f"gini/{PUBLIC}", "1 / 3", "1 / 5")
    assert "The reference fails the check 'examples' (gini/assignment.py, line 12)" in treegrade(line, 2)
    assert not list(course.glob("out*"))


def test_a_check_that_crashes_on_one_student_gives_no_score(course, treegrade, edit):
    edit(f"gini/{PUBLIC}", JUDGING, f'1 / (student.call("gini_split", x, y, t) != 7)\n    {JUDGING}')
    (course / "gini.py").write_text("def gini_split(x, y, t):\n    return 7\n")
    output = treegrade("grade gini.py --json", 2)
    assert json.JSONDecoder().raw_decode(output)[0]["score"] is None
    assert r"gini/assignment.py\", line 10" in output


@pytest.mark.parametrize(
    ("typed", "message"),
    [("ginny", "There is no ginny/assignment.py"), (".", "Name a folder"), ("../gini", "Name a folder")],
)
def test_a_wrong_folder_is_refused(treegrade, edit, typed, message):
    edit("course.toml", '\nexercises = "gini"', f'\nexercises = "{typed}"')
    assert f"assignments.splits.exercises: {message}" in treegrade("audit", 2)


def test_an_added_file_may_not_replace_a_built_in_one(course, treegrade, edit):
    (course / "course.toml").write_text('[assignments.ensembles]\nexercises = "gini"')
    edit(f"gini/{PUBLIC}", '"splits"', '"ensembles"')
    (course / "gini/template/cart.py").write_text("")
    assert "gini/template/cart.py: The name cart.py is taken" in treegrade("handout pack", 2)


def test_files_saved_on_windows_work(course, treegrade):
    for path in (course / "gini").rglob("*.py"):
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert "Score: 10 / 10" in treegrade("grade gini/reference")


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (f"gini/{PUBLIC}", "def judge(student, case):", "def judge(student, case)"),
        (f"gini/{STAFF}", "import gini_split", "import gini"),
        ("course.toml", '\nexercises = "gini"', '\nexercises = "next-week"'),
    ],
)
def test_an_unfinished_folder_holds_up_only_its_own_assignment(course, treegrade, edit, file, old, new):
    edit(file, old, new)
    treegrade("handout pack", 2)
    treegrade("solutions keys --assignment by-hand")
    assert "Score: 100 / 100" in treegrade("grade keys --assignment by-hand")
    treegrade("gradescope out.zip --assignment by-hand")
    assert not [name for name in ZipFile("out.zip").namelist() if name.startswith("gini/")]
    assert "Score: 100" in treegrade("gradescope out.zip --rehearse keys")
