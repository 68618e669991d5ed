"""How steadily the check of linear work judges known solutions while every core is busy.

Usage: python benchmarks/growth.py [--runs N] [--busy N] [NAME ...]
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from treegrade.engine.results import Outcome
from treegrade.engine.submission import Submission
from treegrade.staff.audit import known
from treegrade.staff.course.definition import Course

KNOWN = Path(__file__).parents[1] / "grader/assignments/ensembles/staff/known"
NAMES = ("base", "split-casts-to-float", "split-quadratic-var", "split-quadratic-left-sum-cast")


@contextmanager
def busy_cores(count: int) -> Iterator[None]:
    spinners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=NAMES, help="known solutions of cart_split, or base")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--busy", type=int, default=os.cpu_count(), help="processes that only spin")
    options = parser.parse_args()
    base = known.base(KNOWN)
    solutions = {each.name: each for each in known.catalogue(KNOWN)}
    solutions["base"] = known.Known(name="base", about="The base itself.", edits=())
    if unknown := set(options.names) - solutions.keys():
        parser.error(f"no such known solution: {', '.join(sorted(unknown))}")

    misjudged = 0
    with busy_cores(options.busy), Course().grader() as grader:
        for name in options.names:
            submission = Submission(name, solutions[name].apply(base))
            results = [grader.grade(submission, ["cart_split"])["cart_split"] for _ in range(options.runs)]
            passes = sum(result.outcome is Outcome.PASSED for result in results)
            due = 0 if solutions[name].exercise == "cart_split" else options.runs
            misjudged += abs(passes - due)
            print(f"{name}: passed {passes} of {options.runs} times, and should pass {due}", flush=True)
    return int(misjudged > 0)


if __name__ == "__main__":
    sys.exit(main())
