"""When root grades: an unprivileged user id for the worker, which owns only the scratch directory."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

SPARE_IDS = range(61184, 65520)  # Reserved for transient users, and inside the range that containers map.
SHARED_DIRECTORIES = ("/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock")


class WorkerUser:
    def __init__(self, own_directories: Sequence[Path]) -> None:
        """Raise OSError if root cannot switch to another id, as in a user namespace."""
        self.id = SPARE_IDS[os.getpid() % len(SPARE_IDS)]  # Concurrent graders get different ids.
        for path in own_directories:
            os.chown(path, self.id, self.id)
        os.setgroups([])
        # These may lie below a directory that only root can enter. An open descriptor bypasses it.
        self.descriptors: dict[str, int] = {}
        for directory in map(str, (*sys.path, *own_directories)):
            if os.path.isdir(directory) and not self._can_read(directory):
                descriptor = os.open(directory, os.O_PATH)
                self.descriptors |= {directory: descriptor, os.path.realpath(directory): descriptor}
        sys.path[:] = map(self.reroute_path, sys.path)
        for module in list(sys.modules.values()):
            if isinstance(directories := vars(module).get("__path__"), list):
                directories[:] = map(self.reroute_path, directories)

    def _can_read(self, directory: str) -> bool:
        """Ask the kernel, which checks every symbolic link and parent on the way to `directory`."""
        group_id = os.getegid()
        try:
            os.setegid(self.id)
            os.seteuid(self.id)
            return os.access(directory, os.R_OK | os.X_OK, effective_ids=True)
        finally:
            os.seteuid(0)
            os.setegid(group_id)

    def reroute_path(self, path: str) -> str:
        """Return a path by which the worker's user can reach `path`."""
        for directory in sorted(self.descriptors, key=len, reverse=True):
            if f"{path}/".startswith(f"{directory}/"):
                return f"/proc/self/fd/{self.descriptors[directory]}{path.removeprefix(directory)}"
        return path

    def drop_privileges(self) -> None:
        os.setresgid(self.id, self.id, self.id)
        os.setresuid(self.id, self.id, self.id)
        if self.descriptors:  # These would lead back to the unreachable paths.
            os.environ.update({name: self.reroute_path(os.environ[name]) for name in ("HOME", "TMPDIR")})
            os.getcwd = self._reroute_result(os.getcwd)
            os.path.realpath = self._reroute_result(os.path.realpath)

    def _reroute_result(self, function: Callable[..., Any]) -> Any:
        def call(*args: Any, **kwargs: Any) -> Any:
            path = function(*args, **kwargs)
            return self.reroute_path(path) if isinstance(path, str) else path

        return call

    def find_exposure(self, private_paths: Iterable[Path]) -> str | None:
        """Describe what file permissions alone fail to protect. Call it after `drop_privileges`."""
        for path in private_paths:
            links = (f"/proc/self/fd/{descriptor}" for descriptor in self.descriptors.values())
            routes = [str(path), *(f"{link}/{os.path.relpath(path, os.readlink(link))}" for link in links)]
            if any(os.access(route, os.R_OK) or os.access(f"{route}/.", os.X_OK) for route in routes):
                return f"any user can read {path}"
        writable = (directory for directory in SHARED_DIRECTORIES if os.access(directory, os.W_OK))
        return next((f"any user can write in {directory}" for directory in writable), None)
