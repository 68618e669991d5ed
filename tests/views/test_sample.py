import re

from click.testing import CliRunner
from support import ROOT

from treegrade.cli import main
from treegrade.version import checks_version


def test_the_report_of_the_flawed_sample(snapshot):
    """When a check's wording changes on purpose, run with --snapshot-update and read the difference."""
    output = CliRunner().invoke(main, ["grade", str(ROOT / "examples/flawed")]).stdout
    # How many operations a variance takes depends on NumPy's version.
    output = re.sub(
        r"[\d,]+(?= operations for| for 128)|(?<=yours  )#+ [\d,]+|(?<=linear )-+ [\d,]+", "N", output
    )
    assert output.replace(checks_version(), "VERSION") == snapshot
