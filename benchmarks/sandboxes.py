"""The WebAssembly sandbox beside the native one. Linux only, with `.[wasm]` installed."""

import argparse
import csv
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from treegrade.engine.results import Outcome, Report
from treegrade.staff.audit.trials import Trial, trials
from treegrade.staff.audit.trying import handed_in
from treegrade.staff.course.definition import Course
from treegrade.staff.demo import write_class
from treegrade.staff.execution.local import local_executor
from treegrade.staff.execution.scheduler import Job, Task, grade_each

SANDBOXES = "native", "wasm"
COURSE = Course(extra_credit=True)


def reports(name: str, listed: list[Trial], sandbox: str) -> dict[str, Report]:
    job = Job(COURSE, name, sandbox=sandbox)
    tasks = (Task(each.name, handed_in(each.name, each.files), each.graded) for each in listed)
    return {task.key: report for task, report in grade_each(tasks, job, local_executor(job))}


def known(names: list[str]) -> None:
    """Every known Python solution, exercise by exercise."""
    counts = Counter[str]()
    for name in "ensembles", "generalization":
        assignment = COURSE.assignment(name)
        listed = [
            each for each in trials(assignment, list(assignment.exercises)) if each.name in names or not names
        ]
        native, wasm = (reports(name, listed, sandbox) for sandbox in SANDBOXES)
        for trial in listed:
            pairs = list(zip(native[trial.name].exercises, wasm[trial.name].exercises, strict=True))
            held = [there for _, there in pairs if there.outcome is Outcome.ERROR]
            moved = [
                (here, there) for here, there in pairs if here.score != there.score and there not in held
            ]
            counts["differ" if moved else "held back" if held else "the same"] += 1
            for here, there in moved:
                print(f"DIFFERS {trial.name}: {here.name} {here.score} to {there.score}", flush=True)
            for there in held[:1]:
                cause = next(
                    each.fault for each in there.checks if each.fault and each.outcome is Outcome.ERROR
                )
                print(
                    f"held back {trial.name}: {there.name}: {cause.text.partition('. Grade')[0]}", flush=True
                )
    print(dict(counts))


def timed_class(size: int) -> None:
    """The demo's class, with its mistakes, on all 100 points and all cores."""
    with tempfile.TemporaryDirectory() as name:
        write_class(folder := Path(name), size)
        (folder / "course.toml").unlink()
        scores = {}
        for sandbox in SANDBOXES:
            command = [sys.executable, "-m", "treegrade", "batch", "submissions", "--out", sandbox]
            start = time.perf_counter()
            subprocess.run([*command, "--sandbox", sandbox], cwd=folder, capture_output=True)
            seconds = time.perf_counter() - start
            with (folder / sandbox / "grades.csv").open(encoding="utf-8-sig") as file:
                scores[sandbox] = {row["student"]: row["score"] for row in csv.DictReader(file)}
            print(f"{sandbox}: {len(scores[sandbox])} students in {seconds:.0f} s", flush=True)
        differing = {each: score for each, score in scores["wasm"].items() if score != scores["native"][each]}
        print(f"Other scores, or none: {differing}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--known", nargs="*", metavar="NAME", help="Compare these known solutions, or all")
    parser.add_argument("--size", type=int, default=300, help="Otherwise, time a class of this size")
    options = parser.parse_args()
    if options.known is None:
        timed_class(options.size)
    else:
        known(options.known)


if __name__ == "__main__":
    main()
