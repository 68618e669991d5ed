"""Runs a student's code in this process, where a debugger can reach it. No verdict comes from here."""

import _thread
import io
import pkgutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, chdir, contextmanager
from functools import partial
from pathlib import Path
from types import FrameType, TracebackType
from typing import Any
from unittest.mock import patch

from ..engine.checks import Assignment, Wrong
from ..engine.process.handles import Handles
from ..engine.process.replies import raised_fault, script_run
from ..engine.selection import select
from ..engine.settings import Settings
from ..engine.student import Student
from ..engine.submission import Submission
from ..text import decode
from ..worker import seeding, wire
from ..worker.course import Code
from ..worker.kept import Kept
from ..worker.loader import Loader, NotLoaded
from ..worker.program import Program
from ..worker.script import Process, ScriptRun, create_script_loader, flush_files, run_script

SLOWDOWN = 2  # Code is slower while it is traced.


class Crash(BaseException):
    """The student's code raised its cause. Not an `Exception`, so that it passes through the checks."""


class Inside(Student):
    """Remembers where the student's code last was. Altered arguments go unnoticed here."""

    def __init__(self, folder: Path, work: Submission, assignment: Assignment, settings: Settings) -> None:
        super().__init__(work, settings)
        self.files = {(folder / name).as_posix(): decode(data) for name, data in work.sources.items()}
        given = {path.name: decode(path.read_bytes()) for path in assignment.given}
        self.loader = Loader(Program(self.files, assignment.homes, given, scripts=assignment.scripts), given)
        self.code = Code(self.loader, self._run_script)
        self.place: TracebackType | None = None
        self.handles, self.kept = Handles(), Kept()
        self.reset()

    def close(self) -> None:
        self.loader.finder.remove()

    def reset(self) -> None:
        with _deadline(self.limits.import_seconds):
            self.loader.load({})

    def call(
        self, name: str, /, *args: Any, via: str | None = None, time_factor: float = 1, **kwargs: Any
    ) -> Any:
        function = partial(pkgutil.resolve_name(via), self.value(name)) if via else self.value(name)
        return self._invoke(function, args, kwargs, time_factor)

    def method(self, handle: Any, name: str, /, *args: Any, time_factor: float = 1, **kwargs: Any) -> Any:
        def call(owner: Any, /, *args: Any, **kwargs: Any) -> Any:
            return getattr(owner, name)(*args, **kwargs)

        return self._invoke(call, (handle, *args), kwargs, time_factor)

    def run(self, function: Callable[..., Any], /, *args: Any, time_factor: float = 1, **kwargs: Any) -> Any:
        return self._invoke(partial(function, self.code), args, kwargs, time_factor)

    def keep(self, function: Callable[..., Any], /, *args: Any, time_factor: float = 1, **kwargs: Any) -> Any:
        def keeping(*args: Any, **kwargs: Any) -> Any:
            return self.kept.to_opaque(function(*args, **kwargs))

        return self.run(keeping, *args, time_factor=time_factor, **kwargs)

    def script(
        self,
        file: str,
        /,
        *args: object,
        files: Mapping[str, str | bytes] | None = None,
        stdin: str = "",
        time_factor: float = 1,
    ) -> ScriptRun:
        arguments = file, tuple(map(str, args)), dict(files or {}), stdin
        return script_run(file, self._invoke(self._run_script, arguments, {}, time_factor))

    def _run_script(
        self, file: str, args: Sequence[str], files: Mapping[str, str | bytes], stdin: str
    ) -> Any:
        """Run `file` in a temporary directory, so that its outputs stay out of the student's."""
        program, given = self.loader.program, dict(self.loader.finder.given.values())
        loader = create_script_loader(program.homes, given, files=self.files, scripts=program.scripts)
        with ExitStack() as stack:
            directory = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            stack.enter_context(chdir(directory))
            stack.enter_context(self.loader.finder.suspended())
            stack.enter_context(patch.multiple(sys, argv=[], stdin=None, stdout=None))
            loader.begin({})
            stack.callback(loader.finder.remove)
            return run_script(loader, file, args, files, _SharedProcess(stdin), Path(directory))

    def _invoke(
        self, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any], time_factor: float
    ) -> Any:
        self.kept.keep_only(self.handles.held)
        args, kwargs = _passed((args, kwargs), self.handles, self.kept)
        seeding.seed(self.seed)
        self.place, profiler = None, sys.getprofile()
        try:
            with _deadline(SLOWDOWN * time_factor * self.limits.call_seconds):
                sys.setprofile(self._note_entry)
                try:
                    value = function(*args, **kwargs)
                finally:
                    sys.setprofile(profiler)
        except (Exception, SystemExit) as error:
            self.place = self._own_part(error.__context__ if isinstance(error, _Overdue) else error)
            raise Crash from error
        if self.place:  # The frame has finished, so it stands at its `return`, with its variables.
            self.place = _at(self.place.tb_frame)
        return _passed(value, self.kept, self.handles)

    def measure(self, name: str, *args: Any, seconds: float, via: str | None = None) -> tuple[Any, float]:
        start = time.process_time()
        return self.call(name, *args, via=via), time.process_time() - start

    def value(self, name: str) -> Any:
        try:
            return self.loader.find(name)
        except NotLoaded as error:
            raise Wrong(raised_fault(error.fields)) from error

    def compute(self, function: str, *args: Any) -> Any:
        return pkgutil.resolve_name(function)(*args)

    def variant(self, login: str | None, comments: Sequence[str] = ()) -> str | None:
        return select(self.settings.bank, login or "", comments, [])

    def _is_own(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename.partition(", cell ")[0] in self.files

    def _note_entry(self, frame: FrameType, event: str, argument: object) -> None:
        if self._is_own(frame):
            self.place = _at(frame)
            sys.setprofile(None)

    def _own_part(self, error: BaseException | None) -> TracebackType | None:
        """The traceback, with the student's frames only."""
        entries, entry, own = [], error.__traceback__ if error else None, None
        while entry:
            entries.append(entry)
            entry = entry.tb_next
        for entry in reversed(entries):
            if self._is_own(entry.tb_frame):
                own = TracebackType(own, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
        return own


class _SharedProcess(Process):
    """Replaces only `sys.stdin` and `sys.stdout`, as the debugger needs the rest of the process."""

    def __init__(self, stdin: str) -> None:
        self.buffer = io.BytesIO()
        sys.stdin = io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8")
        sys.stdout = self.text = io.TextIOWrapper(self.buffer, "utf-8", "replace")

    def shut_down(self, loader: Loader) -> None:
        flush_files()

    def read_stdout(self) -> bytes:
        return b"" if self.buffer.closed else self.buffer.getvalue()


def _at(frame: FrameType) -> TracebackType:
    return TracebackType(None, frame, frame.f_lasti, frame.f_lineno)


def _passed(value: Any, sender: wire.Codec, receiver: wire.Codec) -> Any:
    """The value as it would arrive in a worker, or from one."""
    stream = io.BytesIO()
    wire.send(stream, wire.dumps({"value": value}, sender))
    stream.seek(0)
    return wire.receive(stream, codec=receiver)["value"]


class _Overdue(TimeoutError):
    pass


@contextmanager
def _deadline(seconds: float) -> Iterator[None]:
    """Interrupts the main thread after so much CPU time, so a pause in a debugger costs none."""
    finished, overdue, end = threading.Event(), threading.Event(), time.process_time() + seconds

    def watch() -> None:
        while not finished.wait(0.1):
            if time.process_time() > end:
                overdue.set()
                _thread.interrupt_main()

    # An editor's debugger spends CPU time of its own, and has a button to stop with.
    if "pydevd" not in sys.modules:
        threading.Thread(target=watch, daemon=True).start()
    # A shell's background job ignores SIGINT, and `interrupt_main` would then do nothing.
    if is_ignored := signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        if overdue.is_set():
            raise _Overdue  # noqa: B904
        raise
    finally:
        finished.set()
        if is_ignored:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
