"""What is matched and what is not. The solutions are those of the benchmark's fictional class."""

import ast
import json
import shutil
import sys
from functools import partial
from random import Random
from textwrap import indent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import BASE, EVALTREE, ROOT

from treegrade.files import read_folder
from treegrade.pack.contents import COPY
from treegrade.staff.copying.code import MAX_CHARACTERS, code_of
from treegrade.staff.copying.fingerprints import Fingerprints
from treegrade.staff.copying.search import Work, search
from treegrade.staff.copying.sources import library
from treegrade.staff.copying.tokens import tokenize
from treegrade.staff.course import load_course
from treegrade.staff.course.definition import Course
from treegrade.staff.handout.build import build

sys.path.append(str(ROOT / "benchmarks"))
from disguises import as_notebook, disguised

pytestmark = pytest.mark.slow

LIBRARY = library(Course(), "ensembles")
REFERENCE, PACK, KNOWN = "the reference solution", "the student pack's code", "the known solutions"


def code_in(folder):
    return code_of(dict(read_folder(ROOT / folder)))


CLASS = {path.name: code_in(path) for path in sorted((ROOT / "benchmarks/solutions").iterdir())}


def findings(students, among=LIBRARY, **extras):
    works = [
        Work(
            name,
            partial(code_of, {path: text.encode() for path, text in files.items()}),
            **extras.get(name, {}),
        )
        for name, files in students.items()
    ]
    return search(works, among)


def pairs(students, among=LIBRARY, **extras):
    return {(match.first, match.second) for match in findings(students, among, **extras).matches}


def prints(path, text):
    return Fingerprints({path: text}).distinct.tolist()


def test_independent_solutions_match_nothing_together_or_alone():
    assert not pairs(CLASS)
    assert not any(pairs({name: files}) for name, files in CLASS.items())


@pytest.mark.parametrize("author", CLASS)
def test_a_rewritten_copy_in_a_notebook_is_found(author):
    random = Random(author)
    copy = as_notebook(disguised(CLASS[author], random, rewrite=True), random)
    assert pairs(CLASS | {"copier": copy}) == {(author, "copier")}


def test_a_part_is_found_and_shown_beside_its_original():
    taken = disguised({"id3tree.py": CLASS["cedar"]["id3tree.py"]}, Random(0))
    [match] = findings(CLASS | {"elm": CLASS["elm"] | taken}).matches
    assert match.flag(0, "elm").endswith("of the code matches elm, in id3tree.")
    [(original, copy)] = match.functions
    assert "".join(original.pieces) in CLASS["cedar"]["id3tree.py"]
    assert "".join(copy.pieces) in taken["id3tree.py"]
    assert "TR[5, j] += 1 + size_left" in "".join(original.pieces[1::2])
    assert original.pieces[0].startswith("def id3tree(")


@pytest.mark.parametrize("files", [CLASS["ivy"], {"evaltree.py": EVALTREE}])
def test_identical_work_is_found_in_a_class_of_two(files):
    [match] = findings({"a": files, "b": files}).matches
    assert match.flag(1, "a") == "Has the same code as a."


def as_script(function):
    """Return the body of the only function in `function`, as top-level code."""
    [definition] = (node for node in ast.parse(function).body if isinstance(node, ast.FunctionDef))
    return "\n".join(map(ast.unparse, definition.body))


SCRIPT = as_script(CLASS["cedar"]["id3tree.py"])
MATLAB_SCRIPT = (
    "D = load('train.txt'); y = D(:, end); best = inf;\nfor f = 1:size(D, 2) - 1\n  v = unique(D(:, f));\n"
    "  for c = (v(2:end) + v(1:end-1))' / 2\n    e = sum(y(D(:, f) <= c) ~= mode(y(D(:, f) <= c)));\n"
    "    if e < best, best = e; cut = [f, c]; end\n  end\nend\n"
)


@pytest.mark.parametrize(
    "files",
    [
        {"tree.py": SCRIPT},
        {"tree.py": "if __name__ == '__main__':\n" + indent(SCRIPT, "    ")},
        {"tree.py": f"LIMIT = 3\nprint(LIMIT)\ndef double(x):\n    return 2 * x\n{SCRIPT}"},
        {"tree.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": SCRIPT}]})},
        {"tree.m": MATLAB_SCRIPT},
    ],
)
def test_identical_top_level_code_is_found_and_quoted(files):
    [match] = findings({"a": files, "b": files}).matches
    assert match.flag(1, "a") == "Has the same code as a."
    [(excerpt, _)] = match.functions
    assert len("".join(excerpt.pieces[1::2])) > 200


def test_a_function_copied_to_the_top_level_under_other_names_is_found():
    renamed = disguised({"id3tree.py": CLASS["cedar"]["id3tree.py"]}, Random(0))["id3tree.py"]
    assert pairs(CLASS | {"copier": {"tree.py": as_script(renamed)}}) == {("cedar", "copier")}


def test_added_top_level_code_does_not_hide_identical_functions():
    assert pairs({"a": {"e.py": EVALTREE}, "b": {"e.py": EVALTREE, "run.py": SCRIPT}}) == {("a", "b")}


def test_typed_answers_outside_their_file_are_not_compared():
    files = {"homework.py": code_in("reference/ensembles")["answers.py"]}
    assert findings({"a": files, "b": files}).compared == 0


def test_a_short_function_that_only_looks_alike_is_no_match():
    assert not pairs({"a": {"e.py": EVALTREE}, "b": {"e.py": EVALTREE.replace("node", "k")}})
    assert not pairs({str(number): {"e.py": EVALTREE} for number in range(11)})


@pytest.mark.parametrize(("size", "rewrite"), [(5, True), (12, True), (30, False)])
def test_a_ring_does_not_hide_itself(size, rewrite):
    copies = (disguised(CLASS["fern"], Random(n), True) if rewrite else CLASS["fern"] for n in range(size))
    ring = {f"copier{n}": copy for n, copy in enumerate(copies)}
    assert set().union(*pairs(CLASS | ring)) == {"fern", *ring}


def test_what_most_of_a_class_shares_is_ignored():
    lecture = {"id3tree.py": CLASS["cedar"]["id3tree.py"]}
    assert pairs({name: CLASS[name] | lecture for name in ("elm", "ivy")})
    assert not pairs({name: files | lecture for name, files in CLASS.items()})


def test_partners_are_exempt_but_a_third_is_not():
    students = dict.fromkeys("abc", CLASS["ivy"])
    assert pairs(students, a={"partners": ["b"]}, b={"partners": ["a"]}) == {("a", "c"), ("b", "c")}


def test_a_shared_mistake_is_evidence_only_if_it_is_rare():
    students = CLASS | {"elm": CLASS["elm"] | {"prunetree.py": CLASS["hazel"]["prunetree.py"]}}
    slip = {"mistakes": frozenset({"keeps-ties in prunetree"})}
    assert not pairs(students)
    assert not pairs(students, **dict.fromkeys(["elm", "hazel", "ivy", "fern"], slip))
    [match] = findings(students, elm=slip, hazel=slip).matches
    assert match.flag(0, "hazel").endswith("Both make a rare mistake: keeps-ties in prunetree.")


@pytest.mark.parametrize("folder", ["ensembles", "ensembles-matlab"])
def test_the_template_and_the_typed_answers_are_nobodys_code(folder):
    files = code_in(f"student_template/{folder}") | {
        "answers.py": code_in("reference/ensembles")["answers.py"]
    }
    assert findings({"a": files, "b": files}).compared == 0


def test_a_whole_class_cannot_hide_the_reference():
    reference = code_in("reference/ensembles")
    students = {str(number): disguised(reference, Random(number)) for number in range(21)}
    assert {(name, REFERENCE) for name in students} <= pairs(students)


def test_the_matlab_reference_is_found_under_other_names():
    files = {
        path: text.replace("T", "Tr").replace(";", " ;")
        for path, text in code_in("reference/ensembles-matlab").items()
    }
    assert pairs({"a": files}) == {("a", REFERENCE)}


def test_the_known_solutions_are_found():
    assert pairs({"a": disguised(code_of(BASE), Random(0))}) == {("a", KNOWN)}


def test_the_packs_verifiers_are_found_among_a_students_own_code():
    pasted = build(Course(), "ensembles").course[f"{COPY}/trees/tree.py"].decode()
    assert pairs({"a": CLASS["ivy"] | disguised({"helpers.py": pasted}, Random(0))}) == {("a", PACK)}


@pytest.mark.parametrize("example", ["classifier", "id3", "regression"])
def test_a_courses_own_reference_is_found_and_its_template_is_not(example):
    course = load_course(ROOT / "examples" / example / "course.toml")
    own = library(course, course.default_assignment)
    [match] = findings(
        {"a": {"a.py": "\n".join(code_in(f"examples/{example}/hw/reference").values())}}, own
    ).matches
    assert (match.second, match.percent(0)) == (REFERENCE, "100%")
    template = {"a.py": "\n".join(code_in(f"examples/{example}/hw/template").values())}
    assert not pairs({"a": template, "b": template}, own)


def test_a_courses_stale_catalogue_does_not_stop_the_search(tmp_path):
    folder = shutil.copytree(ROOT / "examples/id3", tmp_path / "id3")
    stale = '[[right]]\nname = "a"\nabout = "b"\nedits = [{ file = "gone.py", old = "c", new = "d" }]'
    (folder / "hw/known/solutions.toml").write_text(stale)
    course = load_course(folder / "course.toml")
    own = library(course, course.default_assignment)
    assert pairs({"a": code_in("examples/id3/hw/reference")}, own) == {("a", REFERENCE)}


def test_python_keeps_its_fingerprints_whatever_its_names_and_layout():
    plain = "def f(a, b):\n    c = np.sum(a[b] * 2.0) + len(b)\n    return c / a.max() - a[0]\n"
    other = (
        'import numpy\ndef g(\n  size: int,\n  k=(1, 2),\n) -> float:\n\t"""def h(): pass"""\n'
        "\ttotal = (numpy.sum(size[k]*2,)  # it's\n+ len(k))\n\n"
        "\treturn total \\\n/ size.max() - size[0]\nprint(g(1) + 2)"
    )
    assert prints("a.py", plain) == prints("b.py", other) != []
    assert prints("a.py", plain) != prints("a.py", plain.replace("len(b)", "len(a)"))


def test_matlab_keeps_its_fingerprints_whatever_its_names_and_layout():
    plain = "function r = f(a, b)\nif a' > b, r = numel(a') + 'x'; end\nr = sum(a(b)) ~= r;\n"
    other = "function [q]=g(u,v)\n%{\nif 1\n%}\n"
    other += "if (u'>v) % it's\n q=length(u') ... so\n+'50%'\nendif\nq=sum(u(v))!=q"
    assert prints("a.m", plain) == prints("B.M", other) != []


def test_a_huge_file_is_cut_short_and_hides_nothing():
    padded = CLASS["ivy"] | {"a.py": "def f(x):\n" + "    x = x + 1\n" * MAX_CHARACTERS}
    found = findings({"a": CLASS["ivy"], "b": padded})
    assert found.too_long == ("b",)
    assert [(match.first, match.second) for match in found.matches] == [("a", "b")]


def test_a_damaged_notebook_has_no_code_and_a_broken_character_is_replaced():
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": "a\ud800"}]})
    assert code_of({"a.ipynb": b"{", "b.ipynb": notebook.encode()}) == {"b.ipynb": "a?"}


PIECES = [
    "def f(",
    "):",
    "function ",
    "\n",
    "\n    ",
    "'",
    '"""',
    "%{",
    "(",
    "]",
    "#",
    "\\",
    "é",
    "1e999",
    "x = ",
]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 900), st.sampled_from(PIECES))), st.sampled_from(["a.py", "a.m"]))
def test_broken_code_is_compared_and_quoted_faithfully(damage, path):
    text = (
        CLASS["cedar"]["id3tree.py"] if path == "a.py" else code_in("reference/ensembles-matlab")["id3tree.m"]
    )
    for place, piece in damage:
        text = text[:place] + piece + text[place:]
    found = findings({"a": {path: text}, "b": {path: text}})
    assert sum(match.is_identical for match in found.matches) == found.compared // 2
    assert all("".join(ours.pieces) in text for match in found.matches for ours, _ in match.functions)


def test_lazy_imports_type_parameters_and_t_strings_do_not_change_the_tokens():
    plain = 'import math\ndef label(x):\n    return f"{x}", math.e\n'
    newer = 'lazy import math\ndef label[T](x: T) -> T:\n    return t"{x}", math.e\n'
    [expected], [actual] = tokenize("a.py", plain), tokenize("a.py", newer)
    assert actual.symbols == expected.symbols != []
