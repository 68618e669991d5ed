"""The files that a worker may see under Landlock: Python, its libraries, and the scratch folder."""

import ctypes
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from landlock import FSAccess, LandlockError, Ruleset, plumbing

LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", f"{sys.base_prefix}/lib")
SYSTEM = ("/etc/ld.so.cache", "/dev/urandom", "/usr/share/zoneinfo", "/sys/devices/system/cpu")

# To word any failure, the library parses the kernel's release, and raises ValueError on `6.12.43+deb13`.
plumbing.find_generic_reason_from_platform = lambda: None


def build_ruleset(
    writable: Iterable[Path], private: Iterable[Path], program: Sequence[str]
) -> Ruleset | None:
    """None where the kernel has no Landlock."""
    ctypes.set_errno(0)  # The library takes any errno for a failure of its own call.
    try:
        ruleset = Ruleset()
    except LandlockError:
        return None
    roots = [Path(root) for root in (*sys.path, *LIBRARIES, *SYSTEM, *program)]
    packages = [
        *map(Path, sys.path),
        *(each for root in LIBRARIES for each in Path(root).glob("python*/*-packages")),
    ]
    secrets = [folder / "treegrade" for folder in packages]
    hidden = {path.resolve() for path in (*private, *secrets) if path.exists()}
    above_hidden = {parent for path in hidden for parent in path.parents}

    # Landlock can only allow, so a folder with something hidden in it is allowed entry by entry.
    seen = set(hidden)
    while roots:
        path = roots.pop().resolve()
        if path in seen or not path.exists():
            continue
        seen.add(path)
        if path in above_hidden:
            roots += path.iterdir()
            rules = FSAccess.READ_DIR
        else:
            rules = FSAccess.READ_FILE | FSAccess.READ_DIR if path.is_dir() else FSAccess.READ_FILE
        ruleset.allow(path, rules=rules)

    if program:
        loaders = (each for root in LIBRARIES for each in Path(root).glob("ld-linux*"))
        for executable in (program[0], *loaders):
            ruleset.allow(executable, rules=FSAccess.READ_FILE | FSAccess.EXECUTE)

    writing = FSAccess.READ_FILE | FSAccess.WRITE_FILE | (FSAccess.TRUNCATE & ruleset.restrict_rules)
    ruleset.allow("/dev/null", rules=writing)
    creating = FSAccess.READ_DIR | FSAccess.MAKE_REG | FSAccess.MAKE_DIR
    renaming = FSAccess.REMOVE_FILE | FSAccess.REMOVE_DIR | (FSAccess.REFER & ruleset.restrict_rules)
    ruleset.allow(*writable, rules=writing | creating | renaming)
    return ruleset
