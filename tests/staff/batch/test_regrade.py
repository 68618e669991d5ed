import io
import json
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from functools import cache, partial
from types import SimpleNamespace

import psutil
import pytest
from support import ROOT, evaltree_that, exercises_run
from tiny_class import JOB, WRONG, handin, is_alive, run, varied, wait_until

from treegrade.engine.grading.grader import Grader
from treegrade.engine.process import workers as workers
from treegrade.engine.results import Note
from treegrade.engine.settings import CannotConfine
from treegrade.engine.submission import Submission
from treegrade.errors import UserError
from treegrade.intake import Entry, NotASubmission, submission_from
from treegrade.staff.course import definition, versions
from treegrade.staff.course.definition import Course
from treegrade.staff.execution import local

pytestmark = pytest.mark.slow


def unreadable(key):
    def read():
        raise NotASubmission("It holds no code.")

    return replace(handin(key), read=read)


def stored_files(out):
    return {path.name: path.read_bytes() for path in out.glob("results/*.json")}


def is_full(record):
    return record.report.score == record.report.max_score


def test_every_handin_gets_a_record(tmp_path):
    done = []
    graded, records = run(tmp_path, [unreadable("empty"), *varied(3)], on_done=done.append)
    assert graded == ["s0", "s1", "s2"]
    assert sorted(each.key for each in done) == ["empty", "s0", "s1", "s2"]
    assert (records["empty"].report, records["empty"].problem) == (None, "It holds no code.")
    assert records["s0"].report.max_score == records["s0"].report.score > records["s1"].report.score
    assert records["s2"].report.score == 0


def test_data_and_the_order_of_cells_are_graded_again_but_are_the_same_work(tmp_path):
    def attempt(data, counts):
        texts = evaltree_that("assert open('k.csv').read() == '1'"), WRONG
        cells = [
            {"cell_type": "code", "source": text, "execution_count": count}
            for text, count in zip(texts, counts, strict=True)
        ]
        files = {"hw.ipynb": json.dumps({"cells": cells}).encode(), "k.csv": data}
        entries = [Entry(name, partial(io.BytesIO, content)) for name, content in files.items()]
        return run(tmp_path, [replace(handin("a"), read=lambda: submission_from("a", entries))])[1]["a"]

    records = attempt(b"1", (1, 2)), attempt(b"1", (3, 2)), attempt(b"0", (3, 2))
    assert list(map(is_full, records)) == [False, True, False]
    assert len({record.work for record in records}) == 1


def test_a_rerun_refreshes_partners_and_notes_without_a_process(tmp_path, monkeypatch):
    code = evaltree_that("pass") + "\nimport no_such_module\n"  # Which earns a note from grading.
    _, before = run(tmp_path, [handin("a", code, "ann\nnot a login", (Note("old"),))])
    old, problem, from_grading = before["a"].report.notes
    assert (old, problem.flag, before["a"].partners) == (Note("old"), True, ("ann",))
    monkeypatch.delattr(subprocess, "Popen")
    monkeypatch.delattr(local, "_Process")
    graded, after = run(tmp_path, [handin("a", code, "bob", (Note("new"),))], jobs=2)
    assert (graded, after["a"].partners) == ([], ("bob",))
    assert after["a"].report == replace(before["a"].report, notes=(Note("new"), from_grading))


def test_what_can_change_a_verdict_is_regraded(tmp_path):
    handins = [handin("a"), handin("b")]
    run(tmp_path, handins)
    handins[1] = handin("b", WRONG)
    assert run(tmp_path, handins)[0] == ["b"]
    (tmp_path / "results/a.json").write_text('{"format": 1, "rec')
    assert run(tmp_path, handins)[0] == ["a"]
    job = replace(JOB, course=Course(seed="spring"))
    assert run(tmp_path, handins, job)[0] == ["a", "b"]
    job = replace(job, only=["evaltree", "evalforest"])
    assert run(tmp_path, handins, job)[0] == ["a", "b"]
    assert run(tmp_path, handins, replace(job, sandbox="native"))[0] == []  # A score holds in either sandbox.


@pytest.mark.parametrize(
    ("edited", "run_again"),
    [
        ("views/html.py", []),
        ("cli/batch.py", []),
        ("assignments/generalization/fit/checks.py", []),
        ("assignments/ensembles/pruning/diagnoses.py", ["prunetree"]),
        ("trees/pruning.py", ["prunetree"]),
        ("assignments/ensembles/evaluators/cases.py", ["evaltree"]),
        ("assignments/ensembles/harnesses.py", ["evaltree", "prunetree"]),
        ("worker/boot.py", ["evaltree", "prunetree"]),
        ("reference/ensembles/evaltree.py", ["evaltree", "prunetree"]),
    ],
)
def test_a_change_to_treegrade_runs_only_the_exercises_that_it_judges(
    tmp_path, monkeypatch, edited, run_again
):
    job, handins = replace(JOB, only=["evaltree", "prunetree"]), [handin("a")]
    before = run(tmp_path, handins, job)[1]["a"].report
    files = versions.package_files()
    monkeypatch.setattr(versions, "package_files", lambda: files | {edited: files[edited] + b"\n# Mended."})
    monkeypatch.setattr(definition, "built_in_versions", cache(versions.built_in_versions.__wrapped__))
    monkeypatch.setattr(definition, "checks_version", lambda: "next")
    with exercises_run() as names:
        assert run(tmp_path, handins, job)[1]["a"].report == replace(before, version="next")
    assert names == run_again


def test_a_stored_fault_is_kept_beside_a_new_result(tmp_path):
    def work(prunetree):
        files = {"evaltree.py": WRONG.encode(), "prunetree.py": prunetree}
        return [replace(handin("a"), read=lambda: Submission("a", files))]

    job = replace(JOB, only=["evaltree", "prunetree"])
    run(tmp_path, work(b"def prunetree(T, X, y):\n    pass"), job, jobs=2)
    begun = work(b"def prunetree(T, X, y):\n    return T")
    with exercises_run() as names:
        regraded = run(tmp_path, begun, job)[1]
    assert names == ["prunetree"]
    assert regraded == run(tmp_path / "clean", begun, job)[1]


def test_a_refusal_to_confine_stores_nothing(tmp_path, monkeypatch):
    def refuse(settings, program):
        raise CannotConfine("this is a test")

    monkeypatch.setattr(workers, "_sandbox", refuse)
    with pytest.raises(CannotConfine):
        run(tmp_path, [unreadable("empty"), handin("a")])
    assert not stored_files(tmp_path)


@pytest.mark.parametrize("deaths", [1, 3, 4])
def test_a_dead_zygote_costs_a_retry_and_then_no_score(tmp_path, monkeypatch, deaths):
    """A grader retries once, and then the scheduler tries once more with a new grader."""
    dispatch, fates = Grader._dispatch, iter([True] * deaths)

    def dispatch_after_a_death(self, *args):
        if next(fates, False):
            self.workers.launcher.zygote.kill()
            self.workers.launcher.zygote.wait()
        return dispatch(self, *args)

    monkeypatch.setattr(Grader, "_dispatch", dispatch_after_a_death)
    handins = [handin("a"), handin("b")]
    _, records = run(tmp_path, handins)
    assert is_full(records["b"])
    assert is_full(records["a"]) if deaths < 4 else records["a"].report.score is None
    graded, records = run(tmp_path, handins)
    assert graded == ["a"] * (deaths == 4) and is_full(records["a"])


def test_a_dead_process_costs_only_its_own_task(tmp_path, monkeypatch):
    submit = local.Processes.submit

    def submit_and_kill(self, task):
        submit(self, task)
        if task.key == "twice" or (task.key == "once" and not task.is_retry):
            next(process for process, held in self.busy.items() if held is task).child.kill()

    monkeypatch.setattr(local.Processes, "submit", submit_and_kill)
    _, records = run(tmp_path, [handin("never"), handin("twice"), handin("once")], jobs=2)
    assert is_full(records["never"]) and is_full(records["once"])
    assert records["twice"].report.score is None


def test_handins_are_read_only_as_there_is_room(tmp_path):
    read, ahead = [], []
    handins = [replace(each, read=lambda each=each: read.append(1) or each.read()) for each in varied(6)]
    run(tmp_path, handins, jobs=2, on_done=lambda _: ahead.append(len(read) - len(ahead)))
    assert max(ahead) == 2


def test_a_disk_that_fills_midway_is_no_failure_of_the_students(tmp_path, monkeypatch):
    grade, disk = Grader.grade, SimpleNamespace(free=1 << 40)

    def grade_as_the_disk_fills(self, submission, *others):
        disk.free = 0 if submission.name == "b" else disk.free
        return grade(self, submission, *others)

    handins = [handin("a"), handin("b", evaltree_that("raise OSError(28, 'No space left on device')"))]
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda folder: disk)
        patch.setattr(Grader, "grade", grade_as_the_disk_fills)
        with pytest.raises(UserError, match="MB free"):
            run(tmp_path, handins)
    assert list(stored_files(tmp_path)) == ["a.json"]
    assert run(tmp_path, handins)[0] == ["b"]


@pytest.mark.parametrize(("stop", "jobs"), [(signal.SIGINT, 2), (signal.SIGKILL, 2), (signal.SIGKILL, 1)])
def test_a_stopped_run_leaves_no_process_and_carries_on(tmp_path, stop, jobs):
    script = f"""
import pathlib, signal, sys, tiny_class as tiny
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits it as ignored.
spin = "def evaltree(T, X):\\n    while True: pass"
handins = [*tiny.varied(2), *(tiny.handin(f"slow{{n}}", spin) for n in range(50))]
try:
    tiny.run(pathlib.Path(sys.argv[1]), handins, jobs={jobs})
except KeyboardInterrupt:
    pass
"""
    command = [sys.executable, "-c", script, tmp_path]
    with psutil.Popen(command, cwd=ROOT / "tests", start_new_session=True, stderr=subprocess.PIPE) as main:
        try:
            wait_until(lambda: {"s0.json", "s1.json"} <= stored_files(tmp_path).keys())
            with pytest.raises(UserError, match="Another run"):
                run(tmp_path, [])
            family = main.children(recursive=True)
        finally:
            (os.killpg if stop == signal.SIGINT else os.kill)(main.pid, stop)  # As a terminal does.
        assert main.stderr.read() == b""
    assert family
    wait_until(lambda: not any(map(is_alive, family)))
    assert run(tmp_path, varied(3))[0] == ["s2"]


def test_the_default_is_the_cores_that_we_may_use(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: {0, 5, 7})
    assert local.local_executor(JOB).capacity == 3
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: {5})
    assert isinstance(local.local_executor(JOB), local.ThisProcess)
