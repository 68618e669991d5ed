"""Reports the errors in a submission that the host's Python may not raise. `wasm/doubts.py` decides."""

import hashlib
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from types import CodeType, ModuleType

from .bans import is_refusal
from .statements import Statement, is_submitted
from .wasm_api import MISSING, describe_object, is_standard

MONITORING_TOOL_ID = 3  # `limitations.py` has the other one that is not reserved.
MAX_CALLABLES = 20  # For one name. The engine keeps a limited number of events.
IGNORED_ERRORS = LookupError, StopIteration, GeneratorExit, RecursionError  # Frequent, and portable.
STAR_IMPORT = re.compile(r"from +([\w.]+) +import *\*")
# By event: the pattern of an error's type and message.
PLATFORM_ERRORS = {
    "32-bit": r"out of bounds for u?int32|from dtype\('(u?int64|uint32)'\) to dtype\('int32'\)|C long"
    r"|C ssize_t|index-sized|too big|Maximum allowed|MemoryError",
    "unsupported": r"Pyodide|emscripten|Function not implemented|new thread|Errno (52|138)",
}
# The function or the class in a TypeError's message, as in `f() takes`, `f expected` and `'Counter' and`.
CALLABLE_NAME = re.compile(r"([\w.]+)(?:\(\)| expected)|'([\w.]+)'(?= and| object|$| is not)")


def classify_error(kind: str, message: str) -> list[str]:
    """Return the events for an error that only this platform raises."""
    return [event for event, pattern in PLATFORM_ERRORS.items() if re.search(pattern, f"{kind}: {message}")]


def list_syntax_events(statements: Iterable[Statement]) -> set[str]:
    """Return an event for each file with syntax errors. It has a digest of the statements that have them."""
    failed: dict[str, list[str]] = {}
    for statement in statements:
        if statement.error:
            failed.setdefault(statement.path, []).append(statement.key)
    return {
        f"syntax {hashlib.sha256(ascii(keys).encode()).hexdigest()} {path}" for path, keys in failed.items()
    }


class ErrorMonitor:
    """Sends events for each error that reaches a frame of the submission, even if it is caught there."""

    def __init__(self, sources: Iterable[str], send_event: Callable[[str], None]) -> None:
        self.send_event = send_event
        star_imports = {module for source in sources for module in STAR_IMPORT.findall(source)}
        self.global_modules = ["builtins", *sorted(filter(is_standard, star_imports))]

    def install(self) -> None:
        sys.monitoring.use_tool_id(MONITORING_TOOL_ID, "treegrade")
        sys.monitoring.register_callback(MONITORING_TOOL_ID, sys.monitoring.events.RAISE, self._on_raise)
        sys.monitoring.set_events(MONITORING_TOOL_ID, sys.monitoring.events.RAISE)

    def _on_raise(self, code: CodeType, offset: int, error: BaseException) -> None:
        if isinstance(error, IGNORED_ERRORS) or not is_submitted(sys._getframe(1).f_globals):
            return
        with suppress(Exception):  # The error's own `__str__` may fail, which must not replace it.
            for event in () if is_refusal(error) else self._list_events(error):
                self.send_event(event)

    def _list_events(self, error: BaseException) -> Iterator[str]:
        yield from classify_error(type(error).__name__, str(error))
        yield from (f"name {name} {MISSING}" for name in self._list_missing_names(error))
        if isinstance(error, TypeError):
            for function, class_name in CALLABLE_NAME.findall(str(error)):
                yield from _describe_callables(function or class_name, len(sys.modules))
        elif isinstance(error, SyntaxError) and error.text and error.filename in ("<string>", "<unknown>"):
            yield f"source {error.text.strip()}"  # From `eval` or `exec`.

    def _list_missing_names(self, error: BaseException) -> Iterator[str]:
        match error:
            case ImportError(name=str(module)) if is_standard(module):
                yield f"{module}:{getattr(error, 'name_from', None) or ''}"
            case NameError(name=str(name)):
                yield from (f"{module}:{name}" for module in self.global_modules)
            case AttributeError(name=str(name), obj=ModuleType() as owner):
                if is_standard(owner.__name__):
                    yield f"{owner.__name__}:{name}"
            case AttributeError(name=str(name), obj=owner):
                for base in (owner if isinstance(owner, type) else type(owner)).__mro__:
                    if is_standard(base.__module__) and not hasattr(base, name):
                        yield f"{base.__module__}:{base.__qualname__}.{name}"


@cache
def _describe_callables(name: str, module_count: int) -> list[str]:
    """Return an event for each function, class or method called `name` in the imported standard modules.

    `module_count` invalidates the cache after an import.
    """
    *qualifiers, attribute = name.split(".")
    events = {}
    for module_name, module in list(sys.modules.items()):
        if not is_standard(module_name) or not isinstance(module, ModuleType):
            continue
        owners = {key: value for key, value in vars(module).items() if isinstance(value, type)}
        for key, owner in {"": module, **owners}.items():
            value = vars(owner).get(attribute)
            is_match = not qualifiers or qualifiers[-1] in (key, module_name.rpartition(".")[2])
            if is_match and (callable(value) or isinstance(value, classmethod)) and id(value) not in events:
                path = f"{key}.{attribute}".lstrip(".")
                events[id(value)] = f"name {module_name}:{path} {describe_object(getattr(owner, attribute))}"
    return list(events.values())[:MAX_CALLABLES]
