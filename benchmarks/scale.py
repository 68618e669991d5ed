"""How `treegrade batch` grows with a class in which one in ten hangs, crashes or floods.

usage: python benchmarks/scale.py [SIZE ...]

To keep 3,000 students to minutes, it grades `evalboost`, where the accidents are, with a short time limit.
"""

import csv
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL

import psutil

from treegrade.staff.demo import write_class

COURSE = "limits.call_seconds = 0.2\nlimits.output_mb = 1\n"
BATCH = "batch submissions --out out --roster roster.csv --only evalboost"


def run(folder: Path) -> tuple[float, float]:
    """Wall seconds, and the main process's peak memory in MB."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(
        [sys.executable, "-m", "treegrade", *BATCH.split()], cwd=folder, stdout=DEVNULL
    ) as batch:
        while batch.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, batch.memory_info().rss)
            time.sleep(0.02)
    if batch.returncode:
        sys.exit(f"The batch ended with status {batch.returncode}.")
    return time.perf_counter() - start, peak / 2**20


def main() -> None:
    print("students  rows  seconds  ms each  peak MB  unchanged rerun")
    for size in map(int, sys.argv[1:] or ["300", "3000"]):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_class(folder, size, accidents=True)
            (folder / "course.toml").write_text(COURSE)
            seconds, peak = run(folder)
            rerun, _ = run(folder)
            with (folder / "out/grades.csv").open(encoding="utf-8") as file:
                rows = len(list(csv.DictReader(file)))
        print(f"{size:8} {rows:5} {seconds:8.1f} {1000 * seconds / size:8.0f} {peak:8.0f} {rerun:14.1f} s")


if __name__ == "__main__":
    main()
