"""Recognizes exceptions that the grading environment caused, so that no student is charged for one.

A limitation is a library that cannot be imported, an operation that the sandbox refuses, or a bug in the
worker. The grader leaves an exercise without a score if its failing case met one.
"""

import errno
import sys
import traceback
from collections.abc import Callable, Iterator
from types import CodeType

from .statements import is_submitted

EVENT_PREFIX = "limitation "
MONITORING_TOOL_ID = 4  # Not reserved for debuggers, coverage, profilers or optimizers.
MAX_CHAIN_LENGTH = 20
ENVIRONMENT_ERRNOS = {errno.EPERM, errno.EACCES, errno.ENOSYS, errno.EMFILE, errno.ENOSPC, errno.EIO}

_send_event: Callable[[str], None] = lambda event: None  # noqa: E731


def install_reporter(send_event: Callable[[str], None]) -> None:
    """Report every limitation that reaches the student's code through `send_event`, even a caught one."""
    global _send_event
    _send_event = send_event
    sys.monitoring.use_tool_id(MONITORING_TOOL_ID, "treegrade")
    sys.monitoring.register_callback(MONITORING_TOOL_ID, sys.monitoring.events.RAISE, _inspect_exception)
    sys.monitoring.set_events(MONITORING_TOOL_ID, sys.monitoring.events.RAISE)


def _inspect_exception(code: CodeType, offset: int, error: BaseException) -> None:
    if code.co_name == "<module>" and isinstance(error, ImportError):
        return  # The loader reports a top-level import only if its name is used.
    if (limitation := _describe_limitation(error)) and is_submitted(sys._getframe(1).f_globals):
        report_limitation(limitation)


def report_limitation(limitation: str) -> None:
    _send_event(EVENT_PREFIX + limitation)


def mark_limitation[E: BaseException](error: E, limitation: str | None) -> E:
    """Attach the description `limitation` to `error`, and return `error`."""
    vars(error)["limitation"] = limitation
    return error


def find_limitation(error: BaseException) -> str | None:
    """Return the limitation that caused `error` or an exception in its chain."""
    return next(filter(None, map(_describe_limitation, _walk_chain(error))), None)


def _describe_limitation(error: BaseException) -> str | None:
    if isinstance(error, OSError) and type(error.errno) is int and error.errno in ENVIRONMENT_ERRNOS:
        return f"{type(error).__name__}: {error}"
    if type(error) is ImportError and error.path and _is_library(str(error.name)):
        return f"ImportError: {str(error).partition(' (')[0]}"  # This version of it lacks the name.
    limitation = vars(error).get("limitation")
    return limitation if isinstance(limitation, str) else None


def _is_library(name: str) -> bool:
    is_standard = name.partition(".")[0] in sys.stdlib_module_names
    return not is_standard and name in sys.modules and not is_submitted(vars(sys.modules[name]))


def _walk_chain(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(MAX_CHAIN_LENGTH):
        if error is not None:
            yield error
            error = error.__cause__ or error.__context__


def is_worker_bug(error: BaseException) -> bool:
    """Return whether `error` was raised with only the worker's frames on its traceback.

    The exempt types are those that a student's signature, missing method, syntax or result causes there.
    """
    is_exempt = isinstance(error, TypeError | AttributeError | SyntaxError | RecursionError | MemoryError)
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    is_in_worker = all(frame.f_globals.get("__package__") == __package__ for frame in frames)
    return isinstance(error, Exception) and not is_exempt and is_in_worker
