"""However its release is spelt, a kernel without Landlock leads to the fallback."""

import subprocess
import sys

import pytest
from support import require

WITHOUT_LANDLOCK = """
import errno, pathlib, platform, sys, pyseccomp
from treegrade.worker.confine.files import build_ruleset

platform.release = lambda: sys.argv[1]
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(getattr(errno, sys.argv[2])), "landlock_create_ruleset")
rules.load()
print(build_ruleset(pathlib.Path(), [], []))
"""


@pytest.mark.parametrize(
    ("release", "error"),
    [("6.12.43+deb13-amd64", "ENOSYS"), ("6.1.21+", "EOPNOTSUPP"), ("5.14.0_1.el9", "EPERM")],
)
def test_there_is_no_ruleset(release, error):
    require(sys.platform == "linux", "confinement needs Linux")
    assert subprocess.check_output([sys.executable, "-c", WITHOUT_LANDLOCK, release, error]) == b"None\n"
