"""The judge's end of the channel to one worker."""

import os
import shutil
import signal
import tempfile
from contextlib import suppress
from typing import Any, NoReturn

import psutil

from ...worker import wire
from ..limits import Limits, Stopped, WorkerError
from ..settings import CannotConfine
from .handles import Handles
from .launch import Spawner
from .scratch import Scratch
from .stuck import HEADING
from .watch import Watch

MAX_REPLY = 8 << 20
KEPT_OUTPUT = 2000
MAX_EVENTS = 100
MAX_EVENT_LENGTH = 1000
START_SECONDS = 60
FULL_DISK = 1 << 20  # With fewer bytes free, a worker's write may have failed.

# A fault in the worker's own code raises these. Any other signal came from outside.
CRASH_SIGNALS = "SIGSEGV", "SIGABRT", "SIGFPE", "SIGILL", "SIGTRAP", "SIGALRM", "SIGVTALRM", "SIGPROF"
WINDOWS_CRASH_STATUS = 0xC0000000  # And above.


class Connection:
    """Any method may raise Stopped, after which the connection is closed."""

    def __init__(self, launcher: Spawner, limits: Limits, scratch: Scratch | None = None) -> None:
        self.limits, self.scratch, self.program = limits, scratch, launcher.program
        self.output = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self.child = launcher.start(self.output)
        self.is_open, self.is_ready = True, False
        self.last_output, self.last_body = "", b""
        self.handles: Handles | None = None  # Only a student's Python has them.
        self.events: set[str] = set()  # See `Circumstances`.
        self.watch = Watch(self.child.pid, limits, self._excess, self._stack)
        self.watch.start()

    def wait_until_ready(self) -> None:
        if not self.is_ready:
            self.watch.allow(START_SECONDS, START_SECONDS)
            try:
                greeting = self.receive()
            except Stopped as stop:
                raise WorkerError(f"The worker {stop} as it started. {self.printed()}") from stop
            if "refused" in greeting:
                self.close()
                raise CannotConfine(greeting["refused"])
            self.is_ready = True

    def send(self, message: dict[str, Any]) -> None:
        body = self._dumps(message)
        self.watch.waiting = True
        try:
            wire.send(self.child.requests, body)
        except OSError:
            self._lost()

    def receive(self) -> dict[str, Any]:
        self.watch.waiting = True
        try:
            while "event" in (message := self._next_message()):
                if isinstance(message["event"], str) and len(self.events) < MAX_EVENTS:
                    self.events.add(message["event"][:MAX_EVENT_LENGTH])
        except EOFError, OSError:
            self._lost()
        except wire.WireError as error:
            self.stop(Stopped(f"gave a result that cannot be read: {error}"))
        if self.watch.verdict:  # It answered as it was being stopped. The next call is not to blame.
            self._lost()
        self.watch.waiting = False
        if "value" not in message and "stand_in" not in message:  # Something may have failed.
            self._check_storage()
        self.watch.messages += 1
        return message

    def _next_message(self) -> dict[str, Any]:
        self.last_body = wire.next_body(self.child.replies, MAX_REPLY)
        return wire.loads(self.last_body, self.handles or wire.PLAIN)

    def printed(self) -> str:
        """The start of what the worker has printed since `forget_output`."""
        if not self.is_open:
            return self.last_output
        self.output.seek(0)
        start = self.output.read(KEPT_OUTPUT).decode(errors="replace")
        if HEADING in start:
            return start.partition(HEADING)[0]
        return start + ("\n[and more]" if self._output_size() > KEPT_OUTPUT else "")

    def forget_output(self) -> None:
        if self._output_size():
            self.output.seek(0)  # The worker shares this position.
            self.output.truncate()

    def _dumps(self, message: dict[str, Any]) -> bytes:
        if self.handles is None:
            return self.program.dumps(message)
        had_frame, body = self.handles.has_sent_frame, wire.dumps(message, self.handles)
        if self.handles.has_sent_frame and not had_frame:  # The worker must import pandas.
            self.watch.used_ceiling += self.limits.import_seconds
        return body

    def _stack(self, process: psutil.Process) -> str:
        return self.program.stack(process, self.output) if self.program.stack else ""

    def _output_size(self) -> int:
        return os.fstat(self.output.fileno()).st_size

    def _excess(self) -> str | None:
        """Output past its limit is dropped. Only files count against the worker."""
        if self._output_size() >= self.limits.output_mb << 20:
            self.output.seek(2 * KEPT_OUTPUT)
            self.output.truncate(2 * KEPT_OUTPUT)
        return self.scratch.excess() if self.scratch else None

    def _check_storage(self) -> None:
        """Raise WorkerError if the disk is full or the scratch directory was deleted from outside."""
        directory = self.scratch.path if self.scratch else tempfile.gettempdir()
        try:
            problem = "is on a full disk" if shutil.disk_usage(directory).free < FULL_DISK else None
        except OSError as error:
            problem = f"cannot be used: {error.strerror}"
        if problem:
            self.close()
            raise WorkerError(f"The worker's directory {directory} {problem}.")

    def _lost(self) -> NoReturn:
        """Raise Stopped if there is evidence that the student's code ended the worker, else WorkerError."""
        self._check_storage()
        status, name = self.close(), self.program.name
        if isinstance(verdict := self.watch.verdict, Stopped):
            self.events.add(verdict.event)
            raise verdict
        if verdict:
            raise WorkerError(str(verdict))
        if "exit" in self.events:
            raise Stopped(f"ended {name}" + (f" with status {status}" if status >= 0 else ""))
        crash_statuses = {-getattr(signal, each) for each in CRASH_SIGNALS if hasattr(signal, each)}
        ending = f"{signal.strsignal(-status)}" if status < 0 else f"status {status}"
        if status in crash_statuses or status >= WINDOWS_CRASH_STATUS or "crash" in self.events:
            self.events.add("crash")
            raise Stopped(f"crashed {name} ({ending})")
        raise WorkerError(f"The worker ended unexpectedly ({ending}).\n{self.printed()}".strip())

    def stop(self, reason: Stopped) -> NoReturn:
        self.close()
        raise reason

    def close(self) -> int:
        if not self.is_open:
            return 0
        self.watch.finished.set()
        self.watch.join()
        try:
            return self.child.end()
        finally:
            self.last_output, self.is_open = self.printed(), False
            for stream in (self.child.requests, self.child.replies, self.output):
                with suppress(OSError):
                    stream.close()
