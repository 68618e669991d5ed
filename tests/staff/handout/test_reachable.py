"""A pack holds all the code that its checks can reach, and no other."""

import re
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner
from support import ROOT

from treegrade.cli import main
from treegrade.staff.handout.reachable import reachable

pytestmark = pytest.mark.slow

PACKAGE = {
    "__init__.py": "",
    "api.py": "from .judge import grow, verify\nfrom .other import unused\n",
    "other.py": "def unused(): ...\n",
    "judge/__init__.py": (
        "from . import rules\n\n\n"
        "def grow():\n    from ..lazy import late\n\n\n"
        "def verify():\n    return _helper(), f'{__package__}.harness:run'\n\n\n"
        "def _helper():\n    return rules\n"
    ),
    "judge/rules.py": "def add(rule): ...\n\n\n@add\ndef registered(): ...\n",
    "judge/harness.py": "def run(): ...\n\n\ndef by_any_name(): ...\n",
    "lazy.py": "def late(): ...\n\n\ndef never(): ...\n",
}
UNUSED = {
    "ensembles": "Growing total_gini information_gain",
    "generalization": "Growing total_gini winners Boosting pruning_findings",
    "by-hand": "Growing total_gini read_tree Sample",
    "concepts": "Growing read_tree Sample",
    "classifier": "Growth Pruning bagging gradient_boosting best_split read_tree",
    "id3": "Growth Boosting adaboost bagging best_split read_tree",
}
# Loads every module, and names each global that a function reads and its module lacks.
MISSING = """
import builtins, dis, importlib, pathlib
def read(code):
    if code.co_name == "__annotate__":  # Never evaluated, so it may name an import under TYPE_CHECKING.
        return
    yield from (each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL")
    yield from (name for each in code.co_consts if hasattr(each, "co_consts") for name in read(each))
for path in pathlib.Path("treegrade").rglob("*.py"):
    if "student_template" not in path.parts:
        module = importlib.import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
        assert pathlib.Path(module.__file__).samefile(path)
        for name in set(read(compile(path.read_bytes(), path, "exec"))) - {*vars(module), *vars(builtins)}:
            print(path, name)
"""


def cut(*programs, whole=()):
    kept = reachable({path: text.encode() for path, text in PACKAGE.items()}, programs, whole)
    return {path: data.decode() for path, data in kept.items()}


def test_a_name_brings_only_what_it_uses():
    kept = cut("from treegrade.api import verify")
    assert kept.keys() == PACKAGE.keys() - {"other.py", "lazy.py"}
    assert kept["api.py"] == "from .judge import verify\n"
    assert "def grow" not in kept["judge/__init__.py"] and "def _helper" in kept["judge/__init__.py"]
    assert kept["judge/harness.py"] == PACKAGE["judge/harness.py"]


def test_an_import_inside_a_function_counts():
    assert cut("from treegrade.api import grow")["lazy.py"].strip() == "def late(): ..."


def test_a_lazy_import_counts_and_stays_lazy():
    package = {path: text.encode() for path, text in PACKAGE.items()}
    package["api.py"] = b"lazy from .lazy import late, never\n"
    kept = reachable(package, ["lazy from treegrade.api import late"], ())
    assert (kept["api.py"], kept["lazy.py"].strip()) == (b"lazy from .lazy import late\n", b"def late(): ...")


def test_a_decorated_function_stays_though_nothing_names_it():
    assert "registered" in cut("from treegrade.judge.rules import add")["judge/rules.py"]


@pytest.mark.parametrize(
    "program",
    ["import treegrade.api", "from treegrade import api", "from treegrade.api import *", "'treegrade.api:x'"],
)
def test_a_module_that_is_taken_whole_stays_as_it_is(program):
    assert cut(program)["api.py"] == PACKAGE["api.py"]
    assert cut(program) == cut(whole=["api.py"])


def test_other_programs_reach_nothing():
    assert cut("!pip install numpy", "from . import staff", "from sklearn import api") == {}


@pytest.mark.parametrize("name", UNUSED)
def test_a_pack_lacks_what_it_never_uses_and_passes_the_reference(name, tmp_path):
    example = ROOT / "examples" / name
    choice = ["--course", str(example / "course.toml")] if example.exists() else ["--assignment", name]
    assert CliRunner().invoke(main, ["handout", str(tmp_path), *choice]).exit_code == 0
    code = "\n".join(path.read_text("utf-8") for path in tmp_path.glob("course/treegrade/**/*.py"))
    assert not {*re.findall(r"^(?:def|class) (\w+)", code, re.MULTILINE)} & {*UNUSED[name].split()}

    def python(folder, *args):
        done = subprocess.run([sys.executable, *args], cwd=folder, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    assert python(tmp_path / "course", "-c", MISSING) == (0, "")
    reference = example / "hw/reference" if example.exists() else ROOT / "reference" / name
    shutil.copytree(reference, tmp_path, dirs_exist_ok=True)
    status, output = python(tmp_path, "check.py")
    assert status == 0, output
