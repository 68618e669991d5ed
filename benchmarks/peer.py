"""treegrade beside a conventional gradescope-utils autograder, on the same submissions and nothing cached.

Linux only. Both get one core. CPU time is the whole process tree's.
"""

import argparse
import csv
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random

from treegrade.staff import demo as sample
from treegrade.staff.audit import known
from treegrade.staff.course.built_in import known_folder, reference_folder

CONVENTIONAL = Path(__file__).with_name("conventional") / "autograder.py"
SOLUTIONS = sorted(Path(__file__).with_name("solutions").iterdir())  # Written independently of each other.
SEVEN = "id3tree", "evaltree", "prunetree", "forest", "evalforest", "boosttree", "evalboost"
BASE = known.base(known_folder("ensembles"))
CATALOGUE = {each.name: each for each in known.catalogue(known_folder("ensembles"))}
CORES = sorted(os.sched_getaffinity(0))
PATIENCE = 10  # Seconds after which the conventional autograder counts as having caught an endless loop.


@dataclass(frozen=True, order=True)
class Cost:
    wall: float
    cpu: float


def write(folder: Path, solutions: Iterable[Mapping[str, bytes]]) -> Path:
    answers = {"answers.py": (reference_folder("ensembles") / "answers.py").read_bytes()}
    for number, files in enumerate(solutions):
        (student := folder / f"fictional{number:03}").mkdir(parents=True)
        for name, code in (answers | dict(files)).items():
            (student / name).write_bytes(code + f"\n# Submission {number}\n".encode())
    return folder


def draw(random: Random, solution: Path, with_mistakes: bool) -> dict[str, bytes]:
    """A mistake, drawn as often as the sample class has it, brings the file that holds it from the catalogue.

    So does `cart.py`, which the independent solutions lack.
    """
    count = random.choice(sample.MISTAKES_EACH) * with_mistakes
    mistakes = random.choices(list(sample.MISTAKES), list(sample.MISTAKES.values()), k=count)
    known = sample.edited(BASE, [CATALOGUE[name] for name in mistakes + random.sample(sample.VARIATIONS, 6)])
    mistaken = sample.edited(BASE, [CATALOGUE[name] for name in mistakes])
    own = {path.name: path.read_bytes() for path in solution.glob("*.py")}
    return known | {name: code for name, code in own.items() if mistaken.get(name) == BASE.get(name)}


def cost(run: Callable[[], object]) -> Cost:
    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    os.sched_setaffinity(0, CORES[:1])
    wall, used = time.perf_counter(), cpu()
    run()
    os.sched_setaffinity(0, CORES)
    return Cost(time.perf_counter() - wall, cpu() - used)


def batch(folder: Path, *options: str) -> list[float]:
    """Confined, with every report written. Gives each score as a share of the maximum."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "treegrade", "batch", str(folder), "--out", f"{out}/out", *options]
        subprocess.run(command, cwd=out, check=True, capture_output=True)
        with Path(out, "out/grades.csv").open(encoding="utf-8") as file:
            return [float(row["score"]) / float(row["max_score"]) for row in csv.DictReader(file)]


def conventional(script: Path, folder: Path) -> list[float]:
    shares = []
    for student in sorted(folder.iterdir()):
        try:
            done = subprocess.run([sys.executable, script, student], capture_output=True, timeout=PATIENCE)
            results = json.loads(done.stdout)
            shares.append(results["score"] / sum(test["max_score"] for test in results["tests"]))
        except subprocess.TimeoutExpired, ValueError:
            shares.append(0)
    return shares


def compare(title: str, folder: Path, script: Path, runs: int) -> None:
    size, seven = len(list(folder.iterdir())), ("--only", ",".join(SEVEN))
    contenders: dict[str, Callable[[], Cost]] = {
        "conventional, 15 tests": lambda: cost(lambda: conventional(script, folder)),
        "treegrade, seven functions": lambda: cost(lambda: batch(folder, *seven)),
        "treegrade, 100 points": lambda: cost(lambda: batch(folder)),
    }
    rounds = [{name: run() for name, run in contenders.items()} for _ in range(runs)]
    best = {name: min(each[name] for each in rounds) for name in contenders}
    peer = next(iter(best.values()))
    print(f"\n{f'{size} {title}':32} wall (s)  CPU (s)  throughput: wall   CPU")
    for name, own in best.items():
        ratios = f"{peer.wall / own.wall:16.2f}x {peer.cpu / own.cpu:5.2f}x"
        print(f"{name:32} {own.wall / size:8.3f} {own.cpu / size:8.3f} {ratios}")


def time_hanging(clean: Path) -> None:
    """Every tenth student has an endless loop, in each of the seven functions in turn."""
    hanging = shutil.copytree(clean, clean.with_name("hanging"))
    for student, name in zip(sorted(hanging.iterdir())[::10], cycle(SEVEN)):
        with (student / f"{name}.py").open("a") as file:
            file.write(f"\n\ndef {name}(*args):\n    while True:\n        pass\n")
    before, after = (cost(partial(batch, folder)).wall for folder in (clean, hanging))
    print(f"\nWhen one student in ten hangs, 100 points take {after / before:.2f} times as long.")


def count_catches(folder: Path, script: Path) -> None:
    mistakes = [each for each in CATALOGUE.values() if each.exercise in SEVEN]
    write(folder, (each.apply(BASE) for each in mistakes))
    ours, theirs = batch(folder, "--only", ",".join(SEVEN)), conventional(script, folder)
    print(f"\nOf {len(mistakes)} known mistakes in the seven functions:")
    print(f"treegrade catches {sum(share < 1 for share in ours)}")
    print(f"the conventional autograder catches {sum(share < 1 for share in theirs)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=3 * len(SOLUTIONS), help="Submissions in each class.")
    parser.add_argument("--runs", type=int, default=1, help="The fastest counts.")
    parser.add_argument("--peer", type=Path, default=CONVENTIONAL, help="Another script of the same usage.")
    parser.add_argument("--speed-only", action="store_true", help="Do not count the mistakes caught.")
    options = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Or NumPy's idle threads would count against the peer.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as name:
        for title, with_mistakes in (("right solutions", False), ("with typical mistakes", True)):
            random = Random(1)
            solutions = islice(cycle(SOLUTIONS), options.size)
            folder = write(Path(name, title), (draw(random, each, with_mistakes) for each in solutions))
            compare(title, folder, options.peer.resolve(), options.runs)
        time_hanging(Path(name, "right solutions"))
        if not options.speed_only:
            count_catches(Path(name, "mistakes"), options.peer.resolve())


if __name__ == "__main__":
    main()
