"""Loads and calls a submission's Python."""

import ast
import re
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from importlib.util import find_spec
from typing import Any

from ...text import decode
from ...worker import statements
from ...worker.limitations import EVENT_PREFIX
from ...worker.outline import Outline
from ...worker.readings import Reading
from ...worker.script import ScriptRun
from ...worker.statements import Statement
from ...worker.wire import Opaque
from ..checks import Assignment, Wrong
from ..excerpts import excerpt
from ..feedback.display import show
from ..feedback.transcript import Call, transcript
from ..interface import Interface
from ..limits import Doubt, GraderError, LimitationError, Stopped, TimedOut
from ..results import Fault
from ..settings import Circumstances
from ..student import ANYTHING
from ..submission import Submission
from .client import Client
from .connection import Connection
from .handles import Handles
from .quotes import straightened
from .readable import readable_files
from .recordings import PlainCall
from .replies import list_of, loader_notes, script_run, text
from .student import WorkerStudent
from .workers import WorkerFactory

MAX_RESTARTS = 8
# The module to import once for all runs of a script, by the word in its source that calls for it.
SLOW_IMPORTS = {"pandas": "pandas", "scipy": "scipy.stats", "sklearn": "scipy.stats"}
LARGE_CALL = 5  # The time factor of a stand-in, whose input may have any size.


@dataclass
class Editing:
    """While a student has one, its calls run with this edit, and share these steps."""

    names: tuple[str, ...]
    number: int | None  # Among the `edits` of these names. None only counts the steps.
    steps_left: int


class PythonStudent(WorkerStudent):
    def __init__(
        self,
        workers: WorkerFactory,
        assignment: Assignment,
        submission: Submission,
        reading: Reading = Reading.WHOLE,
    ) -> None:
        super().__init__(workers, submission, assignment.stand_ins, Interface())
        self.assignment, self.reading = assignment, reading
        self.other_readings: set[str] = set()  # Those in which its code could behave otherwise.
        self.skip: dict[str, str] = {}  # Top-level statements that stopped a worker, and how.
        self.loading_events: set[str] = set()
        self.lost_loading = 0.0  # Seconds spent on loads that were stopped.
        self.editing: Editing | None = None
        self.has_drawn = True  # Whether the last `call_for_another` drew at random.
        self.call_seconds = self.limits.call_seconds  # Of the running call, and of each script that it runs.
        self.script_output = ""  # What the last script printed.
        self.handles = Handles()
        self.calls: list[Call] = []  # Of this case: the last, and those that involve a handle.
        self.defined: dict[Outline, set[Statement]] = {}  # What the worker has of each of the course's files.

    def call(
        self, name: str, /, *args: Any, via: str | None = None, time_factor: float = 1, **kwargs: Any
    ) -> Any:
        self.changed = []
        self._record(Call(name, args, kwargs))
        with self._charged(time_factor) as seconds:
            return self._invoke({"name": name, "via": via}, args, kwargs, seconds)

    def make(self, call: PlainCall) -> Any:
        self.changed, self.seed = [], call.seed
        self._record(Call(call.name, call.args, {}))
        with self._charged(call.time_factor) as seconds:
            target = {"name": call.name, "via": call.via, "args": call.encoded}
            return self._invoke(target, call.args, {}, seconds)

    @property
    def reply_digest(self) -> bytes:
        assert self.client
        return self.client.reply_digest

    def method(self, handle: Any, name: str, /, *args: Any, time_factor: float = 1, **kwargs: Any) -> Any:
        if not isinstance(handle, Opaque):
            message = "The result must be an object with a method `{name}`."
            raise Wrong(Fault(message, code="not-an-object", params={"name": name}, got=show(handle)))
        self._record(Call(name, (handle, *args), kwargs, is_method=True))
        with self._charged(time_factor) as seconds:
            return self._invoke({"name": name, "owner": [handle]}, args, kwargs, seconds)

    def run(self, function: Callable[..., Any], /, *args: Any, time_factor: float = 1, **kwargs: Any) -> Any:
        return self._run_beside(function, args, kwargs, time_factor, keeps=False)

    def keep(self, function: Callable[..., Any], /, *args: Any, time_factor: float = 1, **kwargs: Any) -> Any:
        return self._run_beside(function, args, kwargs, time_factor, keeps=True)

    def script(
        self,
        file: str,
        /,
        *args: object,
        files: Mapping[str, str | bytes] | None = None,
        stdin: str = "",
        time_factor: float = 1,
    ) -> ScriptRun:
        words, options = tuple(map(str, args)), {"files": dict(files or {}), "stdin": stdin}
        self._record(Call(file, words, options, is_script=True))
        with self._charged(time_factor) as self.call_seconds:
            return script_run(file, self._run_script(file, words, dict(files or {}), stdin))

    def _run_script(self, file: str, args: Any, files: Any, stdin: str) -> Any:
        """Run `file` in a new worker, and add that worker's time, events and output to this student's."""
        assert self.client
        self.asked.add(ANYTHING)
        runner = self._script_runner
        runner.file, runner.budget = file, self.budget
        request = {
            "do": "script",
            "file": file,
            "args": args,
            "files": files,
            "stdin": stdin,
            "seed": self.seed,
        }
        try:
            with closing(runner), runner._charged(self.call_seconds / self.limits.call_seconds) as seconds:
                return runner._request(request, seconds).get("value")
        except Stopped, GraderError, Wrong:
            self.close()  # It may be waiting for this result.
            raise
        finally:
            if runner.client:
                self.client.connection.events |= runner.client.connection.events
                self.client.has_inert |= runner.client.has_inert
                self.script_output = runner.client.connection.printed()
            self.loading_events |= runner.loading_events
            self._note_inert()

    @cached_property
    def _script_runner(self) -> _ScriptRunner:
        words = set(re.findall(r"\w+", " ".join(self._sources.values())))
        modules = {module for word, module in SLOW_IMPORTS.items() if word in words}
        installed = sorted(module for module in modules if find_spec(module.partition(".")[0]))
        workers = self.workers.get_script_factory(installed)
        return _ScriptRunner(workers, self.assignment, self.submission, self.reading)

    def _answer(self, request: dict[str, Any]) -> dict[str, Any]:
        match request.get("script"):
            case (str(file), tuple(args), dict(files), str(stdin)):
                return {"value": self._run_script(file, args, files, stdin)}
        return super()._answer(request)

    def with_evidence(self, fault: Fault) -> Fault:
        fault = super().with_evidence(fault)
        return replace(fault, printed=(fault.printed or "") + self.script_output or None)

    def call_for_another(
        self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any], owner: Opaque | None = None
    ) -> Any:
        """As a stand-in, or a method of `owner`. No keyword of the caller's is taken for one of ours."""
        self.begin_case()
        self._record(Call(name, args, kwargs))
        target = {"name": name, "owner": owner and [owner], "stands_in": True}
        with self._charged(LARGE_CALL) as seconds:
            return self._invoke(target, args, kwargs, seconds)

    def begin_case(self) -> None:
        super().begin_case()
        self.calls, self.script_output = [], ""
        if self.client:
            self.client.connection.events.clear()

    def require_fair(self, fault: Fault) -> None:
        events = self.client.connection.events if self.client else set()
        circumstances = Circumstances(events, self.loading_events, self._sources)
        if doubt := self.settings.sandbox and self.settings.sandbox.doubt(fault, circumstances):
            raise Doubt(f"{doubt}\nThe failure was: {fault.text}")
        limitations = sorted(text(event) for event in events if event.startswith(EVENT_PREFIX))
        # A pack withholds libraries on purpose, so that the student learns of it before grading.
        if limitations and self.settings.libraries is None and fault.code != "unstarted":
            raise LimitationError(limitations[0].removeprefix(EVENT_PREFIX), fault)

    def edits(self, names: tuple[str, ...], stuck: list[str]) -> list[str]:
        """The place of each small edit to these functions and their helpers, the likeliest first.

        There are none if a call was `stuck` at a place where counting steps would not end it.
        """
        reply = self._request({"do": "edits", "names": list(names), "stuck": stuck}, self.limits.call_seconds)
        return list(map(text, list_of(str, reply.get("value"))))

    def _run(self, name: str, args: tuple[Any, ...], via: str | None, seconds: float) -> Any:
        self._record(Call(name, args, {}))
        return self._invoke({"name": name, "via": via}, args, {}, seconds)

    def _run_beside(
        self,
        function: Callable[..., Any],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        time_factor: float,
        keeps: bool,
    ) -> Any:
        cut = excerpt(function)
        self.looked_up |= cut.attributes
        self.asked.add(function)
        self._record(Call(function, args, kwargs, keeps=keeps))
        self._connect()
        sent = self.defined.setdefault(cut.file, set())
        file = list(self.defined).index(cut.file)
        if fresh := [each for each in cut.statements if each not in sent]:
            source = "\n".join(ast.unparse(each.node) for each in fresh if each.node)
            self._request({"do": "define", "file": file, "source": source}, self.limits.import_seconds)
            sent.update(fresh)
        with self._charged(time_factor) as seconds:
            return self._invoke(
                {"name": cut.definition.name, "file": file, "keeps": keeps}, args, kwargs, seconds
            )

    def _invoke(
        self, target: dict[str, Any], args: tuple[Any, ...], kwargs: dict[str, Any], seconds: float
    ) -> Any:
        self.server.begin_call(self.seed)
        self.call_seconds = seconds
        request = {"do": "call", "args": args, "kwargs": kwargs, "seed": self.seed, **target}
        request["held"] = list(self.handles.held)
        if editing := self.editing:
            request["edit"] = [list(editing.names), editing.number, editing.steps_left]
        try:
            reply = self._request(request, seconds)
        finally:
            if editing and self.client:
                editing.steps_left -= self.client.steps
            self._note_inert()
        self.changed += [at for at in list_of(int, reply.get("changed")) if 0 <= at < len(args) + len(kwargs)]
        self.has_drawn = reply.get("drew") is not False
        if isinstance(value := reply.get("value"), Opaque):
            self.calls[-1].result = value.key
        return value

    def _record(self, call: Call) -> None:
        if self.calls and self.calls[-1].result is None and not self.calls[-1].keys:
            self.calls.pop()
        self.calls.append(call)

    @property
    def _has_called(self) -> bool:
        return bool(self.calls)

    def _show_last_call(self) -> str:
        return transcript(self.calls)

    def _note_inert(self) -> None:
        if self.client and self.client.has_inert:
            self.other_readings.add(Reading.WHOLE)

    def _start(self) -> Connection:
        if len(self.skip) > MAX_RESTARTS:
            raise Stopped(f"could not be loaded: over {MAX_RESTARTS} top-level statements hang or crash")
        if self.lost_loading > 6 * self.limits.import_seconds:
            raise Stopped("could not be loaded: its top-level code takes too long")
        connection = self.workers.connect()
        self.handles.begin_worker()
        connection.handles = self.handles
        if connection.program.sees_scratch:
            self.workers.scratch.add(readable_files(self.submission))
        return connection

    def _load(self, client: Client) -> bool:
        """A top-level statement that stops the worker is left out of the next try."""
        limits, watch, place = self.limits, client.watch, ""
        request, self.defined = self._load_request(), {}
        spent, start = watch.used + watch.slept, time.thread_time()
        deadline = start + limits.import_seconds
        try:
            watch.allow(limits.import_seconds, limits.sleep_seconds)
            client.send(request)
            while "at" in (reply := client.receive(deadline)):
                place = text(reply["at"])
                is_slow = watch.used + watch.slept - spent > 3 * limits.import_seconds
                if is_slow or time.thread_time() > deadline:
                    client.connection.stop(TimedOut("came after too much other slow code"))
                seconds = limits.import_seconds if reply.get("slow") is True else limits.call_seconds
                watch.allow(seconds, limits.sleep_seconds)
        except Stopped as stop:
            self.skip[place if place not in self.skip else f"#{len(self.skip)}"] = str(stop)
            self.lost_loading += watch.used + watch.slept - spent + time.thread_time() - start
            self.other_readings.add(Reading.WHOLE)  # It gives each statement more time.
            return False
        finally:
            self.loading_events |= client.connection.events
            client.connection.events.clear()
        self.other_readings.update(list_of(str, reply.get("readings")))
        self._note_inert()
        if not self.stand_ins and isinstance(written := reply.get("written"), dict):
            self.written = {text(name): list_of(str, uses) for name, uses in written.items()}
            self.untouched = list_of(str, reply.get("untouched"))
            self.notes = loader_notes(reply.get("notes"))
        return True

    @cached_property
    def _sources(self) -> dict[str, str]:
        return {path: straightened(path, decode(data)) for path, data in self.submission.sources.items()}

    def _load_request(self) -> dict[str, Any]:
        shapes = {name: self.server.shape(name) for name in self.stand_ins}
        stand_ins = {name: self.assignment.adapter if each is None else each for name, each in shapes.items()}
        if self.loaded_with is not None:
            return {"do": "reload", "stand_ins": stand_ins}
        sees_scratch = self.workers.launcher.program.sees_scratch
        return {
            "do": "load",
            **({} if sees_scratch else {"readable": readable_files(self.submission)}),
            "stand_ins": stand_ins,
            "files": self._sources,
            "given": {path.name: decode(path.read_bytes()) for path in self.assignment.given},
            "homes": self.assignment.homes,
            "scripts": self.assignment.scripts,
            "template": [digest for each in self.assignment.template.items() for digest in _digests(*each)],
            "skip": self.skip,
            "forbidden": self.settings.forbidden,
            "reading": self.reading.value,
            "call_seconds": self.limits.call_seconds,
        }


class _ScriptRunner(PythonStudent):
    """Loads nothing but the libraries of the script `file`."""

    file: str

    def _load_request(self) -> dict[str, Any]:
        scripts = list(dict.fromkeys([*self.assignment.scripts, self.file]))
        return super()._load_request() | {"is_script": True, "scripts": scripts}


@lru_cache(256)
def _digests(path: str, data: bytes) -> list[str]:
    with suppress(SyntaxError, ValueError):
        return [each.digest for each in statements.read(path, decode(data))]
    return []
