"""A real scheduler and workers, all on 127.0.0.1."""

import json
import os
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest
from distributed import Client
from tiny_class import JOB, handin, run, varied, wait_until

from treegrade.errors import UserError
from treegrade.staff.batch import regrade as runner
from treegrade.staff.execution import cluster
from treegrade.staff.execution.scheduler import Task

pytestmark = pytest.mark.slow

LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    folder, processes = tmp_path_factory.mktemp("dask"), []

    def start(role, *options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOCAL, *options]
        environment = os.environ | {"TMPDIR": str(folder)} if role == "scheduler" else None
        processes.append(subprocess.Popen(command, cwd=folder, env=environment))

    try:
        file = folder / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", file)
        for _ in range(2):
            options = "--no-nanny", "--nthreads", "1", "--local-directory", folder
            start("worker", "--scheduler-file", file, *options)
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        address = json.loads(file.read_text())["address"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield SimpleNamespace(address=address, workers=processes[1:])
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_one_job_all_cores_and_a_cluster_that_loses_a_worker_agree(tmp_path, dask):
    handins, done = varied(9), []

    def kill_midway(handin):
        done.append(handin)
        if len(done) == 3:
            dask.workers[0].kill()

    remote = run(tmp_path / "cluster", handins, scheduler=dask.address, on_done=kill_midway)
    assert dask.workers[0].wait(10) < 0
    assert remote == run(tmp_path / "one", handins) == run(tmp_path / "all", handins, jobs=None)
    assert len({record.report.score for record in remote[1].values()}) == 3


def test_a_worker_with_other_checks_is_refused(tmp_path, dask, monkeypatch):
    monkeypatch.setattr(runner, "checks_version", lambda: "other")
    with pytest.raises(UserError, match=r"The worker tcp://127.0.0.1.* this machine has other"):
        run(tmp_path, [handin("a")], scheduler=dask.address)
    assert not list(tmp_path.glob("results/*.json"))


def test_so_is_one_that_joins_late():
    parcel = cluster._Parcel(JOB, Task("a", handin("a").read()), runner.installed_version, "other")
    assert "this machine has other" in cluster._answer(parcel).message


def test_an_unreachable_scheduler_gives_one_line(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:  # Bound but not listening, so that the port is nobody else's.
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(UserError, match=r"^The scheduler at .* cannot be reached.*$"):
            run(tmp_path, [handin("a")], scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(UserError, match=r"\[cluster\] extra"):
        run(tmp_path, [handin("a")], scheduler="unused")


def test_a_cluster_without_workers_stops_the_run(tmp_path, dask, monkeypatch):
    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 0)
    for worker in dask.workers:  # So this test comes last.
        worker.kill()
        worker.wait()
    with pytest.raises(UserError, match="has no workers"):
        run(tmp_path, [handin("a")], scheduler=dask.address)
