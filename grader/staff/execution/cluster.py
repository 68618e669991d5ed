"""Runs a pool's tasks on a Dask cluster. Everything travels as values, so no disk is shared."""

import logging
import socket
import threading
import time
from asyncio import CancelledError
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any
from uuid import uuid4

from ...errors import UserError
from .scheduler import Job, Reply, Slot, Task

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 120
CENSUS_SECONDS = 2
TASKS_PER_THREAD = 2  # One to work on, and one that has already arrived.


class Cluster:
    """`version` names what is installed where it is called. Every worker must agree with this machine."""

    def __init__(self, job: Job, address: str, version: Callable[[str], str]) -> None:
        try:
            import distributed
        except ImportError as error:
            raise UserError("--scheduler needs Dask: install treegrade with its [cluster] extra.") from error
        # It would log tracebacks of what we report in one line.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self.dask: Any = distributed
        self.job, self.address, self.version = job, address, version
        self.due = version(job.assignment)
        self.client: Any = None
        self.capacity = 1
        self.counted = self.staffed = 0.0  # When the workers were last counted, and when there last were any.
        self.held: dict[Any, Task] = {}
        self.finished: SimpleQueue[Any] = SimpleQueue()

    def submit(self, task: Task) -> None:
        with self._reaching():
            if self.client is None:
                self._connect()
            future = self.client.submit(
                _answer, _Parcel(self.job, task, self.version, self.due), key=f"grade-{uuid4().hex}"
            )
        self.held[future] = task
        future.add_done_callback(self.finished.put)

    def _connect(self) -> None:
        self.client = self.dask.Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)
        self.staffed = time.monotonic()
        versions = self.client.run(self.version, self.job.assignment, on_error="return")
        for worker, found in versions.items():
            if found != self.due and not isinstance(found, OSError):  # That one has just left.
                raise _mismatch(worker, found, self.due)
        self._count_workers()

    def collect(self) -> tuple[Task, Reply]:
        future = None
        while future is None:
            with suppress(Empty):
                future = self.finished.get(timeout=CENSUS_SECONDS)
            if time.monotonic() - self.counted >= CENSUS_SECONDS or (future and future.status != "finished"):
                self._count_workers()
        task = self.held.pop(future)
        try:
            return task, future.result()
        except (Exception, CancelledError) as error:
            return task, f"The cluster lost it: {error!r}"
        finally:
            future.release()

    def _count_workers(self) -> None:
        """Workers come and go, and Dask would wait forever for one."""
        with self._reaching():
            if self.client.status != "running":
                raise OSError("the connection was lost")
            threads = sum(self.client.nthreads().values())
        self.capacity, self.counted = max(1, TASKS_PER_THREAD * threads), time.monotonic()
        if threads:
            self.staffed = self.counted
        elif self.counted - self.staffed > NO_WORKER_SECONDS:
            raise UserError(
                f"The scheduler at {self.address} has no workers. Start some, and run this again."
            )

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except UserError:
            raise
        except Exception as error:  # Dask raises many kinds, and plain Exception too.
            reason = str(error).partition("\n")[0] or type(error).__name__
            raise UserError(f"The scheduler at {self.address} cannot be reached: {reason}") from error

    def close(self) -> None:
        if self.client is not None:
            with suppress(Exception):  # The scheduler may be gone, which has been reported.
                if self.client.status == "running":
                    self.client.cancel(list(self.held))
                    self.client.run(_close_slots, on_error="ignore")
            self.client.close()


def _mismatch(worker: str, found: object, due: str) -> UserError:
    has = f"has checks {found}" if isinstance(found, str) else "cannot load this treegrade"
    return UserError(f"The worker {worker} {has}, and this machine has {due}. Install the same on both.")


class _Parcel:
    """Not a dataclass or a tuple, which Dask would take apart in search of other tasks."""

    def __init__(self, job: Job, task: Task, version: Callable[[str], str], due: str) -> None:
        self.job, self.task, self.version, self.due = job, task, version, due


# The rest runs on the workers. A thread takes a slot and puts it back, so there is at most one for each.
_slots: list[Slot] = []
_lock = threading.Lock()


def _answer(parcel: _Parcel) -> Reply:
    slot = _take_slot()
    if slot is None or slot.job != parcel.job:
        if slot:
            slot.close()
        slot = Slot(parcel.job)
    if (found := parcel.version(parcel.job.assignment)) != parcel.due:  # It may have joined late.
        slot.close()
        return _mismatch(socket.gethostname(), found, parcel.due)
    try:
        return slot.answer(parcel.task)
    finally:
        _slots.append(slot)


def _take_slot() -> Slot | None:
    with _lock:
        return _slots.pop() if _slots else None


def _close_slots() -> None:
    while slot := _take_slot():
        slot.close()
