"""What the pack accepts costs nothing at grading."""

import json
import re
import subprocess
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support import EVALTREE, files_in, find_python_3_10, require

from treegrade.engine.results import Outcome
from treegrade.engine.submission import Submission
from treegrade.pack.choices import Choices
from treegrade.pack.install import install
from treegrade.staff.course.config import AssignmentConfig
from treegrade.staff.course.definition import Course
from treegrade.staff.course.pins import read_pins
from treegrade.staff.handout.build import build, write_pack
from treegrade.worker.versions import LIBRARIES

pytestmark = pytest.mark.slow

CALLING = "\nplain = evaltree\ndef evaltree(T, X):\n    {}\n    return plain(T, X)\n"


@pytest.fixture(scope="module")
def check(fresh):
    with Choices.of(fresh).grader("evaltree") as grader:
        yield lambda files: grader.grade(Submission("work", files))["evaltree"]


def using(line, top=""):
    return {"evaltree.py": f"import numpy as np\n{top}\n{EVALTREE}{CALLING.format(line)}".encode()}


def as_notebook(files):
    cells = [
        {"cell_type": "code", "source": text}
        for text in ("%matplotlib inline", files["evaltree.py"].decode())
    ]
    return {"homework.ipynb": json.dumps({"cells": cells, "nbformat": 4, "metadata": {}}).encode()}


def test_removed_names_work_in_the_pack_and_at_grading(check):
    uses = [
        "np.infty == np.Inf == -np.NINF == infty > np.float(1) == np.int(1.5) == np.product([1, 1])",
        "np.in1d([[1, 2]], [2]).tolist() == [False, True]",
        "np.trapz([0, 2]) == np.trapezoid([0, 2]) == trapz([0, 2]) == 1",
        "mode([1, 2, 2]).mode[0] == mode([1, 2, 2]).mode == mode([[2], [2]]).mode[0] == 2",
        "np.asfarray([1]).dtype == np.float_",
        "list(product('a', 'b')) == [('a', 'b')] and float is type(0.5)",
    ]
    top = "from itertools import product\nfrom numpy import *\nfrom scipy.integrate import trapz\n"
    top += "from scipy.stats import mode"
    files = using("assert " + " and ".join(uses), top)
    assert check(files).outcome is Outcome.PASSED
    with Course().grader("ensembles", ["evaltree"]) as grader:
        assert grader.grade(Submission("work", files))["evaltree"].outcome is Outcome.PASSED


@pytest.mark.parametrize("form", [dict, as_notebook])
@pytest.mark.parametrize(
    ("line", "top", "fix"),
    [
        ("accuracy_score([1], [1])", "from sklearn.metrics import accuracy_score", "You have sklearn"),
        ("__import__('importlib').import_module('joblib')", "", "You have joblib"),
    ],
)
def test_what_grading_may_lack_fails_with_its_place_and_fix(check, form, line, top, fix):
    (fault,) = check(form(using(line, top))).faults
    assert fault.diagnosis.label == "not-at-grading" and fix in fault.diagnosis.hint
    assert line in fault.place


def test_it_is_free_where_no_graded_function_needs_it(check):
    top = "import sklearn\ndef demo():\n    import joblib"
    assert check(using("pass", top)).outcome is Outcome.PASSED


@pytest.mark.parametrize("form", [dict, as_notebook])
@pytest.mark.parametrize(
    ("line", "top"),
    [
        ("math.cbrt(8), batched([], 2)", "lazy import math\nlazy from itertools import batched"),
        ("assert [*row for row in [[1], [2]]] == [*{**row for row in [{1: 0}, {2: 0}]}]", ""),
        ("assert frozendict(root=0)['root'] == 0", ""),
        ("assert t'{X}'.values[0] is X", ""),
        ("try: 1 / 0\n    except ValueError, ZeroDivisionError: pass", ""),
        ("first([1]), Row", "type Row = list[Undefined]\ndef first[T](row: Undefined) -> T: return row[0]"),
        ("import tomllib, compression.zlib", ""),
    ],
)
def test_python_3_15_passes_in_the_pack_and_at_grading(check, grade, form, line, top):
    files = form(using(line, top))
    assert check(files).outcome is grade(files, ["evaltree"])["evaltree"].outcome is Outcome.PASSED


def test_gradescope_installs_every_promised_library():
    distributions, pins = packages_distributions(), read_pins()
    assert [name for name in LIBRARIES if canonicalize_name(distributions[name][0]) not in pins] == []


def test_the_pack_requires_the_versions_that_gradescope_installs(fresh):
    pins = read_pins()
    requirements = map(Requirement, (fresh / "requirements.txt").read_text().splitlines())
    shared = {library.name: library.specifier for library in requirements if library.name in pins}
    assert shared == {name: f"=={pins[name]}" for name in shared} and {"numpy", "pandas"} <= shared.keys()


@pytest.mark.parametrize(
    ("assignment", "script"),
    [
        *(("ensembles", script) for script in ("check.py", "tictoc.py", "visual.py")),
        ("generalization", "experiment.py"),
        ("concepts", "practice.py"),
    ],
)
def test_an_older_python_gets_one_message(tmp_path, assignment, script):
    require(prefix := find_python_3_10(), "Python 3.10 is not installed")
    install(build(Course(), assignment), tmp_path)
    process = subprocess.run(
        [f"{prefix}/bin/python3.10", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert (process.returncode, process.stdout) == (1, "")
    assert re.fullmatch(r"This homework needs Python 3\.15 .* is Python 3\.10\..*\n", process.stderr)


def test_pytest_on_an_older_python_gives_the_same_message(python):
    _, output = python("-c", "import sys, pytest; sys.version_info = (3, 14); pytest.main(['-q'])")
    assert "This homework needs Python 3.15" in output
    assert "INTERNALERROR" not in output and "Traceback" not in output


def test_unfinished_work_is_zipped_but_not_called_ready(pack, python):
    status, output = python("check.py", "--zip")
    assert status == 1 and (pack / "handin.zip").exists() and "hand in" not in output


def test_a_waiver_reaches_the_pack(tmp_path):
    terms = AssignmentConfig(waive=["predict.small", "generate"])
    write_pack(Course(assignments={"generalization": terms}), "generalization", tmp_path)
    column = files_in("reference/generalization")["predict.py"].replace(
        b"prediction[node]", b"prediction[node, None]"
    )
    with Choices.of(tmp_path).grader("generate", "predict") as grader:
        report = grader.grade(Submission("work", {"predict.py": column}))
    assert [each.outcome for each in report.exercises] == [Outcome.PASSED] * 2
    assert "waived-fault" in [note.code for note in report["predict"].notes]
    readme = (tmp_path / "README.md").read_text("utf-8")
    assert "`generate` is waived" in readme and "Waived in `predict`" in readme


def test_the_experiment_finds_functions_in_a_notebook(tmp_path, python):
    write_pack(Course(), "generalization", folder := tmp_path / "pack")
    reference = files_in("reference/generalization")
    names = "generate", "predict", "grow", "fit", "estimate_error", "gap_curve", "own_measure"
    own = re.compile(rf"^from ({'|'.join(names)}) import .*", re.MULTILINE)
    cells = [{"cell_type": "code", "source": own.sub("", reference[f"{name}.py"].decode())} for name in names]
    (folder / "homework.ipynb").write_text(json.dumps({"cells": cells, "nbformat": 4, "metadata": {}}))
    status, output = python(
        folder / "experiment.py", "--repeats", 1, "--fresh", 20, "--out", folder / "gap.png"
    )
    assert status == 0 and "own measure" in output and (folder / "gap.png").exists()
