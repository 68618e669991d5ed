"""Repairs whose mend runs in the worker, between a check's harness and the student's function."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ...engine.checks import Repair, Wrong, proof_by
from ...engine.results import Diagnosis
from ...engine.student import Student
from . import mends
from .harness import Function

Proof = Callable[[Student], bool]
IN_LOOP = "as when `return` is inside the loop. Move it after the loop."


def via(mend: Function, harness: str | None = None) -> str:
    """The `via` of a call through this harness and then the mend."""
    steps = harness.partition(":")[2].removeprefix("CHAIN.") + "." if harness else ""
    return f"{mends.__name__}:CHAIN.{steps}{mend.__name__}"


def repair(mend: Function, check: str, label: str, hint: str, proof: Proof | None = None) -> Repair:
    def around(call: Any, *args: Any) -> Any:
        with suppress(Wrong):  # A mend that crashes must not pass for one that took the fault away.
            return call(*args, via=via(mend, call.keywords.get("via")))
        return call(*args)

    return Repair(Diagnosis(label, hint), check, around, proof=proof and proof_by(proof))
