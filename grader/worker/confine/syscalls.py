"""The system calls that a worker keeps: enough to compute, and to use files. None reaches another process."""

import errno
import fcntl
import os
import socket
import termios
from typing import Any

from .trash import RENAME_NOREPLACE

ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 ftruncate fsync fdatasync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents getdents64
    getcwd chdir fchdir poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    brk mmap munmap mremap mprotect madvise futex rseq set_robust_list set_tid_address
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm pause getitimer setitimer
    time times gettimeofday clock_gettime clock_getres clock_nanosleep nanosleep sched_yield
    getpid gettid getuid geteuid getgid getegid getrandom getrusage getrlimit uname sysinfo exit exit_group
    getppid getpgrp getgroups sendto recvfrom getsockname shutdown
"""
TO_EXECUTE = "execve arch_prctl rt_sigtimedwait"  # A new program stays under this filter.
CLONE_THREAD = 0x10000
# Others would take locks on files, or have signals sent to another process.
FCNTLS = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL)
IOCTLS = (termios.TCGETS, termios.TIOCGWINSZ, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO)


def build_filter(may_execute: bool) -> Any:
    """Raises RuntimeError where libseccomp is missing."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, position: int, value: int, mask: int = 0xFFFFFFFF) -> None:
        rules.add_rule(seccomp.ALLOW, name, seccomp.Arg(position, seccomp.MASKED_EQ, mask, value))

    for name in (ALLOWED + TO_EXECUTE * may_execute).split():
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:  # An older libseccomp lacks newer names.
            rules.add_rule(seccomp.ALLOW, name)
    allow("clone", 0, CLONE_THREAD, mask=CLONE_THREAD)
    for name in ("prlimit64", "sched_getaffinity"):
        allow(name, 0, 0)  # Of itself only.
    # A connected pair, as asyncio needs. Unlike a datagram socket, it cannot send to another address.
    unix = seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX)
    rules.add_rule(
        seccomp.ALLOW, "socketpair", unix, seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, socket.SOCK_STREAM)
    )
    for command in FCNTLS:
        allow("fcntl", 1, command)
    for command in IOCTLS:
        allow("ioctl", 1, command)

    # Every byte written must stay where the judge can count and remove it: no file without a name,
    # and no directory that cannot be listed. Deleting is a no-op here: see trash.py.
    allow("renameat2", 4, RENAME_NOREPLACE)
    unnamed = os.O_TMPFILE & ~os.O_DIRECTORY
    for name, position in (("open", 1), ("openat", 2)):
        allow(name, position, 0, mask=unnamed | os.O_TRUNC)
        for access in (os.O_WRONLY, os.O_RDWR):  # Before version 3, Landlock lets a reader truncate.
            allow(name, position, access, mask=unnamed | os.O_ACCMODE)
    for name, position in (("mkdir", 1), ("mkdirat", 2)):
        allow(name, position, 0o700, mask=0o700)
    for name in ("unlink", "unlinkat", "rmdir"):
        rules.add_rule(seccomp.ERRNO(0), name)

    # Its flags are out of a filter's sight. Told that it does not exist, the C library uses `clone`.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    return rules
