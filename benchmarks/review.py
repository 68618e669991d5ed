"""Times marking in Chromium, on a fictional class in which every answer is different."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from treegrade.staff.batch.review.edits import MarkEdit
from treegrade.staff.batch.review.marker import Marker, Share
from treegrade.staff.batch.run import publish_again

PROOFS = "abc"
PROOF = "Step {n}: $H = -\\sum_k p_k \\log_2 p_k$, so\n\n$$KL = \\log_2 K - H \\ge {n} \\cdot 0.$$\n\n"
COURSE = "".join(
    f"[assignments.hw.essays.{name}]\npoints = 4\n[assignments.hw.rubric.{name}]\n"
    'gap = { points = -1, comment = "A step is missing" }\n'
    for name in PROOFS
)
# From the key to the first frame that shows the next answer.
NEXT = """async () => {
  const pane = document.getElementById("answer"), before = pane.dataset.digest, start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "n", bubbles: true }));
  do await new Promise(requestAnimationFrame); while ((pane.dataset.digest ?? before) === before);
  return performance.now() - start;
}"""


def graded_class(folder: Path, size: int) -> Path:
    """All but the last proof are marked, so that the marker's sheet is long."""
    (folder / "course.toml").write_text(COURSE)
    for number in range(size):
        (own := folder / f"class/student{number}").mkdir(parents=True)
        steps = "".join(PROOF.format(n=number + step) for step in range(6))
        (own / "written.md").write_text("".join(f"## {name}\n{name}: {steps}" for name in PROOFS))
    command = [sys.executable, "-m", "treegrade", "batch", "class", "--out", "out"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    marker = Marker(folder / "out", "bench", Share())
    listed = marker.graded.worklist
    marker.sheet.put(
        ({"student": key, "exercise": name, "mark": "3", "out of": "4", "answer": digest}, [])
        for name in PROOFS[:-1]
        for digest, [key] in listed.answers[name].items()
    )
    start = time.perf_counter()
    marker.mark("a", next(iter(listed.answers["a"])), MarkEdit(value=2, out_of=4))
    print(f"Saving one mark among {2 * size}: {1000 * (time.perf_counter() - start):.0f} ms")
    return folder / "out"


def steps(page: Page, count: int, pause: float) -> list[float]:
    times = []
    for _ in range(count):
        page.keyboard.press("1")
        times.append(page.evaluate(NEXT))
        time.sleep(pause)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1000)
    parser.add_argument(
        "--pause", type=float, default=0.5, help="Seconds that the marker takes for an answer"
    )
    options = parser.parse_args()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        out = graded_class(Path(folder), options.size)
        start = time.perf_counter()
        publish_again(out)
        print(f"Counting the totals again: {time.perf_counter() - start:.1f} s")
        command = [sys.executable, "-m", "treegrade", "review", str(out), "--no-browser", "--marker", "bench"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                page.goto(f"{server.stdout.readline().split()[1]}mark/{PROOFS[-1]}")
                page.wait_for_selector("#answer[data-digest]")
                times = steps(page, count := min(100, options.size - 1), options.pause)
                expect(page.locator("#saving")).to_have_text("Saved", timeout=60_000)
                expect(page.locator("#position")).to_contain_text(f"; {count} marked")
            finally:
                server.terminate()
    print(f"The next answer: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
