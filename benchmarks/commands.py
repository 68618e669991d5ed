"""Wall time of every command as users call it, start-up included, on small and large inputs.

usage: python benchmarks/commands.py [WORD ...]    Only the rows whose title holds one of the words.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

from treegrade.staff.course.built_in import reference_folder
from treegrade.staff.demo import write_class

ROOT = Path(__file__).parents[1]
RUNS, LONG_SECONDS = 3, 5  # The median counts. A longer command runs once.
# A command that ends in OUT gets a new name there each time.
ROWS = {
    "--help": "treegrade --help",
    "grade, the reference": "treegrade grade ensembles",
    "grade, three mistakes": f"treegrade grade {ROOT}/examples/flawed",
    "grade, among 20,000 stray files": "treegrade grade cluttered",
    "grade, MATLAB": "treegrade grade ensembles-matlab",
    "grade, generalization": "treegrade grade generalization --assignment generalization",
    "grade, by-hand": "treegrade grade by-hand --assignment by-hand",
    "grade, concepts": "treegrade grade concepts --assignment concepts",
    "pack, check.py evaltree": "python pack/check.py evaltree",
    "pack, check.py": "python pack/check.py",
    "pack, pytest": "python -m pytest pack",
    "batch, 30 students": "treegrade batch class30/submissions --out OUT",
    "batch, 300 students": "treegrade batch class300/submissions --out kept",
    "batch, 300 students again, unchanged": "treegrade batch class300/submissions --out kept",
    "handout": "treegrade handout OUT",
    "handout, 999 variants": "treegrade handout --course variants.toml OUT",
    "gradescope": "treegrade gradescope OUT.zip",
    "audit, by-hand": "treegrade audit --assignment by-hand",
    "audit, ensembles": "treegrade audit",
    "tictoc": "treegrade tictoc",
    "tictoc, 10,000 x 20": "treegrade tictoc large.csv",
    "visual": "treegrade visual --out OUT",
    "visual, 10,000 x 20": "treegrade visual large.csv --out OUT",
}


def prepare() -> None:
    for name in ("ensembles", "ensembles-matlab", "generalization", "by-hand", "concepts"):
        shutil.copytree(reference_folder(name), name)
    run("treegrade handout pack")
    shutil.copytree("ensembles", "pack", dirs_exist_ok=True)
    shutil.copytree("ensembles", "cluttered")
    for number in range(20_000):
        (folder := Path(f"cluttered/runs/{number // 100}")).mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.log").touch()
    for size in (30, 300):
        write_class(Path(f"class{size}"), size, seed=size)
    Path("variants.toml").write_text('seed = "benchmark"\nassignments.by-hand.variants = 999\n')
    rng = np.random.default_rng(0)
    X = rng.normal(size=(10_000, 20))
    y = X[:, 0] * X[:, 1] + X[:, 2:8].sum(1) / 3 + rng.normal(size=len(X)) / 2 > 0
    header = ",".join([*(f"x{index}" for index in range(20)), "label"])
    np.savetxt("large.csv", np.column_stack([X, y]), "%.5g", ",", header=header, comments="")


def run(command: str) -> float:
    command = command.replace("treegrade ", "python -m treegrade ", 1).replace("OUT", f"out{time.time_ns()}")
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *shlex.split(command)[1:]], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # A user's Python compiles each module only once.
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        prepare()
        for title, command in ROWS.items():
            if any(word in title for word in sys.argv[1:] or [""]):
                times = [run(command)]
                times += [run(command) for _ in range(RUNS - 1) if times[0] < LONG_SECONDS]
                print(f"{title:40} {median(times):6.2f} s", flush=True)


if __name__ == "__main__":
    main()
