"""Whatever happens to the grader during `batch`, a student gets the score of a clean run or no score."""

import csv
import os
import random
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from support import EVALTREE, evaltree_that
from tiny_class import WRONG, wait_until

pytestmark = pytest.mark.slow

LIBRARY = "from numpy import array\n\ndef to_array(values):\n    return array(values)\n"
USES_LIBRARY = "from arraylib import to_array" + EVALTREE.replace("n predictions", "n to_array(predictions)")
SOURCES = [
    EVALTREE,
    WRONG,
    USES_LIBRARY,
    EVALTREE.replace("int(T[1][node])", "T[1][node]"),
    evaltree_that("open('log', 'w').close()"),
    evaltree_that("import os; os._exit(1)"),
]


class Classroom:
    """A class, with a library in a directory of packages of its own."""

    def __init__(self, directory, sources):
        self.directory, self.library = directory, directory / "site-packages/arraylib.py"
        for name in "site-packages", "tmp":
            (directory / name).mkdir()
        self.library.write_text(LIBRARY)
        for index, source in enumerate(sources):
            (directory / f"class/s{index}").mkdir(parents=True)
            (directory / f"class/s{index}/evaltree.py").write_text(f"{source}# {index}\n")

    def start_batch(self, *options):
        command = [sys.executable, "-m", "treegrade", "batch", "class", "--out", "out", "--only", "evaltree"]
        variables = {"PYTHONPATH": str(self.library.parent), "TMPDIR": str(self.directory / "tmp")}
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return psutil.Popen([*command, *options], cwd=self.directory, env=os.environ | variables, **streams)

    def run_batch(self, *options, expected_status=0):
        process = self.start_batch("--jobs", "1", *options)
        output = process.communicate()[0]
        assert process.returncode == expected_status, output
        return output

    def read_column(self, title):
        with (
            suppress(FileNotFoundError),
            open(self.directory / "out/grades.csv", encoding="utf-8-sig") as file,
        ):
            return {row["student"]: row[title] for row in csv.DictReader(file)}
        return {}

    def list_results(self):
        return sorted(self.directory.glob("out/results/s*.json"))


def test_installing_a_library_regrades_only_those_who_import_it(tmp_path):
    classroom = Classroom(tmp_path, [EVALTREE, USES_LIBRARY])
    classroom.library.unlink()
    assert "s1: ModuleNotFoundError: No module named 'arraylib'" in classroom.run_batch()
    assert classroom.read_column("status") == {"s0": "graded", "s1": "held back"}
    assert classroom.read_column("score") == {"s0": "5", "s1": ""}

    classroom.library.write_text(LIBRARY.replace("return ", "return 0 * "))
    assert "run this time: 1." in classroom.run_batch()
    assert float(classroom.read_column("score")["s1"]) < 5

    classroom.library.write_text(LIBRARY)
    assert "run this time: 1." in classroom.run_batch()
    assert classroom.read_column("score") == {"s0": "5", "s1": "5"}
    assert "run this time: 0." in classroom.run_batch()
    assert "run this time: 2." in classroom.run_batch("--trusted")


def test_an_override_releases_a_student_who_is_held_for_a_library(tmp_path):
    classroom = Classroom(tmp_path, [evaltree_that("import numpyy")])
    classroom.run_batch()
    (tmp_path / "out/marks").mkdir(exist_ok=True)
    (tmp_path / "out/marks/overrides.csv").write_text(
        "student,exercise,override,reason\ns0,evaltree,1,Typo\n"
    )
    classroom.run_batch()
    assert (classroom.read_column("status"), classroom.read_column("score")) == (
        {"s0": "graded"},
        {"s0": "1"},
    )


def test_a_damaged_promised_library_stops_the_run_before_any_grade(tmp_path):
    classroom = Classroom(tmp_path, [EVALTREE])
    classroom.library.with_name("tqdm.py").write_text("def truncated(")
    assert "as it imports tqdm: It raised SyntaxError" in classroom.run_batch(expected_status=2)
    assert not classroom.list_results()


def kill_descendant(classroom, process, rng):
    with suppress(psutil.Error, IndexError):
        signal_number = rng.choice([signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
        rng.choice(process.children(recursive=True)).send_signal(signal_number)


def kill_workers(classroom, process, rng):
    with suppress(psutil.Error):
        for child in process.children(recursive=True):
            if "zygote" in " ".join(child.cmdline()):
                child.kill()


def kill_batch(classroom, process, rng):
    with suppress(psutil.Error):
        process.kill()


def truncate_result(classroom, process, rng):
    path = rng.choice(classroom.list_results())
    os.truncate(path, rng.randrange(path.stat().st_size + 1))


def truncate_library(classroom, process, rng):
    os.truncate(classroom.library, rng.choice([0, LIBRARY.index("values")]))


def hide_library(classroom, process, rng):
    classroom.library.chmod(0)


def delete_scratch(classroom, process, rng):
    for path in classroom.directory.glob("tmp/treegrade-*"):
        shutil.rmtree(path, ignore_errors=True)


FAULTS = [
    kill_descendant,
    kill_workers,
    kill_batch,
    truncate_result,
    truncate_library,
    hide_library,
    delete_scratch,
]


@pytest.fixture(scope="module")
def clean_scores(tmp_path_factory):
    classroom = Classroom(tmp_path_factory.mktemp("clean"), SOURCES * 3)
    classroom.run_batch()
    scores = classroom.read_column("score")
    assert len(set(scores.values())) > 2
    assert all(scores.values())
    return scores


@pytest.mark.parametrize("seed", range(2 * len(FAULTS)))
def test_injected_faults_give_clean_scores_or_none(tmp_path, clean_scores, seed):
    rng, classroom = random.Random(seed), Classroom(tmp_path, SOURCES * 3)
    process = classroom.start_batch("--jobs", str(1 + seed % 2))
    faults = [FAULTS[seed % len(FAULTS)], *rng.choices(FAULTS, k=2)]
    for fault, result_count in zip(faults, sorted(rng.sample(range(1, 12), len(faults))), strict=True):
        wait_until(
            lambda count=result_count: len(classroom.list_results()) >= count or process.poll() is not None
        )
        fault(classroom, process, rng)
    process.communicate()
    for student, score in classroom.read_column("score").items():
        assert score in (clean_scores[student], ""), student

    classroom.library.chmod(0o644)
    classroom.library.write_text(LIBRARY)
    classroom.run_batch()
    assert classroom.read_column("score") == clean_scores
