"""The pack of a course whose exercises are a class in a notebook, a script and an essay."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from treegrade.cli import main
from treegrade.staff.gradescope.rehearse import rehearse

ASSIGNMENT = """
from treegrade.api import Assignment, Check, Exercise, compare

def mean(code, y):
    return code.Leaf().fit(y)

def judge_leaf(student, y):
    yield from compare(student.run(mean, y), sum(y) / len(y))

def judge_count(student, n):
    yield from compare(student.script("Count.py", n).printed.strip(), str(n + 1))

MEAN = Check("mean", "It predicts the mean", judge_leaf, lambda rng: [[1, 2], [7]])
NEXT = Check("next", "It prints the next", judge_count, lambda rng: [1, 5])
ASSIGNMENT = Assignment("hw", "Leaves", (
    Exercise("leaf", "A leaf", 6, "Trees.ipynb", ("Leaf",), (MEAN,), statement=("Predict the mean.",)),
    Exercise("count", "Count", 3, "Count.py", (), (NEXT,)),
))
"""


def notebook(body):
    code = f"import matplotlib.pyplot as plt\nclass Leaf:\n    def fit(self, y):\n        {body}\n"
    cells = [{"cell_type": "markdown", "source": "Write a leaf."}, {"cell_type": "code", "source": code}]
    return json.dumps({"cells": cells, "nbformat": 4, "metadata": {}})


FILES = {
    "course.toml": 'seed = "hush"\n[assignments.hw]\nexercises = "hw"\nessays.why.points = 1',
    "hw/assignment.py": ASSIGNMENT,
    "hw/template/Trees.ipynb": notebook("raise NotImplementedError"),
    "hw/template/Count.py": "import sys\n",
    "hw/template/data/points.csv": "1,2\n",
    "hw/reference/Trees.ipynb": notebook("return sum(y) * 1.0 / len(y)"),
    "hw/reference/Count.py": "import sys\nprint(int(sys.argv[1]) + 1)\n",
}


def treegrade(line):
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def check(*arguments):
    done = subprocess.run([sys.executable, "pack/check.py", *arguments], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_it_goes_from_the_handout_to_gradescope(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    treegrade("handout pack")
    readme = Path("pack/README.md").read_text()
    for stated in "1. Open each notebook", "2. Complete each script", "graded:\n\n- Predict the mean.":
        assert stated in readme
    assert "NotImplementedError" not in readme and "`.py` file" not in readme
    assert "matplotlib" in Path("pack/requirements.txt").read_text()
    everything = b"".join(path.read_bytes() for path in Path("pack").rglob("*.*"))
    assert b"* 1.0 / len(y)" not in everything and b"int(sys.argv[1]) + 1" not in everything
    assert not Path("pack/course/treegrade/homework").exists()  # These checks judge no tree.
    assert "Next: write leaf in Trees.ipynb" in check("Trees.ipynb")[1]

    shutil.copytree("hw/reference", "pack", dirs_exist_ok=True)
    shutil.copytree("pack", "class/ada")
    status, output = check("--zip")
    assert status == 0 and "2 of 2 exercises" in output and "still blank" in output
    treegrade("gradescope auto.zip")
    assert rehearse(Path("auto.zip"), Path("pack/handin.zip")).results["score"] == 9
    # The notebook's own text is no answer to the essay.
    assert "Students: 1 graded" in treegrade("batch class --out out --jobs 1")
