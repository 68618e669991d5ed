"""Implements deleting and replacing files in the sandbox, by renaming them into a trash directory.

The kernel would keep a deleted file that is still open or mapped, where the grader cannot count its size. So
the sandbox allows only a rename that replaces nothing, and the trash counts against the scratch limit.
"""

import ctypes
import errno
import os
import stat
from contextlib import suppress
from itertools import count
from typing import Any

from . import HIDDEN_PREFIX

AT_FDCWD, RENAME_NOREPLACE = -100, 1
_libc = ctypes.CDLL(None, use_errno=True)


class Trash:
    def __init__(self, directory: str) -> None:
        self.directory, self.counter = directory, count()

    def install(self) -> None:
        vars(os).update(unlink=self.remove_file, remove=self.remove_file, rmdir=self.remove_directory)
        vars(os).update(rename=self.replace_path, replace=self.replace_path)

    def remove_file(self, path: Any, *, dir_fd: int | None = None) -> None:
        if stat.S_ISDIR(os.lstat(path, dir_fd=dir_fd).st_mode):
            raise _create_error(errno.EISDIR, path)
        self._discard(path, dir_fd)

    def remove_directory(self, path: Any, *, dir_fd: int | None = None) -> None:
        descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY, dir_fd=dir_fd)
        try:
            if not all(name.startswith(HIDDEN_PREFIX) for name in os.listdir(descriptor)):
                raise _create_error(errno.ENOTEMPTY, path)
        finally:
            os.close(descriptor)
        self._discard(path, dir_fd)

    def replace_path(
        self, src: Any, dst: Any, *, src_dir_fd: int | None = None, dst_dir_fd: int | None = None
    ) -> None:
        source = os.lstat(src, dir_fd=src_dir_fd)
        with suppress(FileNotFoundError):
            if os.path.samestat(source, os.lstat(dst, dir_fd=dst_dir_fd)):
                return
            remove = self.remove_directory if stat.S_ISDIR(source.st_mode) else self.remove_file
            remove(dst, dir_fd=dst_dir_fd)
        _rename_path(src, src_dir_fd, dst, dst_dir_fd)

    def _discard(self, path: Any, dir_fd: int | None) -> None:
        name = f"{HIDDEN_PREFIX}{next(self.counter)}"
        try:
            _rename_path(path, dir_fd, os.path.join(self.directory, name), None)
        except PermissionError:
            # Before Linux 5.19, Landlock allows a rename only within one directory.
            with suppress(PermissionError):  # Temporary files expect their deletion to succeed.
                _rename_path(path, dir_fd, os.path.join(os.path.dirname(os.fsdecode(path)), name), dir_fd)


def _rename_path(source: Any, source_fd: int | None, target: Any, target_fd: int | None) -> None:
    source_fd, target_fd = (AT_FDCWD if fd is None else fd for fd in (source_fd, target_fd))
    if _libc.renameat2(source_fd, os.fsencode(source), target_fd, os.fsencode(target), RENAME_NOREPLACE):
        code = ctypes.get_errno()
        # Landlock refuses with EXDEV, and a file system that lacks the flag with EINVAL.
        raise _create_error(errno.EPERM if code in (errno.EXDEV, errno.EINVAL) else code, source)


def _create_error(code: int, path: Any) -> OSError:
    return OSError(code, os.strerror(code), os.fspath(path))
