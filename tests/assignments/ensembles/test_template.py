"""The student template stays in step with the reference."""

import ast
import doctest
import inspect
import re
import sys

import numpy as np
import pytest
from plain_modules import REFERENCE, TEMPLATE, load_modules

reference, template = load_modules(REFERENCE), load_modules(TEMPLATE)

HELPERS = {"grow.py", "vote.py"}
OWN_FILE = ["id3tree", "evaltree", "prunetree", "forest", "evalforest", "boosttree", "evalboost"]
STUBS = [(name, name) for name in OWN_FILE] + [("cart", name) for name in ("update", "bestsplit", "cart")]


def file_names(folder):
    return {path.name for path in folder.iterdir() if path.is_file()}


def public_functions(module):
    functions = inspect.getmembers(module, inspect.isfunction)
    return {name for name, f in functions if f.__module__ == module.__name__ and not name.startswith("_")}


def test_both_have_the_same_files():
    assert file_names(TEMPLATE) - {"README.md"} == file_names(REFERENCE) - HELPERS


@pytest.mark.parametrize("name", ["entropysplit.py", "partners.txt"])
def test_given_files_are_identical(name):
    assert (TEMPLATE / name).read_bytes() == (REFERENCE / name).read_bytes()


def test_no_partner_is_named():
    assert all(line.startswith("#") for line in (TEMPLATE / "partners.txt").read_text().splitlines())


@pytest.mark.parametrize("modules", [template, reference], ids=["template", "reference"])
def test_every_function_has_a_stub(modules):
    files = template.keys() - {"answers", "entropysplit"}
    assert {(file, name) for file in files for name in public_functions(modules[file])} == set(STUBS)


@pytest.mark.parametrize(("file", "name"), STUBS)
def test_signatures_match(file, name):
    stub, solution = getattr(template[file], name), getattr(reference[file], name)
    assert inspect.signature(stub) == inspect.signature(solution)


@pytest.mark.parametrize(("file", "name"), STUBS)
def test_stubs_are_untouched(file, name):
    [function] = ast.parse(inspect.getsource(getattr(template[file], name))).body
    assert ast.get_docstring(function)
    assert [ast.unparse(statement) for statement in function.body[1:]] == ["raise NotImplementedError"]


@pytest.mark.parametrize(("file", "name"), [*STUBS, ("entropysplit", "entropysplit")])
def test_examples_are_true_of_the_reference(file, name):
    names = {"np": np, name: getattr(reference[file], name)}
    example = doctest.DocTestParser().get_doctest(getattr(template[file], name).__doc__, names, name, file, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(example)
    assert attempted and not failed


def test_the_handout_lists_100_points_in_files_that_exist():
    handout = (TEMPLATE / "README.md").read_text()
    rows = re.findall(r"\| `(\w+)` \| `(\w+\.py)` \| (\d+) \|", handout)
    assert sum(int(points) for _, _, points in rows) == 100
    assert {file for _, file, _ in rows} == {f"{name}.py" for name in template if name != "entropysplit"}

    written = re.findall(r"(\w+) \((\d+) points\) -", (TEMPLATE / "answers.py").read_text())
    assert written == [(name, points) for name, file, points in rows if file == "answers.py"]


def test_loading_leaves_no_trace():
    path = list(sys.path)
    modules = load_modules(REFERENCE)
    assert sys.path == path
    assert not any(sys.modules.get(name) is module for name, module in modules.items())
