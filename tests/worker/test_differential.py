"""What is right under plain Python or IPython gets full marks. Programs are drawn from students' habits."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from support import ROOT, evaltree_that

from treegrade.intake import read_submission

pytestmark = pytest.mark.slow


class Habit(NamedTuple):
    top: str  # Top-level code, with `---` between cells.
    inside: str = "pass"  # What evaltree does first, and relies on.
    files: tuple[tuple[str, str], ...] = ()


def notebook(cells, counts=None):
    counted = zip(cells, counts or range(1, len(cells) + 1), strict=True)
    bare = {"cell_type": "code", "metadata": {}, "outputs": []}
    cells = [bare | {"source": text, "execution_count": count} for text, count in counted]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


ANYWHERE = {
    "seterr": Habit(
        "np.seterr(divide='raise')",
        "try: np.ones(1) / 0; assert False\n    except FloatingPointError: pass",
    ),
    "recursion": Habit(
        "import sys\nsys.setrecursionlimit(9000)\n---\ndef down(n): return n and down(n - 1)", "down(4000)"
    ),
    "setattr": Habit("class A: pass\n---\nsetattr(A, 'one', lambda self: 1)", "A().one()"),
    "set-up": Habit("def init():\n    global K\n    K = 1\n---\ninit()", "K"),
    "registry": Habit("R = {}\ndef add(f): R[f.__name__] = f\n---\n@add\ndef gini(): pass", "R['gini']()"),
    "exec": Habit("exec('E = 1')\nglobals().update(G=2)", "E + G"),
    "alias": Habit("L = []\nM = L\n---\nM.append(1)", "L[0]"),
    "environment": Habit("import os\nos.environ['DEPTH'] = '3'", "os.environ['DEPTH']"),
    "guard": Habit("if __name__ == '__main__':\n    import math\n    ROW = 3", "math.sqrt(ROW)"),
    "slow-table": Habit("S = []\ndef fill(): S.extend(range(10**6))\nfill()", "S[-1]"),
    "own-data": Habit(
        "D = np.loadtxt('in/d.csv', delimiter=',')", "assert D[1] == 2", (("in/d.csv", "1,2"),)
    ),
    "text-data": Habit("", "assert open('k.txt').read() == '7'", (("k.txt", "7"),)),
    "pack-data": Habit("IRIS = open('data/iris.csv').readlines()", "assert len(IRIS) == 151"),
    "exec-file": Habit("exec(open('more.py').read())", "assert MORE", (("more.py", "MORE = 1"),)),
    "side-effect": Habit(
        "import conf, tune",
        "assert conf.on",
        (("conf.py", "on = 0"), ("tune.py", "import conf\nconf.on = 1")),
    ),
    "stray-names": Habit(
        "import colorsys, csv",
        "colorsys.rgb_to_hsv, csv.reader",
        (("Colorsys.ipynb", notebook(["1"])), ("drafts/csv.py", "")),
    ),
    "bars": Habit(
        "from tqdm import tqdm, trange\nfrom tqdm.auto import tqdm as auto",
        "tqdm.write('a'); bar = auto(total=2); bar.update(2); assert bar.n == len(trange(2)) == 2",
    ),
    "axes": Habit(
        "import matplotlib.pyplot as plt\nfigure, (AX1, AX2, AX3) = plt.subplots(1, 3)\n"
        "COUNTS = plt.hist([1, 1, 2], bins=2)[0]\nplt.show()",
        "assert list(COUNTS) == [2, 1] and AX3",
    ),
    "pool": Habit(
        "import multiprocessing as mp\nSEEN, BASE = [], 0\n"
        "def begin(n):\n    global BASE\n    BASE = n\n"
        "def task(row):\n    SEEN.append(row.pop())\n    return BASE",
        "row = [1]\n    with mp.Pool(2, begin, [5]) as pool: assert pool.map(task, [row]) == [5]\n"
        "    assert (row, SEEN, BASE) == ([1], [], 0)",
    ),
    "seeds": Habit(
        "from concurrent.futures import ProcessPoolExecutor\n"
        "def draw(seed):\n    np.random.seed(seed)\n    return np.random.rand()",
        "before = np.random.get_state()[1].copy()\n"
        "    with ProcessPoolExecutor(2) as pool: drawn = list(pool.map(draw, [1, 2]))\n"
        "    assert (before == np.random.get_state()[1]).all()\n"
        "    assert drawn == [np.random.RandomState(seed).rand() for seed in (1, 2)]",
    ),
    "process": Habit(
        "from multiprocessing import Process, Queue\ndef send(q, box): box.clear(); q.put(1)",
        "q, box = Queue(), [1]; p = Process(target=send, args=(q, box)); p.start()\n"
        "    assert q.get() == 1; p.join(); assert box",
    ),
    "threads": Habit(
        "from multiprocessing.pool import Pool as Processes, ThreadPool\nONE = []",
        "with ThreadPool(2) as pool: pool.map(ONE.append, [1]); assert ONE.pop()\n"
        "    with Processes(1) as pool: assert pool.apply_async(abs, [-1]).get() == 1",
    ),
    "prints": Habit("print('x' * 40_000_000)", "print('x' * 100_000)"),
}
IN_SCRIPTS = {
    "beside": Habit(
        "from pathlib import Path\nB = (Path(__file__).parent / 'b.json').read_text()",
        "B",
        (("b.json", "1"),),
    ),
}
IN_NOTEBOOKS = {
    "display": Habit("", "display(len(X))"),
    "shell": Habit("SHELL = get_ipython()\n---\n%load_ext autoreload\n%autoreload 2", "assert SHELL"),
    "run-notebook": Habit(
        '%run ./my-tools.ipynb\n---\n%run "two words.py"',
        "tool() + _WORD",
        (("my-tools.ipynb", notebook(["%time def tool(): return int(np.e)"])), ("two words.py", "_WORD = 1")),
    ),
    "run-variable": Habit("F = 'v.py'\nN = 2\n---\n%run -i $F", "assert V == 3", (("v.py", "V = N + 1"),)),
    "time": Habit("W = %time 1 + 1\n---\n%%capture\nfor i in [1]:\n    %time Q = i", "assert W + Q == 3"),
    "prompts": Habit(">>> P = 1\n>>> P += 1", "assert P == 2"),
    "writefile": Habit(
        "%%writefile w.csv\n1\n---\n%env TREES=5\nimport os", "open('w.csv'), os.environ['TREES']"
    ),
    "main": Habit("if __name__ == '__main__' and 'get_ipython' in globals():\n    Z = 1", "Z"),
}
OLDER = evaltree_that("1 / 0")
DEMO = "print(evaltree(np.zeros((6, 1)), np.zeros((1, 1))))"


def programs():
    """Each habit is in one script or notebook at least, with others drawn beside it."""
    rng, habits = random.Random(0), ANYWHERE | IN_SCRIPTS | IN_NOTEBOOKS
    for kind, names in (("py", [*ANYWHERE, *IN_SCRIPTS]), ("ipynb", [*ANYWHERE, *IN_NOTEBOOKS])):
        rng.shuffle(names)
        for group in (names[start : start + 3] for start in range(0, len(names), 3)):
            chosen = [habits[name] for name in group]
            cells = ["import numpy as np", *(cell for each in chosen for cell in each.top.split("\n---\n"))]
            cells += [evaltree_that("\n    ".join(each.inside for each in chosen)), DEMO]
            if kind == "py":
                main = "\n".join(cells)
            elif rng.random() < 0.5:
                main = notebook(cells)
            else:  # An older draft, further down, ran first.
                main = notebook([*cells, OLDER], [*range(2, len(cells) + 2), 1])
            files = {name: text for each in chosen for name, text in each.files}
            yield f"{kind}-{'+'.join(group)}", files | {f"main.{kind}": main}


PROGRAMS = dict(programs())


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.mark.skipif(sys.platform != "linux", reason="The plain runs fork.")
def test_each_is_right_in_python_or_ipython(tmp_path):
    iris = {"data/iris.csv": (ROOT / "data/iris.csv").read_text()}
    folders = [write(tmp_path / name, files | iris) for name, files in PROGRAMS.items()]
    environment = os.environ | {"MPLBACKEND": "agg", "IPYTHONDIR": str(tmp_path)}
    command = [sys.executable, Path(__file__).with_name("plain_run.py"), *folders]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment)
    assert (done.returncode, done.stdout) == (0, b"")


@pytest.mark.parametrize("name", PROGRAMS)
def test_each_gets_full_marks(grader, tmp_path, name):
    report = grader.grade(read_submission(write(tmp_path, PROGRAMS[name])), ["evaltree"])
    assert report.score == report.max_score, ([each.text for each in report["evaltree"].faults], report.notes)
    assert not any(note.flag for note in report.notes)
