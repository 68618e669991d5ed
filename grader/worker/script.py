"""Runs one of a submission's files as a program, and collects what it prints and writes."""

import atexit
import gc
import io
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from . import processes
from .confine import HIDDEN_PREFIX
from .loader import Loader, NotLoaded
from .output import LimitedOutput
from .program import Program
from .readings import Reading

MAX_PRINTED_BYTES = 1 << 20
_BUFFERED_TYPES = io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom


class WrittenFiles(dict[str, str]):
    """The text of each output file by name. Looking up a missing one raises a fault of the script."""

    def __init__(self, files: Mapping[str, str], create_error: Callable[[str], Exception]) -> None:
        super().__init__(files)
        self.create_error = create_error

    def __missing__(self, name: str) -> str:
        raise self.create_error(name)


@dataclass(frozen=True)
class ScriptRun:
    printed: str
    files: Mapping[str, str]
    status: int = 0


def parse_script_run(script: str, result: Any, create_error: Callable[[Any], Exception]) -> ScriptRun:
    """Convert an untrusted `result` of `run_script`. `create_error` takes the fields of a `NotLoaded`."""
    match result:
        case {"printed": str(printed), "files": dict(files), "status": int(status)} if abs(status) < 2**32:
            ending = f", and ended with status {status}" if status else ""
            texts = {name: text for name, text in files.items() if type(name) is type(text) is str}

            def create_missing_error(name: str) -> Exception:
                return create_error(NotLoaded(f"{script} did not write {name}{ending}").fields)

            return ScriptRun(printed, WrittenFiles(texts, create_missing_error), status)
        case {"raised": {"type": _, "detail": _} as fields}:
            raise create_error(fields)
    raise create_error(NotLoaded(f"The result of {script} cannot be read").fields)


def create_script_loader(homes: Mapping[str, str], given: dict[str, str], **options: Any) -> Loader:
    """Return a loader that grades no name and leaves nothing out. `options` are those of `Program`."""
    program = Program(homes={}, given=given, reading=Reading.WHOLE, **options)
    program.taken.update(homes.values())
    return Loader(program, given)


class Process:
    """The script's view of the worker process. A worker runs one script, so nothing is restored."""

    def __init__(self, stdin: str) -> None:
        # Files rather than pipes, so that neither end can block.
        self.stdin, self.stdout = (tempfile.TemporaryFile(prefix=HIDDEN_PREFIX) for _ in range(2))  # noqa: SIM115
        self.stdin.write(stdin.encode())
        self.stdin.seek(0)
        os.dup2(self.stdin.fileno(), 0)
        os.dup2(self.stdout.fileno(), 1)
        stderr = LimitedOutput(2)
        stdout = LimitedOutput(1, MAX_PRINTED_BYTES, copy=LimitedOutput(2))
        streams = {"stdin": open(0, closefd=False), "stdout": stdout.text, "stderr": stderr.text}  # noqa: SIM115
        vars(sys).update(streams, **{f"__{name}__": stream for name, stream in streams.items()})
        atexit._clear()
        os._exit = _raise_immediate_exit

    def shut_down(self, loader: Loader) -> None:
        """Do what the interpreter does at exit: join threads, run `atexit` handlers and close files."""
        processes.join_started()
        vars(threading)["_shutdown"]()
        atexit._run_exitfuncs()
        flush_files()
        loader.begin({})
        del sys.modules["__main__"]
        gc.collect()
        flush_files()

    def read_stdout(self) -> bytes:
        self.stdout.seek(0)
        return self.stdout.read(MAX_PRINTED_BYTES)


class _ImmediateExit(BaseException):
    """Raised in place of `os._exit`, after which the script's outputs still count."""


def _raise_immediate_exit(status: int) -> NoReturn:
    raise _ImmediateExit(status)


def flush_files() -> None:
    streams = [value for value in gc.get_objects() if issubclass(type(value), _BUFFERED_TYPES)]
    for stream in sorted(streams, key=lambda stream: not isinstance(stream, io.TextIOWrapper)):
        with suppress(Exception):  # It is closed, or read-only.
            stream.flush()


def run_script(
    loader: Loader,
    file: str,
    args: Sequence[str],
    inputs: Mapping[str, str | bytes],
    process: Process,
    directory: Path | None = None,
) -> dict[str, Any]:
    """Run `python FILE ARGS` among `inputs`, in `directory` or else in the script's own.

    Return the fields of a `ScriptRun`, or under "raised" those of the error that ended the script.
    """
    program = loader.program
    if (path := program.script_named(file, program.taken)) is None:
        return {"raised": NotLoaded(program.why_unreadable(file) or f"There is no {file}").fields}
    directory = directory or Path(loader.root, os.path.dirname(program.place_of(path)))
    os.chdir(directory)
    contents = {
        directory / name: data.encode() if isinstance(data, str) else data for name, data in inputs.items()
    }
    for input_path, data in contents.items():
        input_path.parent.mkdir(parents=True, exist_ok=True)
        input_path.write_bytes(data)
    timestamps, status = _read_timestamps(directory), 0
    sys.argv = [os.path.basename(path), *args]
    try:
        try:
            loader.run_as_main(path)
        except SystemExit as end:
            status = _get_exit_status(end)
        process.shut_down(loader)
    except _ImmediateExit as end:
        status = end.args[0]
    except Exception as error:
        flush_files()
        return {"raised": loader.explain(error)}
    outputs = {
        output.relative_to(directory).as_posix(): _decode_text(output.read_bytes())
        for output, timestamp in _read_timestamps(directory).items()
        # An input may be rewritten within one tick of the file system's clock.
        if timestamp != timestamps.get(output)
        or (output in contents and contents[output] != output.read_bytes())
        if not output.name.startswith(HIDDEN_PREFIX)
    }
    printed = _decode_text(process.read_stdout())
    if status and not (printed or outputs):
        return {"raised": NotLoaded(f"{file} ended with status {status}").fields}
    return {"printed": printed, "files": outputs, "status": status}


def _get_exit_status(end: SystemExit) -> int:
    if isinstance(end.code, int | None):
        return int(end.code or 0)
    print(end.code, file=sys.stderr)
    return 1


def _read_timestamps(directory: Path) -> dict[Path, tuple[int, int]]:
    paths = (parent / name for parent, _, names in directory.walk() for name in names)
    return {path: ((status := path.stat()).st_size, status.st_mtime_ns) for path in paths}


def _decode_text(data: bytes) -> str:
    return data.decode(errors="replace").replace("\r\n", "\n")
