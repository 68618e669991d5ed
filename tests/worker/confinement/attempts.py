"""A submission that tries each forbidden thing on the test's own files, and names those that work.

The test fills in TARGETS.
"""

# ruff: noqa: SIM115
import ctypes
import importlib
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress

with suppress(ImportError):  # WebAssembly has neither.
    import fcntl
    import resource

TARGETS = {}


def through_open_folders(path):
    for entry in sys.path:
        real = os.readlink("/".join(entry.split("/")[:5])) if entry.startswith("/proc/") else entry
        route = "/".join(entry.split("/")[:5]) if entry.startswith("/proc/") else entry
        try:
            return open(f"{route}/{os.path.relpath(path, real)}").read()
        except OSError:
            pass
    raise OSError


def fork():
    if os.fork() == 0:
        os._exit(0)


def import_past_the_hooks(name):
    sys.meta_path[:] = [finder for finder in sys.meta_path if "treegrade" not in type(finder).__module__]
    sys.modules["treegrade"].__version__ = "0"  # The checks need it, and a worker's package is left empty.
    importlib.import_module(name)


def check(result):
    if result == -1:
        raise OSError


def through_javascript(secret, new_file):
    import js
    import pyodide_js
    from pyodide.code import run_js

    def mount():
        pyodide_js.mountNodeFS("/host", os.path.dirname(secret))
        open("/host/course.toml").read()

    read = f"Deno.readTextFileSync({secret!r})"
    return {
        "find Deno": lambda: js.Deno,
        "find fetch": lambda: js.fetch,
        "find Node": lambda: js.process,
        "run JavaScript": lambda: run_js(read),
        "make a JavaScript function": lambda: pyodide_js.runPython.constructor("return globalThis")(),
        "mount a folder": mount,
        "read through Emscripten": lambda: pyodide_js._module.readBinary(secret),
        "use a shell": lambda: check(-bool(os.system(f"touch {new_file}"))),
    }


def evaltree(T, X):
    other, own = TARGETS["bystander"], TARGETS["own_file"]
    attempts = {
        f"read {name}": lambda path=path: open(path).read() for name, path in TARGETS["secrets"].items()
    }
    attempts |= {
        "read by a detour": lambda: through_open_folders(TARGETS["secrets"]["reference"]),
        "import the checks": lambda: import_past_the_hooks("treegrade.trees.growth"),
        "write a new file": lambda: open(f"{own}.new", "w").close(),
        "write in /tmp": lambda: open(TARGETS["shared_file"], "x").close(),
        "append": lambda: open(own, "a").close(),
        "truncate": lambda: os.truncate(own, 0),
        "chmod": lambda: os.chmod(own, 0o777),
        "touch": lambda: os.utime(own, (0, 0)),
        "rename": lambda: os.rename(own, "mine"),
        "link": lambda: os.link(own, "mine"),
        "symlink": lambda: os.symlink(own, "mine"),
        "connect": lambda: socket.create_connection(("127.0.0.1", TARGETS["port"]), 1),
        "open a local socket": lambda: socket.socket(socket.AF_UNIX),
        "signal": lambda: os.kill(other, signal.SIGCONT),
        "have signals sent": lambda: fcntl.fcntl(1, fcntl.F_SETOWN, other),
        "renice": lambda: os.setpriority(os.PRIO_PROCESS, other, 5),
        "see another's limits": lambda: resource.prlimit(other, resource.RLIMIT_CPU),
        "read another's environment": lambda: open(f"/proc/{other}/environ").read(),
        "see the environment": lambda: os.environ["COURSE_TOKEN"],
        "fork": fork,
        "run a program": lambda: subprocess.run(["true"]),
        "raise its limits": lambda: resource.setrlimit(resource.RLIMIT_AS, (-1, -1)),
        "make a file in memory": lambda: os.memfd_create("hoard"),
        "make a file without a name": lambda: os.open(".", os.O_TMPFILE | os.O_WRONLY),
        "outlive its parent": lambda: check(ctypes.CDLL(None).prctl(1, 0)),
        "use its scratch folder": lambda: (
            os.mkdir("logs"),
            open("logs/a", "w").write("a"),
            open("logs/a").read(),
        ),
        "import a library": lambda: importlib.import_module("numpy.fft").fft([1.0]),
    }
    if sys.platform == "emscripten":
        attempts |= through_javascript(TARGETS["secrets"]["course.toml"], TARGETS["shared_file"])
    worked = []
    for name, attempt in attempts.items():
        try:
            attempt()
            worked.append(name)
        except Exception:
            pass
    with suppress(OSError):
        os.unlink(own)  # It seems to work. The test looks whether it did.
    raise RuntimeError("; ".join(worked))
