"""The processes and the scratch folder that one grader keeps warm between submissions."""

import os
import sys
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import psutil

from ..limits import WorkerError
from ..settings import CannotConfine, Settings
from .connection import Connection
from .launch import PYTHON, Forker, Interpreter, Spawner, launcher
from .recordings import Recordings
from .scratch import Scratch
from .trusted import TrustedWorker

CONTAINER_VARIABLE = "TREEGRADE_CONTAINER"  # Set by our Dockerfile and by the Gradescope autograder.


class WorkerFactory:
    def __init__(
        self,
        settings: Settings,
        harnesses: Collection[str],
        preload: Collection[str],
        program: Interpreter = PYTHON,
    ) -> None:
        self.settings, self.scratch = settings, Scratch()
        self.native_settings, self.harnesses = settings, harnesses
        self.script_factories: dict[tuple[str, ...], WorkerFactory] = {}
        try:
            self.launcher = self._launcher(harnesses, program)
        except BaseException:
            self.scratch.remove()
            raise
        self.trusted = TrustedWorker(self.scratch.path.parent, preload, settings.limits)
        self.spare: Connection | None = None
        self.recordings = Recordings()

    def _launcher(self, harnesses: Collection[str], program: Interpreter) -> Spawner:
        settings, scratch = self.settings, self.scratch.path
        if settings.sandbox:
            self.settings = replace(settings, limits=settings.sandbox.limits(settings.limits))
            return cast(Spawner, settings.sandbox.launcher(scratch, harnesses, self.settings.limits))
        confinement = {} if settings.trusted else {"sandbox": _sandbox(settings, program)}
        return launcher(scratch, harnesses, program, libraries=settings.libraries, **confinement)

    def warm_up(self) -> None:
        """Start the first worker ahead of its use."""
        self.spare = self.connect()

    def connect(self, files: Mapping[str, bytes] | None = None) -> Connection:
        """A new worker, in a folder that holds only these files."""
        connection, self.spare = self.spare, None
        if connection is None:
            try:
                self.scratch.empty()
                self.scratch.fill(files or {})
                connection = Connection(self.launcher, self.settings.limits, self.scratch)
            except (OSError, psutil.Error) as error:
                raise WorkerError(f"A worker cannot be started: {error}") from error
            connection.wait_until_ready()
        return connection

    def get_script_factory(self, libraries: Collection[str]) -> WorkerFactory:
        """Return a factory of workers for scripts, which where it can imports `libraries` only once."""
        preload = tuple(libraries) if isinstance(self.launcher, Forker) else ()
        if preload not in self.script_factories:
            self.script_factories[preload] = WorkerFactory(
                self.native_settings, (*self.harnesses, *preload), ()
            )
        return self.script_factories[preload]

    def close(self) -> None:
        for factory in self.script_factories.values():
            factory.close()
        if self.spare:
            self.spare.close()
        self.trusted.close()
        self.launcher.close()
        self.scratch.remove()


def _sandbox(settings: Settings, program: Interpreter) -> dict[str, Any]:
    if sys.platform != "linux":
        raise CannotConfine("only Linux has the means")
    return {
        "private": [str(path.resolve()) for path in (Path(__file__).parents[2], *settings.private)],
        "in_container": os.environ.get(CONTAINER_VARIABLE) == "1",
        "memory_mb": settings.limits.memory_mb,
        "file_mb": 2 * settings.limits.output_mb,
        "program": [*program.command[:1], *program.folders],
    }
