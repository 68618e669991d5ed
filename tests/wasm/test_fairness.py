"""The WebAssembly sandbox gives the native one's score, or none. A benchmark tries every solution."""

import json
import shutil

import pytest
from click.testing import CliRunner
from support import BASE, EVALTREE, ROOT, evaltree_that, files_in, losses

from treegrade.assignments.ensembles.staff.assignment import ASSIGNMENT
from treegrade.cli import main
from treegrade.engine.results import Fault, Outcome
from treegrade.engine.settings import Circumstances
from treegrade.files import read_folder
from treegrade.staff.audit.trials import trials
from treegrade.wasm.doubts import doubt

pytestmark = pytest.mark.slow

WRONG = EVALTREE.replace("<=", "<")
TRIALS = list(trials(ASSIGNMENT, list(ASSIGNMENT.exercises)))


def run(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def test_the_reference_gets_full_marks(grade_in_wasm):
    assert grade_in_wasm(files_in("reference/ensembles")).score == 105


@pytest.mark.parametrize("trial", TRIALS[2::60], ids=lambda each: each.name)
def test_a_known_solution_has_its_verdict(grade_in_wasm, trial):
    assert trial.problem(grade_in_wasm(trial.files, trial.graded)) is None


@pytest.mark.parametrize(
    "statement",
    [
        "assert list(np.linalg.solve(2 * np.eye(2), [2, 4])) == [1, 2] and np.fft.fft([1, 2])[0] == 3",
        "assert np.bincount(np.ones(3, np.int64))[1] == 3 and np.random.randint(2**40, 2**41) >= 2**40",
        "np.save('T.npy', T); T = np.load('T.npy'); assert os.listdir('data')",
        "from concurrent.futures import ThreadPoolExecutor as Pool; assert [*Pool().map(abs, [-1])] == [1]",
        "import multiprocessing as mp; assert mp.Pool(2).map(abs, [-1]) == [1]",
        "done = []; t = threading.Thread(target=done.append, args=[1]); t.start(); t.join(); assert done",
        "from tqdm import tqdm; assert list(tqdm([1])) == [1]",
        "import pandas, scipy.stats, matplotlib.pyplot as plt; plt.plot([1])",
    ],
)
def test_ordinary_code_is_not_hindered(grade_in_wasm, statement):
    source = "import os, threading, numpy as np" + evaltree_that(statement)
    assert not losses(grade_in_wasm({"evaltree.py": source}, ["evaltree"]))


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("from scipy.stats import mode; mode([1, 1])", "lacks scipy"),
        ("try: pd.DataFrame(X)\n    except ImportError: return 0 * X[:, 0]", "lacks pandas"),
        ("import resource", "lacks resource"),
        ("np.zeros((6, 2**26))", "32-bit"),
        ("np.array([2**40], np.intp)", "32-bit"),
    ],
)
def test_right_code_that_fails_only_there_is_not_graded(grade, grade_in_wasm, statement, cause):
    files = {"evaltree.py": "import numpy as np, pandas as pd" + evaltree_that(statement)}
    assert not losses(grade(files, ["evaltree"]))
    report = grade_in_wasm(files, ["evaltree"])
    assert report.score is None
    assert all(words in report["evaltree"].faults[0].text for words in (cause, "Grade this submission on"))


def test_a_silent_overflow_is_not_charged(grade, grade_in_wasm):
    """n is in the tens of thousands in the check of linear growth."""
    source = BASE["cart.py"].decode().replace("def bestsplit(", "def own(") + (
        "\ndef bestsplit(f, y):\n    sizes = np.arange(len(y), dtype=np.intp)\n"
        "    return own(f, y + y * (sizes * sizes < 0).any())\nimport numpy as np\n"
    )
    assert not losses(grade({"cart.py": source}, ["cart_split"]))
    assert "32 bits" in grade_in_wasm({"cart.py": source}, ["cart_split"])["cart_split"].faults[0].text


@pytest.mark.parametrize("name", ["split-quadratic-left-sum-cast", "split-last-tie"])
def test_linear_growth_is_told_from_quadratic(grade_in_wasm, name):
    [trial] = (each for each in TRIALS if each.name == name)
    assert trial.problem(grade_in_wasm(trial.files, trial.graded)) is None


def test_credit_that_an_overflow_would_take_away_is_not_lost(grade, grade_in_wasm):
    """The tree behind an integer matrix is judged on magnified points."""
    [trial] = (each for each in TRIALS if each.name == "id3-integer-tree")
    assert grade_in_wasm(trial.files, ["id3tree"]).score == grade(trial.files, ["id3tree"]).score


def test_a_notebook_with_magics_is_read(grade_in_wasm):
    cells = [
        {"cell_type": "code", "source": each} for each in ("%matplotlib inline\n!ls", f"%%time{EVALTREE}")
    ]
    assert grade_in_wasm({"work.ipynb": json.dumps({"cells": cells})}, ["evaltree"]).score == 5


def test_long_doubles_keep_their_values(grade_in_wasm):
    source = "import numpy as np" + EVALTREE.replace(
        "return predictions", "return np.array(predictions, 'g')"
    )
    assert grade_in_wasm({"evaltree.py": source}, ["evaltree"]).score == 5


def test_work_that_crashes_python_as_it_loads_is_not_graded(grade_in_wasm):
    source = "import os\n" + "".join(f"a{n} = os.abort()\n" for n in range(9))
    source += evaltree_that(", ".join(f"a{n}" for n in range(9)))
    assert grade_in_wasm({"evaltree.py": source}, ["evaltree"]).score is None


def test_a_library_that_only_demo_code_uses_excuses_no_mistake(grade_in_wasm):
    source = f"import pandas as pd\n{WRONG}\nprint(pd.DataFrame([[1]]))"
    assert grade_in_wasm({"evaltree.py": source}, ["evaltree"]).score == 4


def test_matlab_is_not_graded(grade_in_wasm):
    report = grade_in_wasm(dict(read_folder(ROOT / "reference/ensembles-matlab")), ["evaltree"])
    assert (report.score, report["evaltree"].outcome) == (None, Outcome.ERROR)
    assert "no Octave" in report["evaltree"].faults[0].text


def test_a_courses_own_homework_is_graded_with_its_stand_ins(wasm):
    course = ROOT / "examples/classifier"
    result = run(
        "grade", course / "hw/reference", "--course", course / "course.toml", "--sandbox", "wasm", "--json"
    )
    report = json.loads(result.stdout)
    assert report["score"] == report["max_score"]


def test_a_class_says_who_is_not_graded_and_the_native_sandbox_regrades_it(wasm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    work = {"ada": EVALTREE, "bo": WRONG, "cy": evaltree_that("import scipy.stats; scipy.stats.mode([1])")}
    for student, source in work.items():
        (tmp_path / "class" / student).mkdir(parents=True)
        (tmp_path / "class" / student / "evaltree.py").write_text(source)
    command = "batch", "class", "--out", "out", "--only", "evaltree", "--jobs", "1", "--sandbox"
    first = run(*command, "wasm")
    assert first.exit_code == 2
    assert (
        "cy: evaltree: Not graded, as the WebAssembly sandbox may be to blame: it lacks scipy" in first.output
    )
    assert "3 graded. Submissions run this time: 3." in run(*command, "native").output


def test_a_rehearsal_runs_there(wasm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "reference/ensembles", "work")
    (tmp_path / "work/evaltree.py").write_text(
        "import sys" + evaltree_that("assert sys.platform == 'emscripten'")
    )
    run("gradescope", "autograder.zip")
    assert "(5/5)" in next(
        line
        for line in run(
            "gradescope", "autograder.zip", "--rehearse", "work", "--sandbox", "wasm"
        ).output.split("\n")
        if "Predict with a tree" in line
    )


@pytest.mark.parametrize(
    ("place", "events", "is_doubted"),
    [
        ("while node:", [], False),
        ("scores = W @ X.T", [], True),
        (None, [], True),
        (None, ["idle", "sleep"], False),
        ("while node:", ["idle"], True),
    ],
)
def test_a_timeout_counts_unless_the_sandbox_explains_it(place, events, is_doubted):
    fault = Fault("It timed out.", code="timed-out", place=place)
    assert bool(doubt(fault, Circumstances(events, []))) is is_doubted
