"""Fetches Pyodide and NumPy once, and runs our scripts under Deno."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

lazy from deno import find_deno_bin
lazy from filelock import FileLock
lazy from platformdirs import user_cache_path

from ..errors import UserError

PYODIDE, NUMPY = "314.0.8", "2.6.0"
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
WHEEL = f"numpy-{NUMPY}-cp314-cp314-{PLATFORM}.whl"
SHA256 = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    WHEEL: "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
}
CACHE_VARIABLE = "TREEGRADE_CACHE"
# Deno has no permission unless it is given one, but by default it would still import from some sites.
CLOSED = ("--no-config", "--no-lock", "--no-npm", "--no-remote", "--deny-import", "--no-prompt", "--quiet")
V8 = ",".join(
    [
        "--v8-flags=--disallow-code-generation-from-strings",
        "--stack-size=3900",  # In kilobytes, of the 4 MB that Deno has on Windows.
        # Each worker compiles Python anew, and lives too briefly for much optimising to pay.
        "--wasm-tiering-budget=100000000",
        "--no-wasm-inlining",
    ]
)


def is_installed() -> bool:
    return all(map(find_spec, ("deno", "platformdirs", "pip")))


def folder() -> Path:
    cache = os.environ.get(CACHE_VARIABLE) or user_cache_path("treegrade", appauthor=False)
    return Path(cache).resolve() / f"pyodide-{PYODIDE}-numpy-{NUMPY}"


def deno() -> str:
    try:
        return str(find_deno_bin())
    except FileNotFoundError as error:
        raise UserError("Deno's program is missing. Run: pip install --force-reinstall deno") from error


def command(script: str, readable: Sequence[Path], writable: Sequence[Path] = ()) -> list[str]:
    def listed(paths: Sequence[Path]) -> str:
        return ",".join(str(path).replace(",", ",,") for path in paths)

    rights = [f"--allow-read={listed(readable)}", *[f"--allow-write={listed(writable)}"] * bool(writable)]
    return [deno(), "run", *CLOSED, V8, *rights, str(Path(__file__).with_name(script))]


def environment(temporary_directory: Path) -> dict[str, str]:
    """Deno's own cache cannot be verified, so it is never kept between runs."""
    return {"DENO_DIR": str(temporary_directory / "deno"), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}


@contextmanager
def turn() -> Iterator[Path]:
    """The folder, while no other process changes it."""
    try:
        folder().mkdir(parents=True, exist_ok=True)
        with FileLock(folder() / ".lock"):
            yield folder()
    except OSError as error:
        raise UserError(f"{folder()} cannot be written: {error}. Set {CACHE_VARIABLE} to another.") from error


def fetch(into: Path) -> None:
    """Whatever is missing or damaged. Deno and pip do it, so the user's mirrors and proxies apply."""
    if all(_is_intact(into / name) for name in SHA256):
        return
    into.mkdir(parents=True, exist_ok=True)
    print(f"Fetching the WebAssembly sandbox, 20 MB, into {into}. This is needed once.", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
        pip += [f"--platform={PLATFORM}", f"--python-version={PYTHON}", f"numpy=={NUMPY}"]
        settings = {"DENO_TLS_CA_STORE": "system,mozilla", **os.environ, **environment(Path(scratch))}
        for fetching in ([deno(), "cache", "--no-config", "--no-lock", f"npm:pyodide@{PYODIDE}"], pip):
            if subprocess.run(fetching, cwd=scratch, env=settings, stdout=2).returncode:
                raise UserError(
                    "The WebAssembly sandbox could not be fetched. It needs the network once: connect, and "
                    f"run this again. Or copy the folder {into} from a machine that has it."
                )
        for name in SHA256:
            if not (found := next(filter(_is_intact, Path(scratch).rglob(name)), None)):
                raise UserError(f"The {name} that was fetched is not the pinned one, so it is not used.")
            remove_path(into / name)
            shutil.copyfile(found, into / name)


def _is_intact(path: Path) -> bool:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest() == SHA256[path.name]
    except OSError:
        return False


def remove_path(path: Path) -> None:
    """Remove the file or the directory at `path`, if there is one."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
