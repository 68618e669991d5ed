"""Lets the course's class stand in for a student's. Its objects live elsewhere, and only answer calls.

A proxy is an object of the student's own class. At the first thing that the course's cannot do, it makes its
earlier calls again with the student's code, and is an ordinary object from then on.
"""

import copy
import dis
import inspect
from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from types import CodeType
from typing import Any, NamedTuple

LINK = "__link__"  # In a proxy's `__dict__`, for as long as it is one.
Call = tuple[str, tuple[Any, ...], dict[str, Any]]  # A method's name and its arguments.


class Remote:
    """The judge's number for an object, which is given back when no proxy needs it."""

    def __init__(self, number: int, released: list[int]) -> None:
        self.number, self.released = number, released

    def __del__(self) -> None:
        self.released.append(self.number)


class Link(NamedTuple):
    remote: Remote | None
    owner: int  # The proxy's `id`. A copy finds another's here, and gets an object of its own.
    calls: tuple[Call, ...]

    def __deepcopy__(self, memo: object) -> Link:
        return Link(None, 0, self.calls)


class Proxies:
    def __init__(self, methods: Collection[str], ask: Callable[..., dict[str, Any]]) -> None:
        """`methods` are the public ones of the course's class. `ask` passes its arguments to the judge."""
        self.methods, self.ask = methods, ask
        self.released: list[int] = []
        self.class_for = cache(self._class_for)

    def _class_for(self, own: Any) -> type:
        base = own if inspect.isclass(own) else object
        read = set(_attributes_read(base))

        def initialise(proxy: Any, /, *args: Any, **kwargs: Any) -> None:
            vars(proxy)[LINK] = Link(None, 0, ())
            if type(proxy) is not made:  # A subclass builds on the student's insides.
                self._unlink(proxy, base)
            self._call(proxy, base, "__init__", *args, **kwargs)

        def get(proxy: Any, name: str) -> Any:
            held = object.__getattribute__(proxy, "__dict__")
            if LINK in held and name not in held and not name.startswith("__"):
                if name in self.methods:
                    return partial(self._call, proxy, base, name)
                self._unlink(proxy, base)
            return base.__getattribute__(proxy, name)

        def put(proxy: Any, name: str, value: Any) -> None:
            if LINK in vars(proxy) and name in read:  # It is a setting, which the course's would not see.
                self._unlink(proxy, base)
            base.__setattr__(proxy, name, value)

        made = type(
            base.__name__, (base,), {"__init__": initialise, "__getattribute__": get, "__setattr__": put}
        )
        return made

    def _call(self, proxy: Any, base: type, name: str, /, *args: Any, **kwargs: Any) -> Any:
        if link := vars(proxy).get(LINK):
            remote = link.remote if link.owner == id(proxy) else None
            reply: dict[str, Any] = {}
            for call in (*(() if remote else link.calls), (name, args, kwargs)):
                released = [self.released.pop() for _ in self.released[:]]
                if "error" in (reply := self.ask(remote and remote.number, *call, released)):
                    break
                remote = remote or Remote(reply["value"]["number"], self.released)
            else:
                # A call that gives a result, as `predict` does, changes nothing, unless it is the first.
                changes = (
                    (copy.deepcopy(call),) if reply["value"]["result"] is None or not link.calls[1:] else ()
                )
                vars(proxy)[LINK] = Link(remote, id(proxy), link.calls + changes)
                return proxy if reply["value"]["is_self"] and name != "__init__" else reply["value"]["result"]
            self._unlink(proxy, base)
        return _own_method(proxy, base, name)(*args, **kwargs)

    def _unlink(self, proxy: Any, base: type) -> None:
        self.ask(
            None, "", (), {}, []
        )  # No method has this name, so the judge learns that it could not serve.
        link, given = vars(proxy).pop(LINK), dict(vars(proxy))
        for name, args, kwargs in copy.deepcopy(link.calls):
            _own_method(proxy, base, name)(*args, **kwargs)
        vars(proxy).update(given)


def _own_method(proxy: Any, base: type, name: str) -> Any:
    return partial(getattr(base, name), proxy) if name == "__init__" else getattr(proxy, name)


def _attributes_read(kind: type) -> Iterator[str]:
    members = (each for parent in kind.__mro__ for each in vars(parent).values())
    codes = [each.__code__ for each in members if inspect.isfunction(each)]
    for code in codes:
        codes += (each for each in code.co_consts if isinstance(each, CodeType))
        steps = dis.get_instructions(code)
        yield from (each.argval for each in steps if each.opname in ("LOAD_ATTR", "LOAD_METHOD"))
