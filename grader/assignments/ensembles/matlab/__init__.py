"""Part 3 in MATLAB. The checks stay as they are: values and words are converted at the boundary."""

from functools import partial

from ....engine.languages import Language
from ....octave.program import OctaveRuntime
from ....octave.sources import Sources
from .interface import FUNCTIONS
from .student import MatlabStudent
from .wording import reworded

MATLAB = Language(
    "matlab",
    ".m",
    "MATLAB.md",
    FUNCTIONS,
    (*MatlabStudent.given, *MatlabStudent.toolbox),
    lambda submission: Sources(submission.files, FUNCTIONS).found,
    partial(OctaveRuntime, MatlabStudent),
    reworded,
)
