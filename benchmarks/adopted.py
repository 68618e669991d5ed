"""treegrade on a course's own homework, beside ordinary tests of it. Linux only, on one core.

The homework is examples/classifier. A language model wrote the twelve solutions of its fictional students,
each afresh and to a different design. A larger class repeats them, which flatters the reuse of verdicts, so
the twelve are also timed alone.
"""

import argparse
import os
import tempfile
from itertools import cycle, islice
from pathlib import Path

from peer import batch, conventional, cost

from treegrade.staff.audit import known

HERE = Path(__file__).resolve().parent
COURSE = HERE.parent / "examples/classifier/course.toml"
CONVENTIONAL = HERE / "conventional/classifier.py"
SOLUTIONS = HERE / "adopted_solutions"
RIGHT = {path.stem: {"tree.py": path.read_bytes()} for path in sorted(SOLUTIONS.glob("*.py"))}
WRONG = {each.name: each.apply(RIGHT[each.name]) for each in known.catalogue(SOLUTIONS)}


def write(folder: Path, solutions: dict[str, dict[str, bytes]], size: int) -> Path:
    for number, files in enumerate(islice(cycle(solutions.values()), size)):
        (student := folder / f"fictional{number:03}").mkdir(parents=True)
        (student / "tree.py").write_bytes(files["tree.py"] + f"\n# Submission {number}\n".encode())
    return folder


def compare(title: str, folder: Path, size: int) -> None:
    theirs: list[float] = []
    ours: list[float] = []
    peer = cost(lambda: theirs.extend(conventional(CONVENTIONAL, folder)))
    own = cost(lambda: ours.extend(batch(folder, "--course", str(COURSE))))
    print(f"\n{f'{size} {title}':32} wall (s)  CPU (s)  throughput: wall   CPU  full marks")
    for name, used, shares in (("conventional, 15 tests", peer, theirs), ("treegrade", own, ours)):
        ratios = f"{peer.wall / used.wall:16.2f}x {peer.cpu / used.cpu:5.2f}x"
        print(f"{name:32} {used.wall / size:8.3f} {used.cpu / size:8.3f} {ratios} {shares.count(1):10}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[12, 96], help="Submissions in a class.")
    sizes = parser.parse_args().sizes
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Or NumPy's idle threads would count against the peer.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for title, solutions in (("right solutions", RIGHT), ("with a mistake each", WRONG)):
        for size in sizes:
            with tempfile.TemporaryDirectory() as name:
                compare(title, write(Path(name), solutions, size), size)


if __name__ == "__main__":
    main()
