"""A worker that has started and has met no submission, saved so that each one begins from a copy of it.

Starting Pyodide and importing NumPy take ten times as long as loading this.
"""

import hashlib
import json
import os
import posixpath
import subprocess
import tempfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

from ..errors import UserError
from ..files import read_folder
from ..version import checks_version
from . import runtime

KEPT = 6  # Snapshots, of 70 MB each: one for each version of treegrade and assignment that was used lately.
FOR_BUILDING = "building"
SITE = f"lib/python{runtime.PYTHON}/site-packages"
CHECKSUMS = "checksums"
# By the start of a file's name: the bytes to find, and their replacement.
PATCHES = {
    # A snapshot holds NumPy's compiled modules at certain addresses, which Emscripten has no way to request.
    "pyodide.asm.mjs": (
        b"return _calloc(size,1)}var ret=___heap_base",
        b"return Module.libraryAddress??_calloc(size,1)}var ret=___heap_base",
    ),
    # Makes `np.dtype(int)` int64. In `_convert_from_type`, the code `if (typ == &PyLong_Type) return
    # PyArray_DescrFromType(NPY_LONG)` gets NPY_LONGLONG, which is 9, in place of 7.
    "numpy/_core/_multiarray_umath.": (
        bytes.fromhex("230b 2000 46 0440 4107 10"),
        bytes.fromhex("230b 2000 46 0440 4109 10"),
    ),
}


class Snapshot:
    """Its directory holds nothing of a course's."""

    def __init__(self, harnesses: Collection[str]) -> None:
        self.harnesses = sorted(harnesses)
        digest = hashlib.sha256(repr((checks_version(), version("deno"), self.harnesses)).encode())
        for name, data in _read_libraries():
            digest.update(f"{name}\0{len(data)}\0".encode() + data)
        self.directory = runtime.folder() / f"snapshot-{digest.hexdigest()[:16]}"
        self._verified_metadata: list[tuple[object, ...]] | None = None

    def ensure_intact(self) -> None:
        """Build it if it is missing or damaged. Files are read only if their metadata has changed."""
        with suppress(OSError):
            if self._read_metadata() == self._verified_metadata:
                return
        with runtime.turn() as home:
            runtime.fetch(home)
            if not self._is_intact():
                runtime.remove_path(self.directory)
                with tempfile.TemporaryDirectory(prefix="build-", dir=home) as scratch:
                    _build(home, Path(scratch), self.harnesses).rename(self.directory)
            self.directory.touch()
            self._verified_metadata = self._read_metadata()
            snapshots = sorted(home.glob("snapshot-*"), key=lambda path: -path.lstat().st_mtime)
            for path in (
                *snapshots[KEPT:],
                *home.glob("build-*"),
            ):  # A killed grader leaves its build behind.
                with suppress(OSError):
                    runtime.remove_path(path)

    def _read_metadata(self) -> list[tuple[object, ...]]:
        stats = ((path.name, path.stat()) for path in sorted(self.directory.iterdir()))
        return [(name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in stats]

    def _is_intact(self) -> bool:
        try:
            return (self.directory / CHECKSUMS).read_bytes() == _compute_checksums(self.directory)
        except OSError:
            return False


def _compute_checksums(directory: Path) -> bytes:
    files = ((path.name, path.read_bytes()) for path in sorted(directory.iterdir()) if path.name != CHECKSUMS)
    return "".join(f"{zlib.crc32(data):08x} {len(data)} {name}\n" for name, data in files).encode()


def _read_package(package: str, directory: str) -> Iterator[tuple[str, bytes]]:
    """Yield each source file of an installed package, with its path under the sandbox's `directory`."""
    spec = find_spec(package)
    assert spec and spec.origin
    for name, data in read_folder(Path(spec.origin).parent, ".py"):
        if "staff" not in name.split("/"):
            yield posixpath.join(directory, package, name), data


def _read_libraries() -> list[tuple[str, bytes]]:
    """Of IPython, as of treegrade, the snapshot keeps only what is imported, and not the files."""
    return [*_read_package("tqdm", SITE), *_read_package("IPython", FOR_BUILDING)]


def _patch_file(name: str, data: bytes) -> bytes:
    for prefix, (original, replacement) in PATCHES.items():
        if name.startswith(prefix):
            assert data.count(original) == 1, f"The patch for {name} does not match the pinned version."
            return data.replace(original, replacement)
    return data


def _build(home: Path, scratch: Path, harnesses: Collection[str]) -> Path:
    (folder := scratch / "snapshot").mkdir()
    for name in runtime.SHA256.keys() - {runtime.WHEEL}:
        (folder / name).write_bytes(_patch_file(name, (home / name).read_bytes()))
    with ZipFile(scratch / "files.zip", "w") as files, ZipFile(home / runtime.WHEEL) as wheel:
        for name in wheel.namelist():
            if name.endswith((".py", ".so")) and "/tests/" not in name:
                files.writestr(f"{SITE}/{name}", _patch_file(name, wheel.read(name)))
        for name, data in (*_read_libraries(), *_read_package("treegrade", "")):
            files.writestr(name, data)
    settings = json.dumps({"role": "wasm", "preload": list(harnesses), "path": [f"/{FOR_BUILDING}"]})
    command = [
        *runtime.command("build.js", [scratch], [folder]),
        str(folder),
        str(scratch / "files.zip"),
        settings,
    ]
    environment = os.environ | runtime.environment(scratch)
    built = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if built.returncode:
        said = (built.stdout + built.stderr).decode(errors="replace")[-2000:]
        raise UserError(f"The WebAssembly sandbox does not start on this machine. It said:\n{said}")
    (folder / CHECKSUMS).write_bytes(_compute_checksums(folder))
    return folder
