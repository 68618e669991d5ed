"""Shows a call on a large input by the short expression that builds it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ..checks import Wrong


@contextmanager
def shown_as(call: str | None) -> Iterator[None]:
    try:
        yield
    except Wrong as wrong:
        raise Wrong(replace(wrong.fault, call=call)) from None
