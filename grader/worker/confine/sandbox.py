"""Puts the kernel's mechanisms together. They are prepared once, and each forked worker enters them."""

import ctypes
import os
import resource
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from . import TRASH_DIRECTORY, Refused
from .files import build_ruleset
from .syscalls import build_filter
from .trash import Trash
from .user import WorkerUser

MAX_OPEN_FILES = 64
MAX_NEW_THREADS = 512  # A backstop between two looks of the judge, which allows fewer.


class Sandbox:
    def __init__(
        self,
        private: list[str],
        in_container: bool,
        memory_mb: int,
        file_mb: int,
        program: Sequence[str] = (),
    ) -> None:
        """`program` is an interpreter that the worker will become, and then the folders that it reads."""
        self.private = [Path(path) for path in private]
        writable = Path.cwd(), Path.cwd().with_name(TRASH_DIRECTORY)
        try:
            self.filter = build_filter(may_execute=bool(program))
        except RuntimeError as error:
            raise Refused("the libseccomp library is not installed") from error
        try:
            self.ruleset = build_ruleset(writable, self.private, program)
        except OSError as error:
            raise Refused(f"the kernel refused a Landlock rule: {error}") from error
        self.user = None
        if os.geteuid() == 0:
            with suppress(OSError):  # Root of a namespace may have no other ids. Landlock then does it all.
                self.user = WorkerUser(writable)
        self.trash = Trash(self.user.reroute_path(str(writable[1])) if self.user else str(writable[1]))
        if not self.ruleset and not (self.user and in_container):
            raise Refused("the kernel lacks Landlock (Linux 5.13 or later, with it switched on)")
        # Listed here, because a worker cannot tell an unreachable directory from a missing one.
        self.import_directories = list(filter(os.path.isdir, sys.path))
        self.limits = {
            # The judge watches the memory in use. Far more may be reserved, as for a padded tree.
            resource.RLIMIT_AS: (4 * memory_mb + 1024) << 20,
            resource.RLIMIT_FSIZE: file_mb << 20,
            resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
            resource.RLIMIT_CORE: 0,
        }

    def enter(self) -> None:
        os.umask(0o077)
        with suppress(OSError):  # If memory runs out, the kernel then ends this process and not the judge.
            Path("/proc/self/oom_score_adj").write_text("1000")
        # This limit counts all of the user's threads, so it starts from the number on the machine.
        threads = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2]) + MAX_NEW_THREADS
        for kind, limit in (self.limits | {resource.RLIMIT_NPROC: threads}).items():
            with suppress(ValueError):  # It is lower already.
                resource.setrlimit(kind, (limit, limit))
        try:
            if self.user:
                self.user.drop_privileges()
            if self.ruleset:
                ctypes.set_errno(0)
                self.ruleset.apply()
                os.close(
                    self.ruleset._fd
                )  # Later workers use the same rules, so this one must not add to them.
            elif self.user and (exposure := self.user.find_exposure(self.private)):
                raise Refused(f"the kernel lacks Landlock, and {exposure}")
        except OSError as error:
            raise Refused(f"the kernel refused: {error}") from error
        if not all(os.access(directory, os.R_OK | os.X_OK) for directory in self.import_directories):
            raise Refused("only root can read Python's packages; install them with a umask of 022")

    def seal(self) -> None:
        """The last step, as it takes away the calls that the others need."""
        self.trash.install()
        try:
            self.filter.load()
        except OSError as error:
            raise Refused(f"the kernel refused a seccomp filter: {error}") from error
