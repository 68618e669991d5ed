"""Makes Pyodide as like a plain Python as it can be, and tells the judge where code meets a difference."""

import concurrent.futures
import faulthandler
import importlib
import json
import os
import re
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

from . import notebook, serve
from .displays import DISPLAYS
from .wasm_errors import ErrorMonitor, list_syntax_events
from .wasm_integers import install_int64_defaults
from .wasm_loops import INT32_TYPES, find_int32_functions

SCRATCH = "/scratch"
# Importing takes long here, so the snapshot has what is often used.
COMMON = "collections copy csv dataclasses fractions heapq statistics typing numpy.ma numpy.typing"
LAZY_KEYWORD = re.compile(r"^lazy +(?=import +\w|from +[\w.]+ +import +[\w(])", re.MULTILINE)
LONG_SLEEP = 1  # Seconds.

Tell = Callable[[str], None]


def warm_up() -> None:
    for name in COMMON.split():
        importlib.import_module(name)
    serve.warm_up()
    notebook.as_python(notebook.Cell(1, 0, "%time pass"))  # IPython, which reads magics, is here only now.
    install_int64_defaults()
    find_int32_functions()
    concurrent.futures.ThreadPoolExecutor = _InTurn  # type: ignore[misc, assignment]


def main(installed: str, host: Any) -> None:
    """`installed` names the judge's libraries. `host` is the JavaScript around us, which has the clocks."""
    os.makedirs(SCRATCH, exist_ok=True)
    os.chdir(SCRATCH)
    worker = _Worker(host)
    tell = worker.send_event

    def sleep(seconds: float) -> None:
        tell("sleep")
        if seconds >= LONG_SLEEP:
            _say_where()
        host.sleep(float(seconds))

    signal.signal(signal.SIGUSR1, _say_where)
    vars(signal).update(
        setitimer=lambda _, seconds, interval=0: host.setTimer(seconds, interval), ITIMER_PROF=2
    )
    vars(time).update(sleep=sleep, process_time=host.cpuSeconds, thread_time=host.cpuSeconds)
    _run_threads_in_turn(tell)
    sys.meta_path.append(_Absent(set(installed.split()) - DISPLAYS, tell))
    host.detectOverflow(json.dumps([find_int32_functions(), list(map(id, INT32_TYPES))]))
    serve.run(worker)


class _Worker(serve.Worker):
    def __init__(self, host: Any) -> None:
        super().__init__()
        self.host, self.has_load_overflowed = host, False
        self.sent_events: set[str] = set()  # In this request.

    def send_event(self, event: str) -> None:
        if event not in self.sent_events:
            self.sent_events.add(event)
            self.send({"event": event})

    def next_request(self) -> dict[str, Any]:
        request = super().next_request()
        self.host.beginRequest()
        self.sent_events.clear()
        return request

    def load(self, *args: Any, **request: Any) -> dict[str, Any]:
        for name, data in request.pop("readable").items():
            with suppress(OSError, ValueError):  # Not every name can be a file's.
                os.makedirs(os.path.dirname(path := os.path.join(SCRATCH, name)), exist_ok=True)
                with open(path, "wb") as file:
                    file.write(data)
        sources = request["files"]
        request["files"] = {path: LAZY_KEYWORD.sub("", source) for path, source in sources.items()}
        if request["files"] != sources:
            self.send_event("lazy-import")
        ErrorMonitor(sources.values(), self.send_event).install()
        return super().load(*args, **request)

    def reload(self, *args: Any, **request: Any) -> dict[str, Any]:
        for event in list_syntax_events(self.loader.statements):
            self.send_event(event)
        reply = super().reload(*args, **request)
        self.has_load_overflowed = self.host.hasOverflowed
        return reply

    def call(self, *args: Any, **request: Any) -> dict[str, Any]:
        return self._reject_overflow(super().call(*args, **request))

    def script(self, *args: Any, **request: Any) -> dict[str, Any]:
        return self._reject_overflow(super().script(*args, **request))

    def value(self, *args: Any, **request: Any) -> dict[str, Any]:
        return self._reject_overflow(super().value(*args, **request))

    def _reject_overflow(self, reply: dict[str, Any]) -> dict[str, Any]:
        """Replace `reply` with an error after an overflow, which could make incorrect code pass."""
        if self.has_load_overflowed or self.host.hasOverflowed:
            self.send_event("overflow")
            return {"raised": {"type": "OverflowError", "detail": "a 32-bit integer overflowed"}}
        return reply


def _say_where(*_: object) -> None:
    faulthandler.dump_traceback(2, all_threads=False)


class _InTurn(concurrent.futures.Executor):
    """A pool of threads, which runs each task as it is given."""

    def __init__(
        self,
        max_workers: Any = None,
        thread_name_prefix: str = "",
        initializer: Any = None,
        initargs: Any = (),
    ) -> None:
        if initializer:
            initializer(*initargs)

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        future: concurrent.futures.Future[Any] = concurrent.futures.Future()
        try:
            future.set_result(fn(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


def _run_threads_in_turn(tell: Tell) -> None:
    """That suits threads which share out some work. One that waits for another never ends."""

    def start(thread: threading.Thread) -> None:
        tell("threads")
        try:
            thread.run()
        except Exception:
            traceback.print_exc()

    threading.Thread.start = start  # type: ignore[method-assign, assignment]
    threading.Thread.join = lambda *args, **kwargs: None  # type: ignore[method-assign]


class _Absent:
    """The last finder. A library that the judge's Python has can be imported here too, but not used."""

    def __init__(self, installed: set[str], tell: Tell) -> None:
        self.installed, self.tell = installed, tell

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        package = name.partition(".")[0]
        is_real = package != name and hasattr(sys.modules.get(package), "__file__")
        if package not in self.installed or is_real or _is_for_a_library():
            return None
        self.tell(f"library {package}")
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        package, tell = module.__name__.partition(".")[0], self.tell

        def attribute(name: str) -> type:
            if name.startswith("__"):
                raise AttributeError(name)
            if sys._getframe(1).f_code.co_name != "is_frame":  # The worker asks that of every value.
                tell(f"library {package}")
            return Unusable(name, (), {})

        class Unusable(type):
            def __call__(cls, *args: Any, **kwargs: Any) -> NoReturn:
                tell(f"library {package}")
                raise ImportError(f"{package} is not there in this sandbox")

            def __getattr__(cls, name: str) -> type:
                return attribute(name)

        vars(module)["__getattr__"] = attribute


def _is_for_a_library() -> bool:
    """One that tries an optional import must find it missing."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe(2)))
    between = ("importlib", "treegrade.worker.bans", "treegrade.worker.imports")
    importer = next(each for each in frames if not str(each.f_globals.get("__name__")).startswith(between))
    return importer.f_code.co_filename.startswith(("/lib/", "<frozen"))
