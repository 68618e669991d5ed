"""Finds out whether this Python has the syntax or the name on which the sandbox's Python failed.

The events come from `worker/wasm_errors.py`. No code of a submission's is executed.
"""

import ast
import re
import subprocess
import sys
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any

from ..engine.limits import GraderError
from ..worker import statements, wasm_api
from ..worker.wasm_errors import list_syntax_events
from . import runtime

NAME_EVENT = re.compile(r"name ([\w.]+:[\w.]*) (.+)", re.ASCII)
DESCRIBE_TIMEOUT = 60  # Seconds.


def list_differences(events: Collection[str], sources: Mapping[str, str]) -> Iterator[str]:
    """Yield a cause for each event that this Python would not have sent."""
    python = f"its Python {runtime.PYTHON}"
    for event in sorted(events):
        kind, _, argument = event.partition(" ")
        if kind == "source" and _parse_quietly(partial(ast.parse, argument)):
            yield f"{python} lacks syntax that a string of code uses"
        elif kind == "syntax":
            failed_path = argument.partition(" ")[2]
            for path, source in sources.items():  # A notebook may write files, whose paths are under its own.
                if f"{failed_path}/".startswith(f"{path}/") and event not in _list_host_events(path, source):
                    yield f"{python} lacks syntax that {path} uses"
    reported = {match[1]: match[2] for event in sorted(events) if (match := NAME_EVENT.fullmatch(event))}
    for name, description in _describe_names(tuple(reported)).items() if reported else ():
        if set(description.split()) - {wasm_api.MISSING, *reported[name].split()}:
            dotted_name = name.removeprefix("builtins:").replace(":", ".").rstrip(".")
            is_missing = reported[name] == wasm_api.MISSING
            yield f"it lacks {dotted_name}" if is_missing else f"{dotted_name} differs in {python}"


def _parse_quietly(parse: Callable[[], Any]) -> Any:
    """Return the result of `parse`, or None if the source is invalid."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return parse()
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None


@lru_cache(64)
def _list_host_events(path: str, source: str) -> set[str]:
    return list_syntax_events(_parse_quietly(partial(statements.read, path, source)) or ())


@lru_cache(1024)
def _describe_names(names: tuple[str, ...]) -> dict[str, str]:
    """It runs in an isolated interpreter, where only the standard library can be imported."""
    command = [sys.executable, "-I", "-S", wasm_api.__file__, *names]
    try:
        process = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=DESCRIBE_TIMEOUT
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise GraderError(f"Could not look up names in the standard library: {error}") from error
    return dict(zip(names, process.stdout.decode().splitlines(), strict=True))
