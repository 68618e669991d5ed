"""The ways in which this sandbox differs from plain Python, and when one may be the cause of a fault.

Such a fault is not charged: its exercise has no score. So a doubt earns nothing, whoever raises it.
"""

import re
from collections.abc import Iterator

from ..engine.results import Fault
from ..engine.settings import Circumstances
from ..worker.wasm_errors import classify_error
from .host_python import list_differences

WAY_OUT = "Grade this submission on Linux, in the project's container or on Gradescope, or give an override."
EVENTS = {
    "threads": "it has no threads",
    "memory": "arrays take up all their memory there, even where they are untouched",
    "crash": "its Python crashes on some things that others survive",
    "overflow": "an integer overflowed, as NumPy's default integer has only 32 bits there",
    "32-bit": "it is a 32-bit system",
    "unsupported": "it lacks part of Python",
    "lazy-import": "it runs a lazy import at once",
}
MATRIX_PRODUCT = re.compile(r"@|\b(dot|matmul|tensordot|inner|einsum|linalg|cov|corrcoef)\b")


def doubt(fault: Fault, circumstances: Circumstances) -> str | None:
    if cause := next(_causes(fault, circumstances), None):
        return f"Not graded, as the WebAssembly sandbox may be to blame: {cause}. {WAY_OUT}"
    return None


def _causes(fault: Fault, circumstances: Circumstances) -> Iterator[str]:
    # A top-level statement that was skipped can cause any fault, and can hide a definition.
    yield from list_differences(circumstances.loading_events, circumstances.sources)
    if fault.code == "unstarted":
        return
    yield from list_differences(circumstances.events, circumstances.sources)
    is_error, is_stop = fault.code in ("raised", "not-loaded"), fault.code == "stopped"
    # Demo code that could not run leaves a name undefined. It does not make a function's answer wrong.
    events = {*circumstances.events, *(circumstances.loading_events if is_error or is_stop else ())}
    if is_error:  # It may have been raised outside the submission's frames.
        events.update(classify_error(fault.params["type"], fault.params["detail"]))
    for event in sorted(events):
        if library := re.fullmatch(r"library (\w{1,60})", event):
            yield f"it lacks {library[1]}"
        elif event in EVENTS:
            yield EVENTS[event]
    if fault.code == "timed-out":
        # Outside Linux, a worker that is kept waiting by a busy machine looks like one that sleeps.
        if "idle" in events and "sleep" not in events:
            yield "it got no time on a busy machine, so first run this again"
        # The limit allows for Python's loops. Without a place, the time went on one call into NumPy or C.
        if "idle" not in events and (not fault.place or MATRIX_PRODUCT.search(fault.place)):
            yield "some operations are far slower there"
