"""Where the time goes in grading the seven functions of a right solution that is new to the judge."""

import importlib
import os
import pkgutil
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from peer import CORES, SEVEN, SOLUTIONS

from treegrade.engine.grading.grader import Grader
from treegrade.engine.process.python import PythonStudent
from treegrade.engine.submission import Submission
from treegrade.files import read_folder
from treegrade.staff.course.built_in import importable, template_folder
from treegrade.staff.course.definition import Course


def seconds(run: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    run()
    return clock() - start


def calls_of(owner: Any, name: str, run: Callable[[], object]) -> list[tuple[Any, ...]]:
    with patch.object(owner, name, autospec=True, side_effect=getattr(owner, name)) as spy:
        run()
    return [call.args for call in spy.call_args_list]


def code_alone(solution: Path, calls: list[tuple[Any, ...]]) -> tuple[float, float]:
    """The same calls with no grader at all: their seconds, and the given splitter's among them."""
    with importable(template_folder("ensembles")), importable(solution):
        modules = {name: importlib.import_module(name) for name in (*SEVEN, "entropysplit")}

        def run() -> None:
            for _, target, args, *_ in calls:
                function = getattr(modules[target["name"]], target["name"])
                (partial(pkgutil.resolve_name(target["via"]), function) if target["via"] else function)(*args)

        has_own = not hasattr(modules["id3tree"], "entropysplit")
        splits = [] if has_own else calls_of(modules["id3tree"], "entropysplit", run)
        return seconds(run), seconds(lambda: [modules["entropysplit"].entropysplit(*args) for args in splits])


def parts(grader: Grader, solution: Path) -> dict[str, float]:
    grade = partial(grader.grade, Submission(solution.name, dict(read_folder(solution))))
    start = time.process_time()
    whole, judge = seconds(grade), time.process_time() - start
    again = seconds(grade, time.process_time)
    code, splitter = code_alone(solution, calls_of(PythonStudent, "_invoke", grade))
    return {
        "the student's own lines": code - splitter,
        "the given splitter": splitter,
        "the worker: confining, loading, messages, cold caches": whole - judge - code,
        "the judge: messages": again,
        "the judge: verifying replies that are new": judge - again,
        "in all": whole,
    }


def main() -> None:
    if os.environ.get("OPENBLAS_NUM_THREADS") != "1":  # Or NumPy's idle threads would count as the judge.
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    os.sched_setaffinity(0, CORES[:1])
    sys.dont_write_bytecode = True
    with Course().grader(only=list(SEVEN)) as grader:
        found = [parts(grader, solution) for solution in SOLUTIONS]
    print(f"{f'ms, of {len(found)} solutions':56} median   mean")
    for part in found[0]:
        values = [1000 * each[part] for each in found]
        print(f"{part:56} {statistics.median(values):6.0f} {statistics.mean(values):6.0f}")


if __name__ == "__main__":
    main()
