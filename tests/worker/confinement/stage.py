"""Runs a command as an ordinary user, or on a kernel without Landlock. Root runs it, in a mount namespace.

usage: stage.py FOLDER {root,user} {landlock,bare} COMMAND...
"""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pyseccomp

folder, who, kernel, *command = sys.argv[1:]
USER = 54321


def mount(*args):
    subprocess.run(["mount", *map(str, args)], check=True)


def cover(path, keep, mode):
    """Lays an empty folder over `path`, through which only `keep` still shows."""
    doors = {each: os.open(each, os.O_PATH) for each in keep}
    mount("-t", "tmpfs", "-o", f"mode={mode}", "none", path)
    for each, door in doors.items():
        each.mkdir(parents=True, exist_ok=True)
        mount("--no-canonicalize", "--bind", f"/proc/{os.getpid()}/fd/{door}", each)


# The interpreter may be reached through symbolic links, as with pyenv.
prefixes = {
    Path(path) for path in (folder, sys.base_prefix, sys.prefix, Path(sys._base_executable).parents[1])
}
needed = prefixes | {path.resolve() for path in prefixes}
if who == "user":
    for closed in sorted({up for path in needed for up in path.parents if not up.stat().st_mode & 1}):
        if closed.exists() and not closed.stat().st_mode & 1:
            cover(closed, [path for path in needed if closed in path.parents], "755")
    subprocess.run(["chown", "-R", str(USER), folder], check=True)
elif kernel == "bare":  # As the Dockerfile leaves things.
    for shared in map(Path, ("/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock")):
        if shared.exists():
            cover(shared, [path for path in needed if shared in path.parents], "755")
if kernel == "bare":
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
    rules.load()
if who == "user":
    os.setgroups([])
    os.setgid(USER)
    os.setuid(USER)
os.chdir(Path.cwd())
os.execv(command[0], command)
