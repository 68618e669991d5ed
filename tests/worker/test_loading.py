"""Files and notebooks as students save them, and the rule on ready-made learners."""

import json

import pytest
from support import BASE, EVALTREE, evaltree_that, losses

from treegrade.engine.grading.grader import Grader
from treegrade.engine.submission import Submission
from treegrade.staff.course import load_course
from treegrade.worker.readings import Reading

WRONG = "def evaltree(T, X):\n    return [0] * len(X)\n"
STUB = "def evaltree(T, X):\n    raise NotImplementedError\n"
HELPER = "def helper():\n    return 1\n"
CALLER = evaltree_that("assert helper() == 1")


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": c.splitlines(True)} for c in cells]})


def notes(report):
    return "\n".join(note.text for note in report.notes)


@pytest.fixture
def full_marks(grade):
    def check(files, flagged=False):
        report = grade(files, ["evaltree"])
        assert report.score == report.max_score, (report["evaltree"].faults, report.notes)
        assert any(note.flag for note in report.notes) == flagged, report.notes
        return report

    return check


@pytest.mark.parametrize(
    "extra",
    [
        "raise ValueError",
        "import sys\nsys.exit(sys.argv[3])",
        "name = input()",
        "import numpy as np\nX = np.loadtxt('missing.csv')",
        "while True:\n    evaltree(1, 2)",
        "import absent, os",
        "from absent import *",
        "import xgboost\nimport lightgbm as lgb",
        "from sklearn.tree import DecisionTreeClassifier\nDecisionTreeClassifier().fit(1, 2)",
        "def broken(:\n    pass",
        "def broken():\n    x = (1,\n",
        'def broken():\n    """Never closed\n',
        "print 'old'",
        "return 1",
    ],
)
def test_what_no_function_needs_costs_nothing_and_is_reported(full_marks, extra):
    for source in (f"{extra}\n{EVALTREE}", f"{EVALTREE}\n{extra}"):
        assert "Skipped evaltree.py, line" in notes(full_marks({"evaltree.py": source}))


@pytest.mark.parametrize(
    "files",
    [
        {"EvalTree.PY": EVALTREE},
        {"evaltree.py": STUB, "evaltree (2).py": EVALTREE},
        {"evaltree-1.py": EVALTREE, "scratch.py": WRONG},
        {"evaltree.py": EVALTREE, "old/evaltree.py": WRONG},
        {"all.py": EVALTREE, "(recovered)/evaltree.py": WRONG},
        {"evaltree.py": b"\xef\xbb\xbf" + EVALTREE.replace("\n", "\r\n").encode()},
        {"evaltree.py": b"# coding: latin-1\n# \xe9" + EVALTREE.encode()},
        {"evaltree.py": notebook(EVALTREE)},
        {"evaltree.py": "from sklearn.utils import resample" + evaltree_that("resample(X)")},
        {
            "evaltree.py": "from multiprocessing import Pool"
            + evaltree_that("with Pool(1) as p: p.map(abs, [1])")
        },
        {
            "evaltree.py": "import concurrent.futures as f"
            + evaltree_that("f.ProcessPoolExecutor().map(abs, [1])")
        },
        {
            "evaltree.py": "try:\n    import absent\nexcept ImportError:\n    absent = 0"
            + evaltree_that("absent")
        },
        {"evaltree.py": "import evaltree as own\nevaltree = own.evaltree" + EVALTREE},
        {"evaltree.py": "from .util import helper" + CALLER, "util.py": HELPER + "exit()"},
        {"evaltree.py": "import lib" + evaltree_that("lib.helper()"), "lib/__init__.py": HELPER},
        {"b/evaltree.py": "from util import *" + CALLER, "b/util.py": HELPER, "a/util.py": ""},
        {"evaltree.py": "import math\n  print(1)" + evaltree_that("math.pi")},
        {"evaltree.py": "K = {}\nfor i in range(3):\n    K[i] = i" + evaltree_that("K[2]")},
        {"evaltree.py": "import pandas" + evaltree_that("len(X) == 1 and pandas.Series([1]).plot()")},
        {"evaltree.py": "get_ipython().system('ls')" + evaltree_that("display(1)")},
        {
            "evaltree.py": "import io, sys"
            + evaltree_that(
                "if sys.stdout.line_buffering: sys.stdout = io.TextIOWrapper(sys.stdout.buffer)\n    print()"
            )
        },
        {"evaltree.py": "K = 1\nclass C:\n    K = K" + evaltree_that("C.K")},
        {"evaltree.py": "from tqdm import tqdm" + EVALTREE.replace("in X", "in tqdm(iterable=X)")},
        {"evaltree.py": EVALTREE.replace("(T, X)", "(T: Tree, X: np.ndarray) -> absent.Array")},
        {
            "evaltree.py": "from dataclasses import dataclass\nfrom typing import ClassVar\n@dataclass\n"
            "class N:\n    count: ClassVar[int] = 0\n    x: int" + evaltree_that("N(1)")
        },
    ],
)
def test_files_as_they_are_saved(full_marks, files):
    full_marks(files)


@pytest.mark.parametrize(
    "cells",
    [
        (WRONG, EVALTREE, STUB, "def evaltree(T, X:\n    pass"),
        ("%matplotlib inline\n!pip install it's \\\n  more\nfiles = !ls\nlen?\n" + HELPER, CALLER),
        ("from google.colab import drive\ndrive.mount('/content')\n%run absent.py", EVALTREE),
        ("%%time\n" + HELPER, "%%capture out" + CALLER, "%%bash\n" + WRONG, "%%timeit\n" + WRONG),
        (evaltree_that("!echo hi\n    k = 2\n    assert (5\n    %k\n    != 5)"),),
        ("%%writefile evaltree.py\n" + WRONG, "%%writefile evaltree.py" + EVALTREE, "import evaltree"),
        ("%%writefile util.py\n" + HELPER, "%%writefile -a util.py\nK = 1", "%run util.py", CALLER),
        (HELPER, CALLER, "helper = helper()", "evaltree = evaltree(T, X)"),
        (HELPER, CALLER, "for helper in iter(int, 1):\n    evaltree([[0]] * 6, [])"),
        ("%pylab inline", "%time K = 1", "  J = 2", evaltree_that("zeros(K + J)")),
    ],
)
def test_notebooks(full_marks, cells):
    full_marks({"hw.ipynb": notebook(*cells)})


def test_the_last_definition_wins_when_it_is_wrong_too(grade):
    report = grade({"hw.ipynb": notebook(EVALTREE, "%%time\n!ls" + evaltree_that("1 / 0"))}, ["evaltree"])
    assert report.score == 2.5  # The half that one slip keeps.
    assert report["evaltree"].faults[0].place == "hw.ipynb, cell 2, line 4: 1 / 0"


@pytest.mark.parametrize(
    "change",
    ["K[0] = 0", "K.reverse()", "def tune():\n    global K\n    K = [0]\ntune()", "setattr(C, 'k', 0)"],
)
def test_code_that_a_later_statement_makes_wrong_is_wrong(grade, change):
    source = f"K = [1, 0]\nclass C: k = 1\n{evaltree_that('1 / K[0] / C.k')}\n{change}"
    assert grade({"evaltree.py": source}, ["evaltree"]).score == 2.5  # The half that one slip keeps.


@pytest.mark.parametrize(
    ("cells", "counts"),
    [
        ((EVALTREE, WRONG), (7, 3)),
        ((WRONG, EVALTREE), (7, 3)),
        ((EVALTREE, WRONG), (1, None)),
        (("import math", "K = math.pi", evaltree_that("K"), WRONG), (9, 2, 8, 3)),
    ],
)
def test_cells_count_as_they_ran_or_from_top_to_bottom(full_marks, cells, counts):
    cells = [
        {"cell_type": "code", "source": text, "execution_count": count}
        for text, count in zip(cells, counts, strict=True)
    ]
    full_marks({"hw.ipynb": json.dumps({"cells": cells})})


def test_notebooks_that_run_each_other(full_marks):
    full_marks(
        {"a.ipynb": notebook("import math", "%run b.ipynb"), "b.ipynb": notebook(evaltree_that("math"))}
    )
    full_marks({"b.ipynb": notebook("%run a.ipynb", EVALTREE), "a.ipynb": notebook(WRONG)})
    full_marks({"a.ipynb": notebook("%run b.ipynb", CALLER), "b.ipynb": notebook(HELPER, "%run a.ipynb")})


def test_a_widget_bar_passes_each_item_once(full_marks):
    bars = "[notebook.tqdm([1]), tqdm_notebook([1]), notebook.trange(1, 2)]"
    source = evaltree_that(f"assert [list(bar) for bar in {bars}] == [[1]] * 3")
    full_marks({"evaltree.py": f"from tqdm import notebook, tqdm_notebook{source}"})


def test_a_fault_is_the_one_that_python_shows(grade):
    source = "globals().update(K=0)" + evaltree_that("1 / K")
    assert (
        grade({"evaltree.py": source}, ["evaltree"])["evaltree"].faults[0].params["type"]
        == "ZeroDivisionError"
    )


def test_one_mistake_costs_once_where_all_must_be_run(grade):
    forest = BASE["evalforest.py"].decode().replace("def evalforest", "def own")
    forest += "globals().update(K=0)\ndef evalforest(F, X):\n    return [own(F, X)][K]"
    report = grade({"evaltree.py": WRONG, "evalforest.py": forest}, ["evaltree", "evalforest"])
    assert losses(report) == {"evaltree"}


@pytest.mark.parametrize(
    "source",
    [
        "import matplotlib.pyplot as plt, pandas\nplt.plot([1])"
        + evaltree_that("import sys; assert not {'pandas', 'IPython', 'matplotlib'} & {*sys.modules}"),
        "import numpy as np\nfrom typing import Any\nK = 1\ndef unused(): pass\n" + WRONG,
    ],
)
def test_only_a_failure_that_left_something_out_is_loaded_again(grade, monkeypatch, source):
    readings, student = [], Grader.student
    monkeypatch.setattr(Grader, "student", lambda *args: readings.append(args[-1]) or student(*args))
    grade({"evaltree.py": source}, ["evaltree"])
    assert readings == [Reading.QUICK]


def test_two_written_copies_are_flagged(full_marks):
    report = full_marks({"evaltree (1).py": WRONG, "evaltree (2).py": EVALTREE}, flagged=True)
    assert "graded from evaltree (2).py" in notes(report)


@pytest.mark.parametrize(
    ("start", "encoding"),
    [
        ("# Zoë", "utf-16"),
        ("# -*- coding: utf-8 -*-\n# Zoë\u2019s…", "cp1252"),
        ("# 决策树亖厖", "gbk"),
        ("# 決定木、表", "shift_jis"),
        ("# coding: shift_jis\n表 = '表'", "shift_jis"),
        ("# coding: hex", "ascii"),
    ],
)
def test_code_scores_the_same_however_it_is_saved(grade, start, encoding):
    source = f"{start}\n{EVALTREE}".replace("\n", "\r\n")
    assert grade({"evaltree.py": source.encode(encoding)}, ["evaltree"])["evaltree"].outcome == "passed"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_notebook_scores_the_same_however_it_is_saved(grade, encoding):
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": f"# é{EVALTREE}"}]}, ensure_ascii=False)
    report = grade({"evaltree.py": "", "work.ipynb": notebook.encode(encoding)}, ["evaltree"])
    assert report["evaltree"].outcome == "passed"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (EVALTREE.encode("utf-16-le"), "null bytes"),
        ("{\\rtf1" + EVALTREE, "rich text"),
        (evaltree_that("x = = 1"), "SyntaxError"),
        (evaltree_that("x =\xa01"), "U+00A0"),
        ("import math\n def evaltree(T, X):\n    return 1", "unexpected indent"),
    ],
)
def test_what_python_refuses_names_its_cause(grade, source, cause):
    report = grade({"evaltree.py": source}, ["evaltree"])
    assert report.score == 0
    assert cause in report["evaltree"].faults[0].text


@pytest.mark.parametrize(
    "source",
    [
        "import xgboost" + evaltree_that("xgboost.train"),
        evaltree_that("from lightgbm.sklearn import LGBMClassifier"),
        "from sklearn import tree" + evaltree_that("tree.DecisionTreeClassifier()"),
    ],
)
def test_a_ready_made_learner_is_refused(grade, source):
    report = grade({"evaltree.py": source}, ["evaltree"])
    assert report.score == 0
    assert "ready-made learner" in report["evaltree"].faults[0].text


@pytest.mark.parametrize(("module", "score"), [("sklearn.tree", 5), ("colorsys", 0)])
def test_a_course_chooses_what_is_forbidden(tmp_path, module, score):
    (tmp_path / "course.toml").write_text('forbidden = ["colorsys"]')
    submission = Submission("test", {"evaltree.py": evaltree_that(f"import {module}").encode()})
    with load_course(tmp_path / "course.toml").grader(only=["evaltree"]) as grader:
        assert grader.grade(submission).score == score
