"""Runs the course's own code on what a student supplied, under limits, apart from all student code."""

from collections.abc import Collection
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from ...worker import wire
from ..limits import Limits, Stopped, TooCostly, WorkerError
from .connection import Connection
from .launch import launcher


class TrustedWorker:
    """SymPy can take forever over a short formula, so it gets a worker that can be killed."""

    def __init__(self, scratch: Path, preload: Collection[str], limits: Limits) -> None:
        self.start, self.limits = partial(launcher, scratch, preload), limits
        self.launcher = self.start() if preload else None  # Its imports then overlap the first checks.
        self.connection: Connection | None = None
        self._reply = lru_cache(4096)(self._ask)  # Much of a class gives the same answers.

    def compute(self, function: str, args: tuple[Any, ...]) -> Any:
        """The function must be pure."""
        return wire.loads(self._reply(function, wire.dumps({"args": args})))["value"]

    def _ask(self, function: str, arguments: bytes) -> bytes:
        if self.connection is None or not self.connection.is_open:
            self.launcher = self.launcher or self.start()
            self.connection = Connection(self.launcher, self.limits)
        self.connection.wait_until_ready()
        self.connection.watch.allow(self.limits.call_seconds, self.limits.sleep_seconds)
        try:
            self.connection.send({"do": "compute", "function": function, "serial": 0} | wire.loads(arguments))
            self.connection.receive()
            return self.connection.last_body
        except Stopped as stop:
            if self.connection.watch.verdict:
                raise TooCostly(str(stop)) from stop
            raise WorkerError(f"{function} {stop}: {self.connection.printed()}") from stop

    def close(self) -> None:
        for part in (self.connection, self.launcher):
            if part:
                part.close()
