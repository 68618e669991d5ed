"""The confined reference earns full marks wherever the interpreter and its packages are installed."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from support import EVALTREE, require

# It imports late, and draws text, for which Matplotlib resolves the paths of its fonts and its cache.
SOURCE = """
def evaltree(T, X, drawn=[]):
    import decimal, matplotlib.pyplot as plt, os
    if not drawn:
        drawn.append(plt.title("Tree"))
        plt.savefig(os.path.abspath("tree.png"))
        assert os.path.getsize("tree.png")
    return predict(T, X)
""" + EVALTREE.replace("def evaltree", "def predict")


def link_prefix(home, base_prefix):
    """As pyenv and uv do: a symbolic link in the home directory, to an installation elsewhere."""
    (home / "python").symlink_to(base_prefix)
    return home / "python"


def link_through_home(home, base_prefix):
    """A chain of links, of which only the middle one is in the home directory."""
    (home.parent / "public").symlink_to(link_prefix(home, base_prefix))
    return home.parent / "public"


def copy_prefix(home, base_prefix):
    """As conda does: the whole installation in the home directory."""
    ignored = shutil.ignore_patterns("site-packages", "test", "share", "include", "*.a")
    return shutil.copytree(base_prefix, home / "python", symlinks=True, ignore=ignored)


@pytest.mark.parametrize("create_prefix", [link_prefix, link_through_home, copy_prefix])
def test_python_below_a_private_home_directory(tmp_path_factory, create_prefix):
    require(sys.platform == "linux", "confinement needs Linux")
    require(sys.base_prefix != "/usr", "the system's Python cannot be relocated")
    (home := tmp_path_factory.mktemp("layout") / "home").mkdir(0o700)
    prefix = create_prefix(home, Path(sys.base_prefix).resolve())
    subprocess.run([prefix / "bin/python3", "-m", "venv", "--without-pip", home / "venv"], check=True)
    packages = next(home.glob("venv/lib/*/site-packages"))
    packages.rmdir()
    packages.symlink_to(sysconfig.get_path("purelib"))
    (home / "evaltree.py").write_text(SOURCE)
    (home / "course.toml").write_text("[limits]\ncall_seconds = 20\n")  # For the cache of fonts.
    command = [
        home / "venv/bin/python",
        "-m",
        "treegrade",
        "grade",
        "evaltree.py",
        "--only=evaltree",
        "--json",
    ]
    environment = os.environ | {"TMPDIR": str(home)}
    result = subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["score"] == 5, result.stdout
