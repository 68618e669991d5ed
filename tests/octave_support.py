"""What the tests of MATLAB submissions share."""

import re
import subprocess

from support import ROOT, require

from treegrade.octave.program import find_octave

# Words of Python, or of the conventions that the Python stubs have.
PYTHONIC = re.compile(
    r"Python|NumPy|\bnp\.|\.py\b|x\[|\(n,\)|maxdepth=|\b(?:None|X|axis|floats?|nan|inf)\b|\bdepth \d|"
    r"\b(?:[Rr]ow|[Cc]olumn|[Nn]ode|[Pp]oint|level) 0\b|\b(?:[Aa]|[Tt]he) list\b(?! of labels)"
)
MATLAB = {path.name: path.read_text() for path in (ROOT / "reference/ensembles-matlab").glob("*.m")}


def require_octave():
    require(find_octave(), "GNU Octave is not installed")


def run_octave(script, folder):
    """What a script prints when it is typed into a plain Octave that has the given functions."""
    require_octave()
    command = [find_octave(), "--norc", "--quiet", "--path", ROOT / "student_template/ensembles-matlab"]
    (folder / "typed.m").write_text(script)
    done = subprocess.run([*command, "typed.m"], cwd=folder, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


def evaltree_that(statement):
    """A right evaltree.m that first runs one more line, its fourth."""
    return MATLAB["evaltree.m"].replace("predictions = zeros", f"{statement}\npredictions = zeros")
