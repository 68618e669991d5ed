"""Requests to one student's worker, which may call stand-ins before it replies."""

import hashlib
import time
from collections.abc import Callable
from typing import Any

from ..checks import Wrong
from ..limits import Stopped, TimedOut
from ..results import Fault
from .connection import Connection
from .replies import list_of, raised_fault, text

STAND_IN_REFUND = 2e-4  # Seconds: more than it costs a worker to ask for a stand-in and read the answer.


class Client:
    def __init__(self, connection: Connection, answer: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
        """`answer` replies to a call of a stand-in, or to a request to run a script."""
        self.connection, self.watch, self.answer = connection, connection.watch, answer
        self.serial = 0  # Of the last request.
        self.steps = 0  # Those that the worker counted in the last request, if it was an edited call.
        self.has_inert = False  # Whether the worker says that it has left a plotting library out.

    def request(self, request: dict[str, Any], seconds: float, sleep_seconds: float) -> dict[str, Any]:
        self.connection.forget_output()
        self.watch.allow(seconds, sleep_seconds)
        self.send(request)
        reply = self.receive(time.thread_time() + 2 * seconds)
        if "unsendable" in reply:
            message, params = "The result cannot be read: {detail}.", {"detail": text(reply["unsendable"])}
            raise Wrong(Fault(message, code="unreadable-result", params=params))
        if isinstance(raised := reply.get("raised"), dict):
            raise Wrong(raised_fault(raised))
        return reply

    @property
    def reply_digest(self) -> bytes:
        """Of every byte of the last reply but its serial, which is at the end."""
        return hashlib.sha256(self.connection.last_body.removesuffix(b',"serial":%d}' % self.serial)).digest()

    def send(self, request: dict[str, Any]) -> None:
        self.serial, self.steps = self.serial + 1, 0
        self.connection.send(request | {"serial": self.serial})

    def receive(self, deadline: float) -> dict[str, Any]:
        """The next message that is no call of a stand-in. `deadline` is on the judge's own CPU clock."""
        while True:
            message = self.connection.receive()
            if "stand_in" in message or "script" in message:
                self.watch.used_ceiling += STAND_IN_REFUND
                self.connection.send(self.answer(message))
            elif list_of(int, [message.get("serial")]) == [self.serial]:
                self.has_inert |= "inert" in message
                self.steps = max([0, *list_of(int, [message.get("steps")])])
                return message
            elif "serial" not in message:  # Else it is left over, by code that wrote a reply of its own.
                self.connection.stop(Stopped("gave a result that cannot be read: it is garbled"))
            if time.thread_time() > deadline:
                self.connection.stop(TimedOut("called other functions without end"))
