"""Runs a pool's tasks on this machine's cores."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from multiprocessing import get_context, parent_process, resource_tracker
from multiprocessing.connection import Connection, wait

from .scheduler import Executor, Job, Reply, Slot, Task

EXIT_SECONDS = 5


def local_executor(job: Job, jobs: int | None = None) -> Executor:
    jobs = jobs or available_cores()
    return ThisProcess(job) if jobs == 1 else Processes(job, jobs)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class ThisProcess:
    capacity = 1

    def __init__(self, job: Job) -> None:
        self.slot = Slot(job)

    def submit(self, task: Task) -> None:
        self.task = task

    def collect(self) -> tuple[Task, Reply]:
        return self.task, self.slot.answer(self.task)

    def close(self) -> None:
        self.slot.close()


class Processes:
    """A process that dies takes no task with it but its own.

    That is why each has its own pipe. A ProcessPoolExecutor breaks when any process dies, and Pebble's pool
    when an idle one does.
    """

    def __init__(self, job: Job, capacity: int) -> None:
        self.job, self.capacity = job, capacity
        self.idle: list[_Process] = []
        self.busy: dict[_Process, Task] = {}

    def submit(self, task: Task) -> None:
        # An idle process may have died too, and a retry is the last chance.
        if task.is_retry and self.idle:
            self.idle.pop().end()
        process = self.idle.pop() if self.idle and not task.is_retry else _Process(self.job)
        self.busy[process] = task
        with suppress(OSError):  # `collect` will find that it has died.
            process.pipe.send(task)

    def collect(self) -> tuple[Task, Reply]:
        ready = wait([process.pipe for process in self.busy])
        process = next(process for process in self.busy if process.pipe in ready)
        try:
            answer = process.pipe.recv()
            self.idle.append(process)
        except EOFError, OSError:
            answer = f"The process that graded it ended with status {process.end()}."
        return self.busy.pop(process), answer

    def close(self) -> None:
        for process in self.busy:
            process.child.terminate()
        for process in (*self.idle, *self.busy):
            process.end()


class _Process:
    def __init__(self, job: Job) -> None:
        context = get_context("spawn")  # A fork would inherit the lock on the results.
        self.pipe, theirs = context.Pipe()
        self.child = context.Process(target=_serve, args=(job, theirs), daemon=True)
        with theirs, _deaf_to_interrupts():
            self.child.start()

    def end(self) -> int | None:
        self.pipe.close()
        self.child.join(EXIT_SECONDS)
        self.child.kill()
        self.child.join()
        return self.child.exitcode


@contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """A child inherits the mask, so Ctrl-C draws no traceback from it as it starts. Ours is delayed."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Its start would lift the mask.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(job: Job, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, lambda *_: None)  # The main process decides.
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})  # Student code would inherit the mask.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # So that the scratch folder is removed.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with closing(Slot(job)) as slot, suppress(EOFError, OSError):
        try:
            while True:
                pipe.send(slot.answer(pipe.recv()))
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _end_with_parent() -> None:
    parent = parent_process()
    assert parent
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(EXIT_SECONDS)
    os._exit(1)
