#!/usr/bin/env bash
# Gradescope runs this as root, once, to build the image. Its own driver needs the system's Python as it is,
# so Python 3.15 and all libraries go into python/.
set -euo pipefail
umask 022 # Student code runs as another user, who must be able to read the libraries.

root=$(dirname "$(realpath "$0")")
root=${root%/source}
[[ -f $root/source/assignment.txt ]] || root=/autograder
cd "$root"

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
  echo "setup.sh needs Python 3.10 or later, not $(python3 -V). Choose the base image Ubuntu 22.04." >&2
  exit 1
fi
version=$(python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])')

packages=() # From the distribution.
python3 -c 'import ensurepip' 2>/dev/null || packages+=("python$version-venv")
python3 -c 'import ctypes; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null || packages+=(libseccomp2)
if grep -qx matlab source/languages.txt; then
  command -v octave-cli >/dev/null || packages+=(octave)
fi
if ((${#packages[@]})); then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${packages[@]}"
fi

# py-rattler installs conda-forge's Python. The installer and its caches stay out of the image.
installer=$(mktemp -d)
trap 'rm -rf "$installer"' EXIT
python3 -m venv "$installer"
"$installer/bin/python" -I -m pip install --only-binary :all: py-rattler==0.30.2
rm -rf python
"$installer/bin/python" -I - "$root/python" "$installer/cache" <<'PYTHON'
import asyncio
import sys
from pathlib import Path

import rattler


async def install_python(prefix, cache_directory):
    records = await rattler.solve(
        ["conda-forge"],
        ["python 3.15.*", "pip"],
        gateway=rattler.Gateway(cache_dir=cache_directory / "repodata"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=cache_directory / "packages", show_progress=False)


asyncio.run(install_python(*map(Path, sys.argv[1:])))
PYTHON

python=$root/python/bin/python
libraries=$("$python" -I -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
export PIP_ROOT_USER_ACTION=ignore PIP_NO_CACHE_DIR=1
"$python" -I -m pip install --no-deps --only-binary :all: --no-compile --requirement source/requirements.txt
if [[ -s source/libraries.txt ]]; then
  "$python" -I -m pip install --prefer-binary --no-compile --constraint source/requirements.txt --requirement source/libraries.txt
fi
"$python" -I -m pip check
cp -R source/treegrade "$libraries"
chmod go-rwx source "$libraries/treegrade"

# Each submission gets a new container, which would otherwise compile everything again.
# A course's library may ship a file that is not meant for this Python.
"$python" -I -m compileall -q -j 2 -x '/(tests?|pip|setuptools)/' "${libraries%/*}" || [[ -s source/libraries.txt ]]

# A broken installation should fail the build, and not the first student.
OPENBLAS_NUM_THREADS=1 "$python" -I - "$(<source/assignment.txt)" <<'PYTHON'
import sys
from pathlib import Path

import gradescope_utils.autograder_utils.json_test_runner, pandas, pyseccomp, scipy.stats
import treegrade.staff.gradescope.__main__
from treegrade.engine.submission import Submission
from treegrade.staff.course import load_course

assignment = sys.argv[1]
course = load_course(Path("source/course.toml"), assignment)
# The reference is ours, and the kernel that builds the image need not be the one that grades.
with course.grader(assignment, trusted=True) as grader:
    report = grader.grade(Submission("reference", course.reference(assignment)))
if faults := [f"{each.name}: {fault.text}" for each in report.exercises for fault in each.faults]:
    sys.exit("\n".join(["The reference solution fails here. Check `limits` and `forbidden` in the course file.", *faults]))
print("treegrade is installed, and the reference solution passes.")
PYTHON
