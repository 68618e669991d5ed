"""Forks workers from a warm process that has never held a submission, a seed or an answer."""

import ctypes
import gc
import os
import signal
import socket
import traceback
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from . import serve, wire
from .confine import Refused

if TYPE_CHECKING:
    from .confine.sandbox import Sandbox

PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl
_exit = os._exit  # A worker replaces it.


def main(settings: dict[str, Any]) -> None:
    """For each set of descriptors received: fork, report the id, and report the exit status when asked."""
    control = socket.socket(fileno=0)
    sandbox = _prepare(settings["sandbox"]) if "sandbox" in settings else None
    if "command" not in settings:
        serve.warm_up()
    gc.freeze()  # Keeps a child's collector off the pages that it shares with us.
    with suppress(ConnectionError):  # The judge was killed, and nobody is left to tell.
        _fork_on_request(control, sandbox, settings)


def _fork_on_request(
    control: socket.socket, sandbox: Sandbox | Refused | None, settings: dict[str, Any]
) -> None:
    while descriptors := socket.recv_fds(control, 1, 3)[1]:
        pid = os.fork()
        if pid == 0:
            control.detach()
            _become_worker(descriptors, sandbox, settings)
        for descriptor in descriptors:
            os.close(descriptor)
        try:
            control.sendall(pid.to_bytes(4, "little"))
            control.recv(1)  # Until it is reaped, its id cannot pass to another process.
        finally:
            os.kill(pid, signal.SIGKILL)
            with suppress(OSError):  # Unconfined code may have forked.
                os.killpg(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        control.sendall(status.to_bytes(4, "little", signed=True))


def _prepare(options: dict[str, Any]) -> Sandbox | Refused:
    from .confine.sandbox import Sandbox  # A student's own check runs without its libraries.

    try:
        return Sandbox(**options)
    except Refused as refusal:
        return refusal  # A worker passes it on, as only workers have a channel to the judge.


def _become_worker(
    descriptors: list[int], sandbox: Sandbox | Refused | None, settings: dict[str, Any]
) -> None:
    try:
        os.setpgid(0, 0)
        for standard, descriptor in enumerate(descriptors):
            os.dup2(descriptor, standard)
            os.close(descriptor)
        if isinstance(sandbox, Refused):
            raise sandbox
        if sandbox:
            sandbox.enter()
        _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)  # After the change of user, which would clear it.
        if sandbox:
            sandbox.seal()
        if command := settings.get("command"):
            os.execv(command[0], command)
        serve.main(settings)
    except Refused as refusal:
        wire.send(os.fdopen(1, "wb"), wire.dumps({"refused": str(refusal)}))
    except Exception:
        traceback.print_exc()
    finally:
        _exit(1)
