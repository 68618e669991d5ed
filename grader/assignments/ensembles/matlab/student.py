"""Lets the checks call MATLAB functions as if they kept the Python contract."""

from dataclasses import replace
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from ....engine.checks import Referred, Wrong
from ....engine.languages import StandIns
from ....engine.process.workers import WorkerFactory
from ....engine.results import Fault
from ....engine.submission import Submission
from ....octave.student import OctaveStudent
from ....octave.values import is_matrix, show, show_call
from . import formats, models
from .cases import relabelled
from .formats import PAIRS, Trainer
from .interface import FUNCTIONS, SIGNATURES, interface, read_model
from .layouts import Layout
from .matrices import due_alphas, untrimmed

FOLDER = Path(str(files("treegrade.student_template"))) / "ensembles-matlab"
HELPERS = "id3tree", "evaltree"  # What a trainer is built on.
# What the repair of a transposed vote asks for. Here that is the model, in the layout that is read best.
TURNED = ":stacks_transposed"
# The codes of the faults that show the whole result.
ABOUT_THE_RESULT = (
    "wrong-result-type",
    "one-child",
    "no-such-column",
    "column-reused",
    "no-such-feature",
    "not-finite",
    "too-many-nodes",
)


class MatlabStudent(OctaveStudent):
    graded = FUNCTIONS
    given = FOLDER / "entropysplit.m", FOLDER / "analyze.m"
    toolbox = FOLDER / "randsample.m", FOLDER / "datasample.m"
    harnesses = (Path(__file__).with_name("trimmed.m"),)

    def __init__(self, workers: WorkerFactory, submission: Submission, stand_ins: StandIns) -> None:
        super().__init__(workers, submission, stand_ins, interface(self._layout))
        self.trainers = {
            kind: [Trainer(pair, partial(self._probe_with, each)) for each in ((), HELPERS)]
            for kind, pair in PAIRS.items()
        }
        self.layouts: dict[
            tuple[str, tuple[str, ...], bool], Layout
        ] = {}  # By kind of model, and by stand-ins.
        self.is_turned = False
        self.returned: Any = None
        self.unseen: list[float] = []  # The last call's alphas, if its model had no place for them.

    def fit(self, case: Any) -> Any:
        return relabelled(case)

    def _call(self, name: str, args: tuple[Any, ...], via: str | None, seconds: float) -> Any:
        self.is_turned, self.unseen = (via or "").endswith(TURNED), []
        return super()._call(name, args, via, seconds)

    def _run(self, name: str, args: tuple[Any, ...], via: str | None, seconds: float) -> Any:
        self.last_call = name, args
        return super()._run(name, args, None if SIGNATURES[name].result == "row" else "trimmed", seconds)

    def _probe(self, name: str, *args: Any) -> Any:
        return self._run(name, args[: len(SIGNATURES[name].arguments)], None, self.limits.call_seconds)

    def _result(self, name: str, args: tuple[Any, ...], given: tuple[Any, ...], value: Any) -> Any:
        self.returned = value
        if name == "evalboost" and (model := models.read(given[0], True)) and not model.alphas:
            self.unseen = [alpha for alpha, _ in args[0]]
        if SIGNATURES[name].result == "row":
            return _predictions(value, len(args[1]))
        if is_matrix(value) and np.array_equal(value, given[0]):
            return args[0]  # Not a format of the student's own, but a slip.
        if SIGNATURES[name].result == "boost":
            return read_model(
                value, True, partial(due_alphas, np.asarray(args[0]), np.asarray(args[1])), *args[2:3]
            )
        return super()._result(name, args, given, value)

    def _layout(self, kind: str) -> Layout:
        key, pair = (kind, tuple(self.stand_ins), self.is_turned), PAIRS[kind]
        if key not in self.layouts and self.is_turned:
            self.layouts[key] = formats.best_read(pair, pair.usual, self._probe)
        elif key not in self.layouts:
            self.layouts[key] = formats.choose(pair, self.trainers[kind], self._probe)
        return self.layouts[key]

    def _probe_with(self, stand_ins: tuple[str, ...], name: str, *args: Any) -> Any:
        before, self.stand_ins = self.stand_ins, stand_ins
        try:
            self.server.begin_call(self.seed)
            return self._probe(name, *args)
        finally:
            self.stand_ins = before

    def _stand_in(self, name: str, request: dict[str, Any]) -> Any:
        try:
            return super()._stand_in(name, request)
        except Referred:
            raise ValueError("the model holds no trees") from None
        except Wrong:  # Its words are about a result, and count from 0.
            raise ValueError("a tree is not a valid tree matrix") from None
        except TypeError:
            raise ValueError("one is missing, or of the wrong kind") from None

    def with_evidence(self, fault: Fault) -> Fault:
        if self.last_call is None:
            return fault
        if fault.code in ABOUT_THE_RESULT:
            fault = replace(fault, got=show(untrimmed(self.returned)))
        call = show_call(*self.last_call)
        if self.unseen:
            call += f"\n% Your boosttree keeps no alphas. These trees have {show(np.array([self.unseen]))}."
        return super().with_evidence(replace(fault, call=call))


def _predictions(value: Any, points: int) -> Any:
    """The checks see a row as a vector. Any other shape stays, for them to describe."""
    if not is_matrix(value):
        return None
    return value[0] if value.shape == (1, points) else value.item() if value.size == 1 else value
