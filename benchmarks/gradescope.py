"""Time and runaway memory in Gradescope's smallest container: 768 MB and half a core.

Usage, as root: python benchmarks/gradescope.py [--python PREFIX] [--runs N]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from treegrade.staff.course.built_in import reference_folder
from treegrade.staff.course.definition import Course
from treegrade.staff.gradescope.build import write_autograder
from treegrade.staff.gradescope.rehearse import hand_in

ROOT = Path(__file__).parents[1]
TARGET_SECONDS = 15
MEMORY = 768 << 20
# By cgroup version 1's controller. Version 2 has one hierarchy, which has no name.
LIMITS: dict[str, dict[str, int | str]] = {
    "memory": {"memory.limit_in_bytes": MEMORY, "memory.swappiness": 0},
    "cpu": {"cpu.cfs_period_us": 100_000, "cpu.cfs_quota_us": 50_000},
    "": {"memory.max": MEMORY, "memory.swap.max": 0, "cpu.max": "50000 100000"},
}
RUNAWAYS = {
    "growing list": "hoard = []\n    while True: hoard.append(bytearray(b'x' * 2**20))",
    "one huge array": "import numpy; numpy.ones(2**28)",
}


@contextmanager
def small_container() -> Iterator[list[Path]]:
    """New cgroups below our own, so that its limits still hold."""
    lines = (line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines())
    own = {controller: path for _, controllers, path in lines for controller in controllers.split(",")}
    with ExitStack() as stack:
        groups = []
        for controller in ("memory", "cpu") if "memory" in own else ("",):
            group = Path("/sys/fs/cgroup", controller, own[controller][1:], f"treegrade-{os.getpid()}")
            try:
                group.mkdir()
                stack.callback(remove, group)
                for name, value in LIMITS[controller].items():
                    (group / name).write_text(str(value))
            except OSError as error:
                sys.exit(f"This machine does not let us make a cgroup with limits: {error}")
            groups.append(group)
        yield groups


def remove(group: Path) -> None:
    deadline = time.monotonic() + 10
    while (group / "cgroup.procs").read_text() and time.monotonic() < deadline:
        time.sleep(0.1)
    group.rmdir()


def run(layout: Path, python: str, script: str, groups: list[Path]) -> float:
    joining = "".join(f"echo $$ >'{group}/cgroup.procs' && " for group in groups)
    stage = [
        sys.executable,
        str(ROOT / "tests/staff/gradescope/container.py"),
        str(layout),
        "/autograder",
        python,
    ]
    start = time.perf_counter()
    subprocess.run(
        ["unshare", "--mount", *stage, "landlock", "bash", "-c", f"{joining}exec bash {script}"],
        env=os.environ | {"PATH": f"{python}/bin:/usr/sbin:/usr/bin:/sbin:/bin", "TMPDIR": "/tmp"},
        stdout=subprocess.DEVNULL,
        check=not groups,  # A grader that fails shows in its score.
    )
    return time.perf_counter() - start


def grade(layout: Path, python: str, submission: Path, groups: list[Path]) -> tuple[float, float, str]:
    for name in ("submission", "results"):
        shutil.rmtree(layout / name, ignore_errors=True)
    hand_in(submission, layout)
    seconds = run(layout, python, "run_autograder", groups)
    results = (layout / "results/results.json").read_text()
    return seconds, json.loads(results)["score"], results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.base_prefix, help="The folder that holds bin/python3.")
    parser.add_argument("--runs", type=int, default=3)
    options, misses = parser.parse_args(), 0
    with tempfile.TemporaryDirectory() as name, small_container() as groups:
        folder, reference = Path(name), reference_folder("ensembles")
        layout = folder / "autograder"
        write_autograder(Course(), "ensembles", folder / "autograder.zip")
        with zipfile.ZipFile(folder / "autograder.zip") as archive:
            archive.extractall(layout / "source")
        shutil.copy(layout / "source/run_autograder", layout)
        print(f"{'set-up, no limits':<20}{run(layout, options.python, 'source/setup.sh', []):.1f} s")

        for submission, expected in ((reference, 100), (ROOT / "examples/flawed", 86)):
            runs = [grade(layout, options.python, submission, groups) for _ in range(options.runs)]
            seconds, scores = median(each[0] for each in runs), {each[1] for each in runs}
            missed = seconds >= TARGET_SECONDS or scores != {expected}
            print(f"{submission.name:<20}{seconds:.1f} s, scores {scores}{'  MISSED' * missed}")
            misses += missed

        work = shutil.copytree(reference, folder / "work")
        for label, code in RUNAWAYS.items():
            (work / "prunetree.py").write_text(f"def prunetree(*args, **kwargs):\n    {code}\n")
            seconds, score, results = grade(layout, options.python, work, groups)
            missed = score != 100 - Course().policy().points["prunetree"] or "memory" not in results.lower()
            print(f"{label:<20}{seconds:.1f} s, score {score}{'  MISSED' * missed}")
            misses += missed
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
