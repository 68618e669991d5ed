"""A submission's MATLAB functions, called in one Octave worker for as long as that lives."""

import re
from collections.abc import Collection
from pathlib import Path, PurePath
from typing import Any

from ..engine.checks import Referred, Wrong
from ..engine.interface import Interface
from ..engine.languages import StandIns
from ..engine.process.client import Client
from ..engine.process.connection import Connection
from ..engine.process.student import WorkerStudent
from ..engine.process.workers import WorkerFactory
from ..engine.results import Diagnosis, Fault
from ..engine.submission import Submission
from .program import lay_out
from .sources import Sources
from .values import contents, is_cell, is_matrix, received

PARSE_ERROR = re.compile(
    r"(?:parse|syntax) error(?: near line (\d{1,9})(?:, column \d+)? (?:of|in) file .*?(\w+)\.m)?:?\s*(.*)"
)
NO_VALUE = (
    "value on right hand side of assignment is undefined"  # Octave 10, of an output that was never set.
)
# How Octave's message goes on when the undefined name is one of MATLAB's functions.
LACKING = re.compile(r"The \W?(\w+)\W? function (?:is not yet implemented|belongs to the)")
# What newer MATLAB takes, and Octave fails on with an error that does not say so.
NEW_OPTION = re.compile(
    r"""\b(?:sum|prod|max|min|mean|median|mode|any|all)\(.*, *(['"](?:all|omitnan)['"])"""
)
OPTION_ERROR = re.compile(
    r"unrecognized type argument|wrong type argument '\w*string'|DIM must|Invalid call to"
)
ARGUMENTS_BLOCK = re.compile(r"^[ \t]*arguments[ \t]*(?:%.*)?$", re.M)
UNREADABLE = "Octave cannot read it: {detail}"
SYNTAX = Diagnosis(
    "syntax-error", "Octave cannot read this file. Look at that line, and for a missing `end`."
)


class OctaveStudent(WorkerStudent):
    """Takes and gives MATLAB's values. An assignment's interface converts them for its checks."""

    graded: Collection[str]
    given: Collection[Path]  # They replace the student's files of the same name.
    toolbox: Collection[Path] = ()  # The student's own files replace these, as they would in MATLAB.
    harnesses: Collection[Path] = ()  # For `via`, which here gets a call's result.

    def __init__(
        self, workers: WorkerFactory, submission: Submission, stand_ins: StandIns, interface: Interface
    ) -> None:
        super().__init__(workers, submission, stand_ins, interface)
        self.sources = Sources(submission.files, self.graded)
        self.written, self.notes = self.sources.written, self.sources.notes

    def _start(self) -> Connection:
        toolbox = (path for path in self.toolbox if path.stem not in self.sources.files)
        given = [*self.given, *toolbox, *self.harnesses]
        return self.workers.connect(lay_out(self.sources.runnable(), given, self.graded))

    def _load(self, client: Client) -> bool:
        client.watch.allow(self.limits.import_seconds, self.limits.sleep_seconds)
        client.send({"action": "replace", "stand_ins": tuple(self.stand_ins)})
        client.receive(float("inf"))
        return True

    def _stand_in(self, name: str, request: dict[str, Any]) -> Any:
        args = received(request["args"])
        return self.server.call(name, contents(args) if is_cell(args) else [], {})

    def _run(self, name: str, args: tuple[Any, ...], via: str | None, seconds: float) -> Any:
        request = {"action": "call", "name": name, "args": args, "via": via, "seed": self.seed}
        reply = self._request(request, seconds)
        if "failure" in reply:
            raise self._failure(name, received(reply["failure"]))
        return received(reply.get("value"))

    def _failure(self, called: str, failure: Any) -> Wrong | Referred:
        text, *frames = (contents(failure) if is_cell(failure) else []) or [""]
        text = text[:1000] if isinstance(text, str) else ""
        if lacking := LACKING.search(" ".join(text.split())):
            return _lacks(f"calls {lacking[1]}")
        parse = PARSE_ERROR.match(text)
        stack = [(parse[2], int(parse[1]))] if parse and parse[1] else []
        stack += [
            (PurePath(file).stem, int(line.item()))
            for file, line in zip(frames[::2], frames[1::2], strict=False)
            if isinstance(file, str) and PurePath(file).parent.name == "work"
            if is_matrix(line) and line.size == 1 and 0 < line.item() < 2**31
        ]
        name, line = next((frame for frame in stack if frame[0] in self.sources.files), ("", 0))
        place = self.sources.place(name, line)
        if place and (parse or "undefined" in text) and ARGUMENTS_BLOCK.search(self.sources.files[name].code):
            return _lacks("has an `arguments` block", place)
        if parse:
            place = place if parse[1] else None
            params = {"type": "", "detail": parse[3] or "syntax error"}
            return Wrong(Fault(UNREADABLE, code="not-loaded", params=params, place=place, diagnosis=SYNTAX))
        if OPTION_ERROR.search(text) and (option := NEW_OPTION.search(place or "")):
            return _lacks(f"uses the option {option[1]}", place)
        message = re.sub(r" near line \d+, column \d+", "", text.strip().partition("\n")[0])
        if fault := self._no_output(called, message, len(stack), place):
            return Wrong(fault)
        params = {"type": "an error", "detail": message}
        return Wrong(Fault("It raised {type}: {detail}", code="raised", params=params, place=place))

    def _no_output(self, called: str, message: str, depth: int, place: str | None) -> Fault | None:
        output = self.sources.files[called].output if called in self.sources.files else None
        if message.endswith("called with too many outputs") and depth <= 1 and not output:
            return Fault("Its first line names no output.", code="no-output")
        # Octave names the last line that ran, which then has nothing to do with the output.
        code = (place or "").partition(": ")[2]
        is_read = re.search(rf"\b{output}\b", code) and not code.startswith("function")
        is_unassigned = message == NO_VALUE and depth == 0
        if is_unassigned or (message == f"'{output}' undefined" and depth <= 1 and not is_read):
            return Fault("It never sets its output, {name}.", code="no-output", params={"name": output})
        return None


def _lacks(feature: str, place: str | None = None) -> Referred:
    message = "It {feature}, which MATLAB has and Octave lacks."
    return Referred(Fault(message, code="octave-lacks", params={"feature": feature}, place=place))
