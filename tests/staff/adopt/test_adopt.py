import json
import zipfile

import pytest
from click.testing import CliRunner

from treegrade.cli import main
from treegrade.engine.submission import Submission
from treegrade.staff.adopt.layout import Layout
from treegrade.staff.adopt.offers import Offer
from treegrade.staff.adopt.work import Work
from treegrade.trees.rules import Rules

pytestmark = pytest.mark.slow

GINI = '''
def gini(y):
    """The Gini impurity of a list of labels."""
    return _impurity(y)
'''
UNWEIGHTED = "len(side) * _impurity", "_impurity"


def treegrade(line, status=0):
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return " ".join(result.output.split())


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_solution_becomes_a_course(here, solution):
    (here / "solution.py").write_text(solution() + GINI + "\ndef entropy(y): ...\nprint('demo')\n")
    said = treegrade("adopt . --out hw")
    assert (
        "Gini; numeric features; classes 0, 1, 2; the best cut; depth counted from 0; splits at zero" in said
    )
    assert "impurity (14 points): gini in tree.py" in said
    assert len((here / "hw/trees/assignment.py").read_text().splitlines()) < 30
    assert (here / "hw/course.toml").stat().st_mode & 0o077 == 0

    (here / "ada.py").write_text(
        solution(("loss < cost", "loss <= cost"), ("depth < limit", "depth <= limit")) + GINI
    )
    report = json.loads(treegrade("grade ada.py --json --course hw/course.toml"))
    assert 80 < report["score"] < 100
    assert "one-level-too-many" in str(report)

    treegrade("handout pack.zip --course hw/course.toml")
    with zipfile.ZipFile("pack.zip") as pack:
        texts = {
            name.rpartition("/")[2]: pack.read(name)
            for name in pack.namelist()
            if "course/treegrade" not in name
        }
    assert b"Learn from the rows of X." in texts["tree.py"]
    assert not [name for name, text in texts.items() if b"_grow" in text or b"secret is" in text]


def test_a_solution_may_use_python_3_15(here, solution):
    edits = [
        ("import math", "lazy import math\ntype Rows = list[list[float]]"),
        ("class DecisionTree:", "class DecisionTree[Label]:"),
        ("def fit(self, X, y):", "def fit(self, X: Rows, y: list[Label]):"),
        ("[_walk(self.root, x) for x in X]", "[*[_walk(self.root, x)] for x in X]"),
    ]
    (here / "tree.py").write_text(solution(*edits))
    treegrade("adopt tree.py --out hw")
    stub = (here / "hw/trees/template/tree.py").read_text()
    assert "lazy import math" in stub and "class DecisionTree[Label]:" in stub and "_walk" not in stub
    assert json.loads(treegrade("grade tree.py --json --course hw/course.toml"))["score"] == 100


def test_a_wrong_solution_is_shown_its_smallest_case(here, solution):
    (here / "tree.py").write_text(solution(UNWEIGHTED))
    said = treegrade("adopt tree.py --out hw", 2)
    assert "your code may be wrong" in said
    assert "Weigh each by its share" in said
    assert not (here / "hw/course.toml").exists()


def test_the_two_functions_can_be_filled_in_and_nothing_edited_is_lost(here, solution):
    (here / "tree.py").write_text(
        solution(front="def zap(job):\n    t = _grow(*job[:2])\n    return [_walk(t, x) for x in job[2]]")
    )
    assert "Fill in the two functions in hw/calls.py" in treegrade("adopt tree.py --out hw", 2)
    calls = here / "hw/calls.py"
    text = (
        calls.read_text()
        .replace(", max_depth):", "):")
        .replace("raise NotImplementedError", "return X.tolist(), y.tolist()", 1)
    )
    calls.write_text(text)
    assert "Fill in `predict`" in treegrade("adopt tree.py --out hw", 2)
    calls.write_text(text.replace("raise NotImplementedError", "return code.zap([*model, X.tolist()])"))
    assert "Found: Gini" in treegrade("adopt tree.py --out hw")

    course, assignment = here / "hw/course.toml", here / "hw/trees/assignment.py"
    before = course.read_text()
    assignment.write_text(edited := assignment.read_text() + "# Mine.\n")
    assert "assignment.py was edited" in treegrade("adopt tree.py --out hw", 2)
    assert (course.read_text(), assignment.read_text()) == (before, edited)


def work_of(files, stubs=None):
    return Work(
        Submission("test", {name: text.encode() for name, text in files.items()}), stubs and work_of(stubs)
    )


def layout_of(work):
    return Layout(work, [Offer("tree", (work.named("DecisionTree"),), {}, Rules())])


def test_a_notebook_gives_a_notebook_of_stubs(solution):
    front = """
    from sklearn.tree import DecisionTreeClassifier
    LIMIT = 4
    class Base:
        def __init__(self, max_depth: "int" = LIMIT, score=lambda y: _impurity(y)):
            self.inner = DecisionTreeClassifier()
    class DecisionTree(Base):
        def _secret(self): ...
    """
    cells = [("markdown", "The secret is recursion."), ("code", solution(front=front))]
    notebook = {"cells": [{"cell_type": kind, "source": text} for kind, text in cells]}
    layout = layout_of(work_of({"hw3_solutions.ipynb": json.dumps(notebook)}))
    stub = "\n".join("".join(cell["source"]) for cell in json.loads(layout.template["hw3.ipynb"])["cells"])
    assert "LIMIT = 4" in stub
    assert "class DecisionTree:\n\n    def __init__(self, max_depth: 'int'=LIMIT, score=None):" in stub
    assert "secret" not in stub
    assert "_impurity" not in stub
    assert layout.libraries == ["scikit-learn"]
    assert "sklearn.tree" not in layout.forbidden
    assert "sklearn.ensemble" in layout.forbidden


def test_the_courses_stubs_say_what_is_written_and_where(solution):
    given = solution(front="")
    solved = (
        "from core import *\nclass DecisionTree:\n    def fit(self, X, y, weights=None):\n        return 1\n"
    )
    stub = "from core import *\nclass DecisionTree:\n    def fit(self, X, y):\n        pass  # TODO\n"
    work = work_of(
        {"solution.py": solved, "core.py": given}, {"hw.py": stub, "core.py": given, "old.py": solved}
    )
    layout = layout_of(work)
    assert (layout.exercises[0].file, layout.given) == ("hw.py", ["core.py"])
    assert layout.template == {"hw.py": stub.encode(), "core.py": given.encode()}
    assert layout.reference["hw.py"] == solved.encode()
    assert [each.name for each in work.named("DecisionTree").methods["fit"].parameters] == ["X", "y"]
