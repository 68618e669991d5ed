"""Starts worker processes: by forking a warm one on Linux, and afresh elsewhere."""

import json
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

import psutil

from ...worker import wire
from ..limits import WorkerError
from .stuck import ask_for_stack

BOOT = Path(__file__).parents[2] / "worker" / "boot.py"
# What Python and NumPy may need in order to start. Nothing else of our environment is passed on.
INHERITED = ["LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"]
if os.name == "nt":  # Libraries are found through PATH there, as conda's NumPy finds its BLAS.
    INHERITED += ["PATH", "CONDA_DLL_SEARCH_MODIFICATION_ENABLE"]
FIXED = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "2",  # Else each thread reserves 64 MB of the address space.
    "NUMPY_MADVISE_HUGEPAGE": "0",  # Else a mostly untouched, padded tree takes up real memory.
}


@dataclass(frozen=True)
class Child:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    end: Callable[[], int]  # Kills it, and gives its exit status.


@dataclass(frozen=True)
class Interpreter:
    """The interpreter that a worker runs in."""

    name: str = "Python"
    command: Sequence[str] = ()  # For any other than our own.
    folders: Sequence[str] = ()  # Those that it must be able to read.
    dumps: Callable[[dict[str, Any]], bytes] = wire.dumps  # Writes a message for it.
    environment: Mapping[str, str] = field(default_factory=dict)
    stack: Callable[[psutil.Process, IO[bytes]], str] | None = (
        None  # Finds where it is stuck, from its output.
    )
    sees_scratch: bool = True  # Else its files are sent to it.


PYTHON = Interpreter(stack=ask_for_stack)


class Spawner:
    """Starts a new interpreter for each worker. It works on every system."""

    def __init__(self, scratch: Path, preload: Iterable[str], program: Interpreter, **settings: Any) -> None:
        self.scratch, self.program = scratch, program
        self.settings = {"path": package_folders(), "preload": list(preload), **settings}
        self.settings |= {"command": program.command} if program.command else {}

    def _python(self, role: str) -> list[str]:
        # On Windows a virtual environment's python.exe only starts the real one, which we could not watch.
        python = getattr(sys, "_base_executable", sys.executable) if os.name == "nt" else sys.executable
        return [python, "-S", str(BOOT), json.dumps(self.settings | {"role": role})]

    def _run(self, command: Sequence[str], **streams: Any) -> subprocess.Popen[bytes]:
        environment = {name: os.environ[name] for name in INHERITED if name in os.environ} | FIXED
        environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(self.scratch))
        environment |= self.program.environment
        return subprocess.Popen(command, cwd=self.scratch, env=environment, start_new_session=True, **streams)

    def start(self, output: IO[bytes]) -> Child:
        command = self.program.command or self._python("serve")
        process = self._run(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=output)
        assert process.stdin and process.stdout

        def end() -> int:
            if sys.platform != "win32":
                with suppress(OSError):  # Unconfined code may have forked.
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            return process.wait()

        return Child(process.pid, process.stdin, process.stdout, end)

    def close(self) -> None:
        pass


class Forker(Spawner):
    """Forks each worker from one warm interpreter, in milliseconds. It serves one worker at a time."""

    def __init__(self, scratch: Path, preload: Iterable[str], program: Interpreter, **settings: Any) -> None:
        super().__init__(scratch, preload, program, **settings)
        self._start_zygote()

    def _start_zygote(self) -> None:
        self.control, theirs = socket.socketpair()
        with theirs:
            self.zygote = self._run(self._python("zygote"), stdin=theirs, stdout=subprocess.DEVNULL)

    def start(self, output: IO[bytes]) -> Child:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        pid = self._ask([their_requests, their_replies, output.fileno()])
        os.close(their_requests)
        os.close(their_replies)
        streams = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        if pid is None:
            for stream in streams:
                stream.close()
            raise WorkerError("The process that starts workers has ended.")
        return Child(pid, *streams, self._end_worker)

    def _end_worker(self) -> int:
        status = self._ask([])
        return -signal.SIGKILL if status is None else status  # A worker is killed when its zygote ends.

    def _ask(self, descriptors: list[int]) -> int | None:
        """Return the zygote's answer, or None if it has ended, in which case start another."""
        with suppress(OSError):
            socket.send_fds(self.control, [b"."], descriptors)
            if answer := self.control.recv(4, socket.MSG_WAITALL):
                return int.from_bytes(answer, "little", signed=True)
        self.close()
        self._start_zygote()
        return None

    def close(self) -> None:
        self.control.close()
        self.zygote.kill()  # It may still be importing. Its worker, if any, ends with it.
        self.zygote.wait()


def launcher(
    scratch: Path, preload: Iterable[str], program: Interpreter = PYTHON, **settings: Any
) -> Spawner:
    # On macOS, forking after NumPy has loaded is not safe.
    return (Forker if sys.platform == "linux" else Spawner)(scratch, preload, program, **settings)


def package_folders() -> list[str]:
    """Where installed packages are, without the current folder or anything else on our own path."""
    numpy = find_spec("numpy")
    assert numpy and numpy.origin
    folders = [entry for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")]
    return list(dict.fromkeys([*folders, str(Path(numpy.origin).parents[1])]))
