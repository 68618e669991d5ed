"""Runs a command in a root folder that resembles Gradescope's. Root runs it, in a mount namespace.

usage: container.py LAYOUT PLACE PYTHON_PREFIX {landlock,bare} COMMAND...

LAYOUT shows at PLACE. The shared folders are new, and open to all as in a fresh image.
"""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pyseccomp

from treegrade.worker.confine.user import SHARED_DIRECTORIES

layout, place, python, kernel, *command = sys.argv[1:]
root = Path(layout).with_name("root")


def mount(path, *args):
    target = root / str(path).lstrip("/")
    target.mkdir(parents=True, exist_ok=True)
    subprocess.run(["mount", *args, target], check=True)


assert os.readlink("/proc/self/ns/mnt") != os.readlink(f"/proc/{os.getppid()}/ns/mnt"), "use unshare --mount"
mount("/", "-t", "tmpfs", "-o", "mode=755", "none")
for top in Path("/").iterdir():
    if top.is_symlink():
        (root / top.name).symlink_to(top.readlink())
    elif top.is_dir() and top.name not in ("tmp", "autograder"):
        mount(top, "--rbind", top)
for shared in filter(os.path.isdir, SHARED_DIRECTORIES):
    mount(shared, "-t", "tmpfs", "-o", "mode=1777", "none")
mount(python, "--bind", python)  # It may lie in a shared folder.
mount(place, "--bind", layout)
if kernel == "bare":
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
    rules.load()
os.chroot(root)
os.chdir(place)
os.execvp(command[0], command)
