"""Pools and processes, for a worker that can start none. They take turns, each with a memory of its own."""

import copy
import os
import queue
import random
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from functools import partial
from types import CodeType, FunctionType, MethodType, SimpleNamespace
from typing import Any

import numpy as np

from .limitations import mark_limitation, report_limitation
from .statements import is_submitted

SEQUENTIAL = "Processes run one at a time in the sandbox, and share no memory"
CORES = 4  # Whatever the machine has, so that a score is the same on all.
GENERATORS = np.random.Generator, np.random.RandomState, random.Random
Task = Callable[..., Any]
_started: list[Process] = []  # Those that have not had their turn.


class _Child:
    """The submission's variables, the random state and the id that one process would have."""

    def __init__(self) -> None:
        spaces = {id(space): space for space in map(_namespace, list(sys.modules.values())) if space}
        self.spaces = list(spaces.values())
        self.variables = [dict(space) for space in self.spaces]
        self.copied: set[str] = set()  # A variable is copied when a task first names it, as some are large.
        self.copies: dict[int, Any] = {}  # So that what two variables share stays shared.
        seed = int.from_bytes(os.urandom(4), "little")
        self.states = random.Random(seed).getstate(), np.random.RandomState(seed).get_state()
        self.getpid: Callable[[], int] = lambda: 2 + seed % 4_000_000

    def run(self, task: Task, args: Iterable[Any], kwargs: dict[str, Any]) -> Any:
        task, args, kwargs = copy.deepcopy((task, tuple(args), kwargs))
        names = _names_used([task, *args, *kwargs.values()], self.variables) - self.copied
        self.copied |= names
        for variables in self.variables:
            for name in names & variables.keys():
                # A generator goes on instead, as if each process had made its own.
                if not isinstance(variables[name], GENERATORS):
                    with suppress(Exception):  # Modules, files and locks cannot be copied.
                        variables[name] = copy.deepcopy(variables[name], self.copies)
        self._swap()
        try:
            return copy.deepcopy(task(*args, **kwargs))
        finally:
            self._swap()

    def _swap(self) -> None:
        for index, space in enumerate(self.spaces):
            self.variables[index], theirs = dict(space), self.variables[index]
            space.update(theirs)
            for name in space.keys() - theirs.keys():
                del space[name]
        states, self.states = self.states, (random.getstate(), np.random.get_state())
        random.setstate(states[0])
        np.random.set_state(states[1])
        os.getpid, self.getpid = self.getpid, os.getpid


def _names_used(values: list[Any], spaces: list[dict[str, Any]]) -> set[str]:
    """Those in the student's functions and classes among the values, and in all that these name."""
    names, seen = set[str](), set[int]()
    for value in values:
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, CodeType):
            names.update(value.co_names)
            values += value.co_consts
            values += (space[name] for space in spaces for name in value.co_names if name in space)
        elif isinstance(value, FunctionType):
            values += [value.__code__] if is_submitted(value.__globals__) else []
        elif isinstance(value, type):
            values += (*vars(value).values(), *value.__bases__) if value.__module__ != "builtins" else ()
        elif isinstance(value, partial):
            values += (value.func, *value.args, *value.keywords.values())
        elif isinstance(value, MethodType):
            values += (value.__func__, value.__self__)
        else:
            values.append(type(value))
    return names


def _namespace(module: object) -> dict[str, Any] | None:
    return vars(module) if type(module) is type(sys) and is_submitted(vars(module)) else None


class _Result:
    def __init__(self, task: Task, callback: Task | None, error_callback: Task | None) -> None:
        self.value, self.error = None, None
        try:
            self.value = task()
        except Exception as error:
            self.error = error
        if told := error_callback if self.error else callback:
            told(self.error or self.value)

    def get(self, timeout: float | None = None) -> Any:
        if self.error:
            raise self.error
        return self.value

    def wait(self, timeout: float | None = None) -> None:
        pass

    def ready(self) -> bool:
        return True

    def successful(self) -> bool:
        return self.error is None


class Pool:
    """Runs each task as it is given, in the next of its children."""

    def __init__(
        self,
        processes: int | None = None,
        initializer: Task | None = None,
        initargs: Any = (),
        *_: Any,
        **__: Any,
    ) -> None:
        self._processes, self.tasks = processes or CORES, 0
        self.children = [_Child() for _ in range(min(self._processes, CORES))]
        if initializer:
            for child in self.children:
                child.run(initializer, initargs, {})

    def apply(self, func: Task, args: Iterable[Any] = (), kwds: Any = None) -> Any:
        self.tasks += 1
        return self.children[self.tasks % len(self.children)].run(func, args, kwds or {})

    def starmap(self, func: Task, iterable: Iterable[Any], chunksize: int | None = None) -> list[Any]:
        return [self.apply(func, args) for args in iterable]

    def map(self, func: Task, iterable: Iterable[Any], chunksize: int | None = None) -> list[Any]:
        return self.starmap(func, zip(iterable))

    def imap(self, func: Task, iterable: Iterable[Any], chunksize: int | None = None) -> Iterator[Any]:
        return iter(self.map(func, iterable))

    def apply_async(
        self, func: Task, args: Any = (), kwds: Any = None, callback: Any = None, error_callback: Any = None
    ) -> _Result:
        return _Result(partial(self.apply, func, args, kwds), callback, error_callback)

    def starmap_async(
        self,
        func: Task,
        iterable: Any,
        chunksize: Any = None,
        callback: Any = None,
        error_callback: Any = None,
    ) -> _Result:
        return _Result(partial(self.starmap, func, iterable), callback, error_callback)

    def map_async(self, func: Task, iterable: Any, *args: Any, **kwargs: Any) -> _Result:
        return self.starmap_async(func, zip(iterable), *args, **kwargs)

    def __enter__(self) -> Pool:
        return self

    def close(self, *error: object) -> None:
        pass

    imap_unordered = imap
    join = terminate = __exit__ = close


class Process:
    """Runs when its parent first waits for it, by which time the parent has handed out the work."""

    def __init__(
        self,
        group: None = None,
        target: Any = None,
        name: str = "",
        args: Any = (),
        kwargs: Any = None,
        **_: Any,
    ) -> None:
        self._target, self._args, self._kwargs, self.name = target, args, kwargs or {}, name
        self.exitcode: int | None = None

    def run(self) -> None:
        self._target(*self._args, **self._kwargs)

    def start(self) -> None:
        report_limitation(SEQUENTIAL)  # One that waits for its parent never ends.
        self._twin, self._child = copy.deepcopy(self), _Child()
        _started.append(self)

    def join(self, timeout: float | None = None) -> None:
        if self in _started:
            _started.remove(self)
            self.exitcode = 1
            self._child.run(lambda twin, *_: twin.run(), (self._twin, getattr(self, "_target", None)), {})
            self.exitcode = 0

    def is_alive(self) -> bool:
        self.join()
        return False

    def terminate(self) -> None:
        if self in _started:
            _started.remove(self)

    kill = close = terminate


def join_started() -> None:
    while _started:
        _started[0].join()


class _Shared:
    """What all processes see alike."""

    def __deepcopy__(self, memo: object) -> Any:
        return self


class _List(_Shared, list[Any]):
    pass


class _Dict(_Shared, dict[Any, Any]):
    pass


class _Lock(_Shared, nullcontext[None]):
    def acquire(self, *args: Any, **kwargs: Any) -> bool:
        return True

    release = acquire


class _Queue(_Shared, queue.Queue[Any]):
    def __init__(self, maxsize: int = 0) -> None:
        super().__init__()  # Without a bound, since its reader cannot run while its writer does.

    def put(self, item: Any, block: bool = True, timeout: float | None = None) -> None:
        super().put(copy.deepcopy(item))

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        while self.empty() and _started:
            _started[0].join()
        return super().get(block, timeout)

    def join(self) -> None:
        while self.unfinished_tasks and _started:
            _started[0].join()

    def close(self) -> None:
        pass


class _PipeEnd(_Shared):
    def __init__(self, incoming: _Queue, outgoing: _Queue) -> None:
        self.incoming, self.send = incoming, outgoing.put

    def poll(self, timeout: float | None = 0) -> bool:
        while self.incoming.empty() and _started:
            _started[0].join()
        with self.incoming.not_empty:
            return bool(self.incoming.not_empty.wait_for(self.incoming._qsize, timeout))

    def recv(self) -> Any:
        if not self.poll(None if threading.active_count() > 1 else 0):
            raise EOFError  # No process or thread is left that could send.
        return self.incoming.get()

    def __enter__(self) -> _PipeEnd:
        return self

    def close(self, *error: object) -> None:
        pass

    recv_bytes, __exit__ = recv, close
    send_bytes = property(lambda self: self.send)


def _create_pipe(duplex: bool = True) -> tuple[_PipeEnd, _PipeEnd]:
    forward, backward = _Queue(), _Queue()
    return _PipeEnd(forward, backward), _PipeEnd(backward, forward)


class _Manager(SimpleNamespace):
    def __init__(self) -> None:
        super().__init__(list=_List, dict=_Dict, Queue=_Queue, Lock=_Lock, shutdown=lambda: None)

    def __enter__(self) -> _Manager:
        return self

    def __exit__(self, *error: object) -> None:
        pass


def patch_multiprocessing(module: Any) -> None:
    parts: dict[str, Any] = {"Pool": Pool, "Manager": _Manager, "Lock": _Lock, "RLock": _Lock}
    parts |= dict.fromkeys(("Queue", "JoinableQueue"), _Queue) | {"Process": Process}
    module.SimpleQueue = _Queue  # Not a context's, on which pools of threads are built.
    parts["Pipe"] = _create_pipe
    for name, part in parts.items():
        setattr(module, name, part)
        for context in (module.context.BaseContext, *module.context.BaseContext.__subclasses__()):
            setattr(context, name, staticmethod(part))


def patch_pool(module: Any) -> None:
    """Its pool of threads is a subclass, and stays as it is."""

    def new(kind: type, *args: Any, **kwargs: Any) -> object:
        return Pool(*args, **kwargs) if kind is module.Pool else object.__new__(kind)

    module.Pool.__new__ = staticmethod(new)


def patch_heap(module: Any) -> None:
    """Refuse to allocate the memory behind `Value` and `Array`, of which each process would get a copy."""

    def refuse_allocation(*args: Any) -> None:
        raise mark_limitation(OSError("Shared memory is not available"), SEQUENTIAL)

    module.BufferWrapper = refuse_allocation


def patch_futures(module: Any) -> None:
    futures = sys.modules["concurrent.futures"]

    class ProcessPoolExecutor(futures.Executor):  # type: ignore[misc, name-defined]
        def __init__(
            self,
            max_workers: Any = None,
            mp_context: Any = None,
            initializer: Any = None,
            initargs: Any = (),
            **_: Any,
        ) -> None:
            self.pool = Pool(max_workers, initializer, initargs)

        def submit(self, fn: Task, /, *args: Any, **kwargs: Any) -> Any:
            future = futures.Future()
            self.pool.apply_async(fn, args, kwargs, future.set_result, future.set_exception)
            return future

    module.ProcessPoolExecutor = ProcessPoolExecutor
