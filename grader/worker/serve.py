"""Answers the judge's requests: load a submission, call its functions, read its variables."""

import ast
import copy
import faulthandler
import importlib
import inspect
import os
import pkgutil
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import cache, partial
from typing import Any, NoReturn

import numpy as np

from . import limitations, seeding, wire
from .bans import Bans
from .course import Code, CourseFiles
from .editor import STAND_IN_STEPS, Editor
from .frames import flattened, is_frame
from .imports import ImportHook
from .kept import Kept
from .loader import Loader
from .output import reset_output
from .packages import Packages
from .program import Program
from .proxies import Proxies
from .readings import Reading
from .script import Process, create_script_loader, run_script
from .statements import IMPORTS

ANSWER_BYTES = 8 << 20
_exit = os._exit


class Worker:
    loader: Loader
    packages: Packages | None = None
    editors: dict[tuple[str, ...], Editor]  # By the graded names that each edits.
    editor: Editor | None = None  # That of the call which is running.
    course: CourseFiles
    code: Code
    answers: dict[bytes, dict[str, Any]]  # Of stand-ins, by the question.
    room: int  # The bytes that are left for more.
    folder: str  # In which the code runs.
    doing: str  # The kind of request that is being answered.
    stamp: dict[str, Any]  # Says which request a message answers.

    def __init__(self) -> None:
        # The channel arrives as standard input and output. Move it out of the way of `input` and `print`.
        self.incoming, self.outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdin = open(0, closefd=False)  # noqa: SIM115
        self.lock = threading.Lock()
        if hasattr(faulthandler, "register"):  # The judge asks where a call is stuck before it stops it.
            faulthandler.register(signal.SIGUSR1, 2, all_threads=False)
        self.output, self.kept = reset_output(), Kept()
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A signal from outside is not the student's exception.
        os._exit = self._announce_exit
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._detach_child)
        limitations.install_reporter(lambda event: self.send({"event": event}))

    def _announce_exit(self, status: int) -> NoReturn:
        """Tell the grader that the student's code ends the worker. Any other exit is the grader's failure."""
        self.send({"event": "exit"})
        _exit(status)

    def _detach_child(self) -> None:
        """Disconnect a forked child from the channel, which it could hold open or write replies to."""
        os._exit, null = _exit, os.open(os.devnull, os.O_RDWR)
        for stream in self.incoming, self.outgoing:
            os.dup2(null, stream.fileno(), inheritable=False)
        os.close(null)

    def send(self, message: dict[str, Any]) -> None:
        wire.send(self.outgoing, wire.dumps(message))

    def next_request(self) -> dict[str, Any]:
        return wire.receive(self.incoming, codec=self.kept)

    def serve(self) -> None:
        self.send({"ready": True})
        while True:
            if "serial" not in (request := self.next_request()):
                continue  # It answers a question that the student's code wrote to the channel.
            self.stamp, self.doing = {"serial": request.pop("serial")}, request.pop("do")
            reply = getattr(self, self.doing)(**request)
            if self.packages and self.packages.inert:  # Even a library may import one, in any call.
                self.stamp = {"inert": True} | self.stamp
            try:
                body = wire.dumps(reply | self.stamp, self.kept)
            except Exception as error:
                if limitations.is_worker_bug(error) and not isinstance(error, wire.WireError):
                    raise
                body = wire.dumps({"unsendable": str(error)} | self.stamp)
            self.output = reset_output(self.output)
            wire.send(self.outgoing, body)

    def load(
        self,
        stand_ins: dict[str, int | str | list[str]],
        forbidden: list[str],
        given: dict[str, str],
        reading: str,
        call_seconds: float,
        is_script: bool = False,
        **submission: Any,
    ) -> dict[str, Any]:
        """Load the submission. With `is_script`, only prepare it for one `script` request."""
        submission |= {"given": given, "announce": self.announce}
        if is_script:
            self.loader = create_script_loader(**submission)
        else:
            self.loader = Loader(Program(**submission, reading=Reading(reading)), given, call_seconds)
        program = self.loader.program
        seeding.install()
        os.environ.setdefault("PATH", "")  # Code that adds to it expects one.
        ImportHook(Bans(forbidden)).install()
        self.packages = Packages(draws=reading != Reading.QUICK)
        sys.meta_path.insert(0, self.packages)
        self.code = Code(self.loader, self._request_script)
        self.folder = os.path.abspath(program.folder)
        return self.reload(stand_ins) | {"readings": program.other_readings()}

    def reload(self, stand_ins: dict[str, int | str | list[str]]) -> dict[str, Any]:
        seeding.seed(0)
        self.editors, self.course = {}, CourseFiles()
        self.answers, self.room = {}, ANSWER_BYTES
        with suppress(OSError):  # Its name may be one that this system cannot have.
            os.chdir(self.folder)
        return self.loader.load({name: self._replacement(name, how) for name, how in stand_ins.items()})

    def _replacement(self, name: str, how: int | str | list[str]) -> Callable[[Any], Any]:
        """`how` is a function's number of parameters, a class's methods, or an adapter."""
        if isinstance(how, list):
            return Proxies(how, lambda *args: self._answer(name, args, {})).class_for
        return self.stand_in(name, how) if isinstance(how, int) else self.adapt(name, how)

    def announce(self, message: dict[str, Any]) -> None:
        """Only a load is timed by the statement. What a call imports is part of that call."""
        if self.doing in ("load", "reload"):
            self.send(message | self.stamp)

    def define(self, file: int, source: str) -> dict[str, Any]:
        """Runs some statements of one of the course's files."""
        try:
            self.course.define(file, source)
            imports = (each for each in ast.walk(ast.parse(source)) if isinstance(each, IMPORTS))
            self.loader.import_ahead(imports, dict(vars(self.course.modules[file])))
        except BaseException as error:
            return {"raised": self.loader.explain(error)}
        return {"value": None}

    def edits(self, names: list[str], stuck: list[str]) -> dict[str, Any]:
        """The place of each small edit that a call may ask for by its number."""
        try:
            editor = self._editor(names)
            return {"value": [] if any(map(editor.is_outside_loops, stuck)) else editor.places}
        except Exception as error:  # Such as code that is nested too deeply.
            return {"raised": self.loader.explain(error)}

    def _editor(self, names: list[str]) -> Editor:
        if (key := tuple(names)) not in self.editors:
            self.editors[key] = Editor(self.loader.program, names)
        return self.editors[key]

    def call(
        self,
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        seed: int,
        held: list[int],
        keeps: bool = False,
        stands_in: bool = False,
        edit: list[Any] | None = None,
        **target: Any,
    ) -> dict[str, Any]:
        """`held` lists the handles that the judge still has.

        `edit` holds the names to edit, the number of the edit, and the steps that the call may take.
        """
        self.kept.keep_only(held)
        watched = () if "file" in target else (*args, *kwargs.values())
        before = list(map(self._contents, watched))
        seeding.seed(seed)
        with warnings.catch_warnings():  # Which makes Python forget those that earlier calls have shown.
            pass
        try:
            function = self._function(**target)
            self.editor = self._editor(edit[0]) if edit else None
            with self.editor.applying(*edit[1:]) if edit and self.editor else nullcontext():
                value = function(*args, **kwargs)
            changed = [index for index, each in enumerate(watched) if self._contents(each) != before[index]]
        except BaseException as error:
            return {"raised": self.loader.explain(error)}
        finally:
            if self.editor:
                self.stamp["steps"], self.editor = self.editor.steps, None
        reply = {"value": self.kept.to_opaque(value) if keeps else value, "changed": changed}
        return reply | {"drew": seeding.has_drawn(seed)} if stands_in else reply

    def _function(
        self,
        name: str,
        via: str | None = None,
        owner: list[Any] | None = None,
        file: int | None = None,
    ) -> Any:
        """The student's function, a method of the object in `owner`, or a course's function."""
        if file is not None:
            return partial(self.course.function(file, name), self.code)
        function = getattr(owner[0], name) if owner else self.loader.find(name)
        return partial(_resolve(via), function) if via else function

    def _contents(self, value: Any) -> Any:
        """Something that compares unequal once the value has been changed in place. A kept one may be."""
        if value in self.kept:
            return id(value)
        if isinstance(value, np.ndarray):
            return value.shape, value.tobytes()
        if is_frame(value):
            return wire.dumps(flattened(value))
        if isinstance(value, dict):
            return self._contents(list(value.items()))
        return list(map(self._contents, value)) if isinstance(value, (list, tuple)) else repr(value)

    def script(
        self, file: str, args: tuple[str, ...], files: dict[str, str | bytes], stdin: str, seed: int
    ) -> dict[str, Any]:
        seeding.seed(seed)
        return {"value": run_script(self.loader, file, args, files, Process(stdin))}

    def _request_script(self, *arguments: Any) -> Any:
        """Have the grader run a script in a new worker."""
        with self.lock:
            self.send({"script": arguments})
            return wire.receive(self.incoming).get("value")

    def value(self, name: str) -> dict[str, Any]:
        try:
            return {"value": self.loader.find(name)}
        except Exception as error:
            return {"raised": self.loader.explain(error)}

    def compute(self, function: str, args: tuple[Any, ...]) -> dict[str, Any]:
        """Runs a function of the course's own, in a worker that holds no student code."""
        return {"value": _resolve(function)(*args)}

    def adapt(self, name: str, adapter: str) -> Callable[[Any], Any]:
        """A decorator that passes the calls of a student's function through the course's adapter."""
        return lambda _: lambda *args, **kwargs: _resolve(adapter)(self.loader.find(name), *args, **kwargs)

    def stand_in(self, name: str, arity: int) -> Callable[[Any], Any]:
        """A decorator that hands the calls of a student's function to the judge's right one."""

        def replace(own: Any) -> Any:
            signature = inspect.signature(own) if inspect.isfunction(own) else None

            def ask(*args: Any, **kwargs: Any) -> Any:
                given = kwargs
                if signature and (kwargs or len(args) > arity):
                    # The student may have renamed the parameters, or added some that only their code knows.
                    position = {parameter: index for index, parameter in enumerate(signature.parameters)}
                    if len(args) > arity or any(position.get(key, -1) >= arity for key in kwargs):
                        return own(*args, **kwargs)
                    kwargs = {str(position.get(key, key)): value for key, value in kwargs.items()}
                reply = self._answer(name, args, kwargs)
                if "declined" in reply and callable(own):
                    return own(*args, **given)
                if "error" in reply:
                    raise ValueError(reply["error"])
                return reply["value"]

            return ask

        return replace

    def _answer(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        """An inner loop may ask the same thousands of times, and the judge is slow to reach."""
        if self.editor:
            self.editor.step(STAND_IN_STEPS)
        question = wire.dumps({"stand_in": name, "args": args, "kwargs": kwargs})
        with self.lock:
            if question in self.answers:
                return copy.deepcopy(self.answers[question])
            wire.send(self.outgoing, question)
            reply = wire.receive(self.incoming, codec=self.kept)
            if "repeatable" in reply and (size := len(question) + len(wire.dumps(reply))) < self.room:
                self.answers[question], self.room = copy.deepcopy(reply), self.room - size
            return reply


_resolve = cache(pkgutil.resolve_name)


def warm_up() -> None:
    """Does once what every worker would do first: NumPy's lazy imports, and a first reading of a program."""
    importlib.import_module("numpy.typing")
    np.unique(np.zeros(1))
    sample = "import numpy as np\nfrom helper import g\ndef f(x):\n    return [g(np.sum(y)) for y in x]\n"
    for _ in range(10):
        Program({"f.py": sample}, {"f": "f.py"})


def main(settings: dict[str, Any]) -> None:
    run(Worker())


def run(worker: Worker) -> None:
    sys.dont_write_bytecode = True
    try:
        worker.serve()
    except EOFError:
        _exit(0)
    except Exception:
        os.write(2, traceback.format_exc().encode(errors="replace"))
        _exit(1)
