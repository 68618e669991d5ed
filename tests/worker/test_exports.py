"""Scripts that Jupyter, Colab, VS Code and Jupytext export from a notebook with magics."""

import json

import pytest
from support import EVALTREE, evaltree_that

from treegrade.engine.submission import Submission
from treegrade.staff.batch.marking.answers import AnswerReader
from treegrade.staff.copying.code import code_of
from treegrade.worker import statements

COLAB = "# Commented out IPython magic to ensure Python compatibility.\n"
JUPYTEXT = "# ---\n# jupyter:\n#   jupytext:\n#     formats: ipynb,py:percent\n# ---\n\n"
HELPER = "def helper():\n\n    return 1\n"
WRONG = "def evaltree(T, X):\n    return [0] * len(X)\n"
USES_HELPER = evaltree_that("assert helper() == 1")
USES_MODULE = "import tools\n" + evaltree_that("assert tools.helper() == 1")
USES_CONSTANT = evaltree_that("assert ONE == 1")


def export_nbconvert(name, body, line="", prefix=""):
    arguments = ", ".join(f"{prefix}{argument!r}" for argument in (name, line, body))
    return f"# In[1]:\n\n\nget_ipython().run_cell_magic({arguments})\n\n\n"


def export_colab(cell):
    return COLAB + "".join(f"# {line}\n" for line in cell.split("\n")) + "\n"


SCRIPTS = {
    **{name: export_nbconvert(name, EVALTREE) for name in ("time", "capture", "prun", "timeit")},
    "unicode prefix": export_nbconvert("time", EVALTREE, prefix="u"),
    "stacked": export_nbconvert("capture", f"%%time\n!pip install numpy\n{EVALTREE}", "output"),
    "helper cell": export_nbconvert("time", HELPER) + USES_HELPER,
    "last cell wins": WRONG + export_nbconvert("time", EVALTREE),
    "timeit is local": EVALTREE + export_nbconvert("timeit", WRONG),
    "bash": export_nbconvert("bash", "exit 1") + EVALTREE,
    "writefile": export_nbconvert("writefile", EVALTREE, "evaltree.py"),
    "writefile module": export_nbconvert("writefile", HELPER, "tools.py") + USES_MODULE,
    "run": export_nbconvert("writefile", HELPER, "t.py") + f"get_ipython().magic(u'run t.py')\n{USES_HELPER}",
    "line magic": f"get_ipython().run_line_magic('time', 'ONE = 1')\n{USES_CONSTANT}",
    "old line magic": f"get_ipython().magic(u\"time ONE = int('1')\")\n{USES_CONSTANT}",
    "colab time": "!pip install numpy\n\n" + export_colab(f"%%time\n{EVALTREE}") + '"""# Results"""\n',
    "colab at the end": export_colab(f"# Setup\n%%capture\n!pip install numpy\n{EVALTREE}").rstrip(),
    "colab crlf": export_colab(f"%%time\n{EVALTREE}").replace("\n", "\r\n"),
    "colab writefile": export_colab(f"%%writefile tools.py\n{HELPER}") + USES_MODULE,
    "colab script": EVALTREE + "\n" + export_colab(f"%%script false\n{WRONG}"),
    "colab line magic": f"{COLAB}# %matplotlib inline\n# %time ONE = 1\n{USES_CONSTANT}",
    "colab indented": f"{COLAB}def helper():\n#     %time one = 1\n    return one\n{USES_HELPER}",
    "colab operator": f"{COLAB}def helper():\n    return (3\n#         % 2)\n{USES_HELPER}",
    "vs code": f"# %%\n%matplotlib inline\n\n# %%\n%%time\n{EVALTREE}\n# %% [markdown]\n# Done",
    "vs code writefile": f"# %%\n%%writefile tools.py\n{HELPER}\n# %%\n{USES_MODULE}",
    "vs code bash": f"# %%\n%%bash\necho '(\n\n# %%\n{EVALTREE}",
    "jupytext": f"{JUPYTEXT}# %%\n# %time ONE = 1\n\n# %%\n# %%time\n{USES_CONSTANT}",
    "jupytext writefile": f"{JUPYTEXT}# %%\n# %%writefile tools.py\n{HELPER}\n# %%\n{USES_MODULE}",
    "raw": f"%%time\n%matplotlib inline\nfiles = !ls\n%time ONE = 1\n{USES_CONSTANT}",
    "raw writefile": f"%%writefile evaltree.py\n{EVALTREE}",
    "raw in a function": evaltree_that("%time one = 1"),
    "ordinary comments": f"ONE = 1\n# %%\n# %time ONE = 2\n{USES_CONSTANT}\n# %%time\n# def evaltree(): 0",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_an_exported_script_scores_full_marks(grade, name):
    report = grade({"homework.py": SCRIPTS[name]}, ["evaltree"])
    assert report.score == report.max_score, (report["evaltree"].faults, report.notes)
    assert "failed-statement" not in [note.code for note in report.notes]


@pytest.mark.parametrize("name", ["time", "colab time", "colab crlf"])
def test_markers_and_the_similarity_search_see_the_code_of_an_exported_cell(grader, name):
    submission = Submission("test", {"homework.py": SCRIPTS[name].encode()})
    answer = AnswerReader({}).answers(submission, grader.exercises)["evaltree"]
    assert EVALTREE.strip() in answer.code
    assert "\ndef evaltree(T, X):\n" in code_of(submission.files)["homework.py"]


def test_an_exported_script_is_read_in_webassembly(grade_in_wasm):
    report = grade_in_wasm({"homework.py": SCRIPTS["stacked"]}, ["evaltree"])
    assert report.score == report.max_score


FAILING = "def evaltree(T, X):\n    return 1 / 0\n"


@pytest.mark.parametrize(
    ("source", "location"),
    [
        (export_nbconvert("time", FAILING), "the cell on line 4, line 3"),
        (export_nbconvert("time", HELPER) + FAILING, "line 8"),
        (export_colab(f"%%time\n{FAILING}"), "line 4"),
        (export_colab("%%bash\nls\nls") + FAILING, "line 7"),
        (f"!pip install \\\n  numpy\n%%time\n{FAILING}", "line 5"),
    ],
)
def test_an_error_cites_the_submitted_line(grade, source, location):
    fault = grade({"homework.py": source}, ["evaltree"])["evaltree"].faults[0]
    assert fault.place == f"homework.py, {location}: return 1 / 0"


def test_a_skipped_embedded_cell_is_listed_by_its_line(grade):
    report = grade({"homework.py": export_nbconvert("time", "\n\n\n\nprint(1)") + EVALTREE}, ["evaltree"])
    assert [(note.code, note.params["lines"]) for note in report.notes] == [("unneeded-statement", "4")]


def test_a_timeit_cell_in_a_notebook_does_not_replace_a_definition():
    cells = [{"cell_type": "code", "source": code} for code in ("x = 1", "%%timeit\nx = 2\nprint(x)\ny = 3")]
    assert [statement.text for statement in statements.read("a.ipynb", json.dumps({"cells": cells}))] == [
        "x = 1",
        "y = 3",
    ]
