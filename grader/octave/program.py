"""Finds Octave, and lays out the folder in which it runs."""

import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path

from ..engine.languages import StandIns
from ..engine.limits import GraderError, Stopped, WorkerError
from ..engine.process.client import Client
from ..engine.process.launch import Interpreter
from ..engine.process.workers import WorkerFactory
from ..engine.settings import Settings
from ..engine.student import Student
from ..engine.submission import Submission
from .values import contents, encoded, received

WORKER = Path(__file__).parents[1] / "worker" / "octave"
SLOWNESS = 3  # Octave runs a loop some times slower than Python does, and far slower than MATLAB.
OPTIONS = ("--norc", "--no-history", "--no-line-editing", "--quiet", "--eval", "treegrade_serve")
MISSING = (
    "MATLAB code is graded with GNU Octave, which is not installed. Get it with `sudo apt install octave` "
    "or `brew install octave`, or from octave.org, so that `octave-cli` is on the PATH. Then run this again."
)
NO_SANDBOX = (
    "Not graded, as the WebAssembly sandbox has no Octave for MATLAB code. "
    "Grade this submission on Linux, in the project's container or on Gradescope, or give an override."
)
# There is no screen to draw on, and nobody to wait for.
IDLE = """
    axes axis bar barh box cla clc clf close colorbar colormap contour contourf drawnow errorbar figure gca
    gcf grid gscatter histogram hold image imagesc imshow keyboard legend line loglog mesh pause plot plot3
    print saveas savefig scatter scatter3 semilogx semilogy set sgtitle shg stairs stem subplot surf text
    title treeplot waitbar xlabel xlim xline xticks ylabel ylim yline yticks zlabel
""".split()  # noqa: SIM905
# Octave's own display is a method of each class, which only another method can replace.
DISPLAYED = ("double", "single", "logical", "char", "cell", "struct")
IDLER = "function varargout = {0}(varargin)\n  varargout = num2cell(zeros(1, nargout));\nend\n"
SELF_TEST = (
    "function y = self_test()\n  y = mode(setdiff(repmat(randi(3), 1, 2), 0));\n  assert(y > 0);\nend\n"
)
STAND_IN = "function value = {0}(varargin)\n  value = treegrade_ask('{0}', varargin);\nend\n"


def find_octave() -> str | None:
    return shutil.which("octave-cli")


class OctaveRuntime:
    def __init__(
        self, student: Callable[[WorkerFactory, Submission, StandIns], Student], settings: Settings
    ) -> None:
        self.workers = _open_workers(settings)
        self.new_student = student
        try:
            _run_self_test(self.workers)
        except BaseException:
            self.close()
            raise

    def student(self, submission: Submission, stand_ins: StandIns) -> Student:
        return self.new_student(self.workers, submission, stand_ins)

    def close(self) -> None:
        self.workers.close()


def _run_self_test(workers: WorkerFactory) -> None:
    """Raise WorkerError unless correct code, which needs Octave's own function files, runs in the sandbox."""
    request = {"action": "call", "name": "self_test", "args": (), "via": None, "seed": 0}
    with closing(workers.connect(lay_out({"self_test": SELF_TEST}, (), ()))) as connection:
        limits = connection.limits
        try:
            reply = Client(connection, dict).request(request, limits.import_seconds, limits.sleep_seconds)
        except Stopped as stop:
            raise WorkerError(f"Correct MATLAB code {stop} in Octave.") from stop
    if "failure" in reply:
        raise WorkerError(f"Correct MATLAB code fails in Octave: {contents(received(reply['failure']))[0]}")


def _open_workers(settings: Settings) -> WorkerFactory:
    if settings.sandbox:
        raise GraderError(NO_SANDBOX)
    if not (octave := find_octave()):
        raise GraderError(MISSING)
    path = Path(octave).resolve()
    home = path.parents[1]
    readable = [str(home / folder) for folder in ("lib", "lib64", "libexec/octave", "share/octave")]
    # An Octave that was built for another place, as conda's is, must be told where its own files are.
    environment = {"OCTAVE_HOME": str(home)} if (home / "share/octave").is_dir() else {}
    program = Interpreter(
        "Octave", [str(path), *OPTIONS], readable, lambda message: encoded(message).encode(), environment
    )
    limits = replace(settings.limits, call_seconds=SLOWNESS * settings.limits.call_seconds)
    return WorkerFactory(replace(settings, limits=limits), (), (), program)


def lay_out(work: Mapping[str, str], given: Iterable[Path], graded: Iterable[str]) -> dict[str, bytes]:
    """In Octave's path, stand-ins come first, then the given files, then the student's, then the toolbox."""
    return {
        **_worker(),
        **{f"given/{path.name}": path.read_bytes() for path in given},
        **{f"work/{name}.m": text.encode() for name, text in work.items()},
        **{f"stand_ins/{name}/{name}.m": STAND_IN.format(name).encode() for name in graded},
    }


@cache
def _worker() -> dict[str, bytes]:
    files = {path.relative_to(WORKER).as_posix(): path.read_bytes() for path in WORKER.rglob("*.m")}
    files |= {f"toolbox/@{kind}/display.m": files["toolbox/display.m"] for kind in DISPLAYED}
    return files | {f"toolbox/{name}.m": IDLER.format(name).encode() for name in IDLE}
