"""Files that are graded as programs."""

import json
from contextlib import closing

import pytest

from treegrade.api import Assignment, Check, Exercise, Wrong, compare
from treegrade.engine.grading.grader import Grader
from treegrade.engine.results import Outcome
from treegrade.engine.settings import Settings
from treegrade.engine.submission import Submission
from treegrade.pack.inside import Inside
from treegrade.staff.audit.trying import can_confine

pytestmark = pytest.mark.slow


def total(code, numbers):
    run = code.script("addUp.py", "in.txt", 2, "out.txt", files={"in.txt": " ".join(map(str, numbers))})
    return int(run.files["out.txt"])


def judge(student, numbers):
    yield from compare(student.run(total, numbers), 2 * sum(numbers))


CHECK = Check("sum", "It doubles the sum", judge, lambda rng: [[1, 2], [5], []])
EXERCISE = Exercise("add", "Add", 1, "addUp.py", (), (CHECK,))
TEMPLATE = "import sys\nif __name__ == '__main__':\n    source = sys.argv[1]\n"
ASSIGNMENT = Assignment("sums", "Sums", (EXERCISE,), template={"addUp.py": TEMPLATE.encode()})
SUM = "sum(map(int, open(sys.argv[1]).read().split()))"
RIGHT = f"import sys\nout = open(sys.argv[3], 'w')\nout.write(str(int(sys.argv[2]) * {SUM}))\n"
PARSING = """\
import argparse, pathlib, pydot_is_absent, sys
from tools import NUMBERS, read
def main():
    parser = argparse.ArgumentParser()
    for name in ("source", "factor", "target"):
        parser.add_argument(name)
    args = parser.parse_args()
    read(args.source)
    pathlib.Path(args.target).write_text(str(int(args.factor) * sum(NUMBERS)))
    sys.exit(0)
def unused(:
    pass
if __name__ == "__main__":
    main()
"""
TOOLS = """\
NUMBERS = []
def read(name):
    NUMBERS.extend(map(int, open(name).read().split()))
if __name__ == "__main__":
    NUMBERS.append(99)
"""


def work(files):
    return Submission("s", {name: text.encode() for name, text in files.items()})


@pytest.fixture(scope="module")
def grader():
    with Grader(ASSIGNMENT, [EXERCISE], Settings(trusted=not can_confine())) as grader:
        yield grader


@pytest.mark.parametrize(
    "files",
    [
        {"addUp.py": RIGHT},
        {"addUp.py": RIGHT.replace("'w'", "'a'")},
        {"addUp.py": RIGHT.replace("'w'", "'x'")},
        {"hw/src/add_up (1).py": PARSING, "hw/src/tools.py": TOOLS},
        {"mine.py": RIGHT},
        {"addUp.py": TEMPLATE, "addUp-1.py": RIGHT},
        {"addUp.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": RIGHT}]})},
    ],
)
def test_a_right_script_passes(grader, files):
    assert grader.grade(work(files))["add"].outcome is Outcome.PASSED


RESULT = f"import sys\nresult = str(2 * {SUM})\n"
WRITE = "open('out.txt', 'w').write(result)"
PROCESS_FEATURES = {
    "thread": f"import threading, time\nthreading.Thread(target=lambda: (time.sleep(0.05), {WRITE})).start()",
    "executor": f"from concurrent.futures import ThreadPoolExecutor as Pool\nPool().submit(lambda: {WRITE})",
    "process": f"import multiprocessing\nmultiprocessing.Process(target=lambda: {WRITE}).start()",
    "atexit": f"import atexit\natexit.register(lambda: {WRITE})",
    "finalizer": "class Writer:\n    def __del__(self, open=open, result=result):\n"
    f"        {WRITE}\nwriter = Writer()",
    "os._exit": f"import os\n{WRITE}\nos._exit(0)",
    "replace": "import os\nopen('out.txt', 'w').close()\nopen('tmp', 'w').write(result)\n"
    "os.replace('tmp', 'out.txt')\nassert not os.path.exists('tmp')",
    "move": "import shutil, tempfile\nwith tempfile.TemporaryDirectory() as directory:\n"
    "    open(f'{directory}/tmp', 'w').write(result)\n    shutil.move(f'{directory}/tmp', 'out.txt')",
    "remove": "import os, shutil\nfor _ in range(2):\n    os.makedirs('a/b')\n"
    f"    open('a/b/c', 'x').close()\n    shutil.rmtree('a')\n{WRITE}",
    "logging": "import logging\nlogging.basicConfig(filename='out.txt', format='%(message)s')\n"
    "logging.error(result)",
    "library state": f"import numpy\nassert not hasattr(numpy, 'has_run')\nnumpy.has_run = True\n{WRITE}",
    "pandas": "import pandas\npandas.Series([result]).to_csv('out.txt', index=False, header=False)",
}


@pytest.mark.parametrize("feature", PROCESS_FEATURES)
def test_a_script_runs_as_a_process_of_its_own(grader, feature):
    assert not grader.grade(work({"addUp.py": RESULT + PROCESS_FEATURES[feature]}))["add"].faults


@pytest.mark.parametrize(
    "source",
    [
        "import os\nos.write(1, os.read(0, 99))",
        "open(1, 'w').write(open(0).read())",
        "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())\nprint('log', file=sys.stderr)",
        "import io, sys\nsys.stdout = io.StringIO()\nprint(0)\nsys.stdout = sys.__stdout__\nprint(input())",
        "import sys\nprint(input())\nsys.stdout.close()",
        "import logging, sys\nlogging.basicConfig(stream=sys.stdout, format='%(message)s')\n"
        "logging.error(input())",
    ],
)
def test_a_script_has_real_standard_streams(grader, source):
    with closing(grader.student(work({"addUp.py": source}))) as student:
        for line in "first\n", "second\n":
            run = student.script("addUp.py", stdin=line)
            assert (run.printed, run.files) == (line, {})


def test_a_script_that_hangs_times_out_at_its_line(grader):
    [fault] = grader.grade(work({"addUp.py": "import time\nprint('begun')\ntime.sleep(99)"}))["add"].faults
    assert (fault.code, fault.place, fault.printed) == (
        "timed-out",
        "addUp.py, line 3: time.sleep(99)",
        "begun\n",
    )


def test_an_unused_missing_import_does_not_hold_a_wrong_script(grader):
    assert grader.grade(work({"addUp.py": "import absent\n" + RIGHT.replace("*", "+")})).score == 0


@pytest.mark.parametrize(
    "files", [{}, {"addUp.py": TEMPLATE + "# To do\n"}, {"addUp.py": "'''Add.'''\npass\n"}]
)
def test_a_missing_or_untouched_script_is_not_started(grader, files):
    assert grader.grade(work(files))["add"].outcome is Outcome.UNSTARTED


@pytest.mark.parametrize(
    ("source", "text", "place"),
    [
        ("print(1)", "addUp.py did not write out.txt", None),
        (f"import sys\nif {SUM} == 3:\n    open('out.txt', 'w').write('6')", "did not write out.txt", None),
        ("import sys\nsys.exit('usage')", "addUp.py ended with status 1", None),
        ("if __name__ == '__main__':\n    1 / 0", "It raised ZeroDivisionError", "addUp.py, line 2: 1 / 0"),
        ("x = 1\nprint x", "SyntaxError", "addUp.py, line 2"),
        ("import absent\nabsent.go()", "No module named 'absent'", "addUp.py, line 2: absent.go()"),
    ],
)
def test_a_failure_is_put_in_the_script_s_terms(grader, source, text, place):
    [fault] = grader.grade(work({"addUp.py": source}))["add"].faults
    assert text in fault.text
    assert fault.place == place


@pytest.mark.parametrize("is_inside", [False, True])
def test_a_judge_runs_a_script_itself(grader, tmp_path, is_inside):
    files = work({"addUp.py": "import sys\nprint(input(), sys.argv)\nopen('o', 'w')\nexit(3)"})
    student = Inside(tmp_path, files, ASSIGNMENT, Settings()) if is_inside else grader.student(files)
    with closing(student):
        for _ in range(2):
            run = student.script("addUp.py", "a b", 1, files={"data/in": "x"}, stdin="typed\n")
            assert (run.printed, run.files, run.status) == ("typed ['addUp.py', 'a b', '1']\n", {"o": ""}, 3)
        with pytest.raises(Wrong, match="did not write other, and ended with status 3") as wrong:
            run.files["other"]
        if not is_inside:
            assert student.with_evidence(wrong.value.fault).call.endswith("typed\n\npython addUp.py 'a b' 1")
    assert not list(tmp_path.iterdir())


def imported(code):
    import sys

    found = [name in sys.modules for name in ("colorsys", "wave", "sched", "netrc")]
    if not found:
        import netrc  # noqa: F401
    return found


def test_libraries_are_imported_before_any_call_is_timed(grader):
    files = {
        "addUp.py": "import colorsys, tools",
        "tools.py": "def f():\n    import wave",
        "old.py": "import sched",
    }
    with closing(grader.student(work(files))) as student:
        assert student.run(imported) == [True, True, False, True]
