"""Starts each worker in a Deno process of its own, and says when that sandbox is the one to use."""

import json
import os
import pkgutil
import sys
from collections.abc import Collection
from pathlib import Path
from typing import IO

import psutil

from ..engine.limits import Limits
from ..engine.process.launch import Child, Interpreter, Spawner, package_folders
from ..engine.process.stuck import HEADING
from ..engine.process.workers import CONTAINER_VARIABLE
from ..engine.results import Fault
from ..engine.settings import CannotConfine, Circumstances
from . import runtime
from .doubts import doubt
from .snapshot import Snapshot

SLOWNESS = 4  # Of Python and NumPy there. See docs/measurements.md.
MARGIN = 1.5  # For code that is slowed more than most.
OWN_MB = 400  # Deno's, and Python's before it loads a submission.
STACK_EVERY = 0.75  # Of a call's time, after which the worker says where it is.


class Wasm:
    slowness: float = SLOWNESS

    def limits(self, native: Limits) -> Limits:
        return Limits(native.call_seconds * SLOWNESS * MARGIN, native.memory_mb + OWN_MB, native.output_mb)

    def launcher(self, scratch: Path, harnesses: Collection[str], limits: Limits) -> Spawner:
        snapshot = Snapshot(harnesses)
        snapshot.ensure_intact()
        installed = [each.name for each in pkgutil.iter_modules(package_folders())]
        settings = {"stack_seconds": STACK_EVERY * limits.call_seconds, "installed": installed}
        (file := scratch.resolve().with_name("settings.json")).write_text(json.dumps(settings))
        command = [
            *runtime.command("serve.js", [snapshot.directory, file]),
            str(snapshot.directory),
            str(file),
        ]
        program = Interpreter(
            command=command,
            environment=runtime.environment(file.parent),
            stack=_last_stack,
            sees_scratch=False,
        )
        return _SnapshotSpawner(scratch, program, snapshot)

    def doubt(self, fault: Fault, circumstances: Circumstances) -> str | None:
        return doubt(fault, circumstances)


class _SnapshotSpawner(Spawner):
    """Checks the snapshot before each worker, as it may be damaged or evicted during a batch."""

    def __init__(self, scratch: Path, program: Interpreter, snapshot: Snapshot) -> None:
        super().__init__(scratch, (), program)
        self.snapshot = snapshot

    def start(self, output: IO[bytes]) -> Child:
        self.snapshot.ensure_intact()
        return super().start(output)


def chosen(sandbox: str) -> Wasm | None:
    """None stands for the native one. `sandbox` is "auto", "native" or "wasm"."""
    if sandbox == "wasm" and not runtime.is_installed():
        raise CannotConfine("the WebAssembly sandbox is not installed")
    is_wanted = sandbox == "wasm" or (sandbox == "auto" and runtime.is_installed() and not _native_holds())
    return Wasm() if is_wanted else None


def _native_holds() -> bool:
    if sys.platform != "linux":
        return False
    from landlock import LandlockError, landlock_abi_version

    from ..worker.confine import files  # noqa: F401  It mends the wording of that error.

    try:
        import pyseccomp  # noqa: F401

        return os.environ.get(CONTAINER_VARIABLE) == "1" or bool(landlock_abi_version())
    except RuntimeError, LandlockError:
        return False


def _last_stack(process: psutil.Process, output: IO[bytes]) -> str:
    """The worker writes one unasked, as the signal that asks for it would open Deno's debugger."""
    output.seek(max(os.fstat(output.fileno()).st_size - 20_000, 0))
    _, heading, stack = output.read().decode(errors="replace").rpartition(HEADING)
    return stack if heading else ""
