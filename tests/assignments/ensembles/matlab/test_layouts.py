"""A model may have any format that holds trees and alphas. Only one that hides them waits for staff."""

from itertools import product

import numpy as np
import pytest
from octave_support import MATLAB, require_octave

from treegrade.assignments.ensembles.matlab import layouts, models
from treegrade.engine.results import Outcome
from treegrade.octave.values import cell, contents, is_cell

pytestmark = pytest.mark.slow

UNWRITTEN, BROKEN = "error('Not written yet');", "model = x(0);"


def leaf(label):
    return np.array([[label, 0, 0, 0, 0, 0]], float).T


def stump(label):
    return np.array([[label, 1, 2], [1, 0, 0], [0.5, 0, 0], [2, 0, 0], [3, 0, 0], [0, 1, 1]], float)


def read(value, has_alphas, nt=6):
    model = models.read(value, has_alphas, nt=nt)
    return list(model.trees.values()), list(model.alphas.values())


def as_returned(value):
    """In MATLAB a number is a matrix."""
    return (
        cell(list(map(as_returned, contents(value))), value.shape) if is_cell(value) else np.atleast_2d(value)
    )


@pytest.mark.parametrize(("nt", "tree"), [*product([1, 2, 3, 6], [leaf, stump])])
def test_every_layout_reads_back_as_it_was_written(nt, tree):
    """One tree makes rows columns, two make a table square, and six alphas look like a leaf."""
    trees, alphas = [tree(1 + t) for t in range(nt)], [0.5 + t for t in range(nt)]
    for known, due in ((layouts.FORESTS, []), (layouts.BOOSTS, alphas)):
        for layout in known:
            read_trees, read_alphas = read(as_returned(layout(trees, due)), bool(due), nt)
            assert np.array_equal(read_trees, trees) and read_alphas == due, layout


@pytest.mark.parametrize(("used", "step", "tree"), [*product([0, 1, 2, 5], [1, -1], [leaf, stump])])
def test_room_for_six_rounds_may_be_left_unused(used, step, tree):
    trees, alphas = [tree(1 + t) for t in range(used)], [0.5 + t for t in range(used)]
    halves = [cell(trees + [np.empty((0, 0))] * (6 - used)), np.array([alphas + [0.0] * (6 - used)]).T]
    read_trees, read_alphas = read(cell(halves[::step]), True)
    assert np.array_equal(read_trees, trees) and read_alphas == alphas


@pytest.mark.parametrize("label", [-1, 0, 2])
def test_a_leaf_is_not_taken_for_a_column_of_alphas(label):
    trees, alphas = read(cell([leaf(label), leaf(1)]), True, nt=2)
    assert (len(trees), alphas) == (2, [])


# How a trainer makes its model from the rows `trees` and `alphas`, and how its evaluator gets them back.
BOOSTS = {
    "table": ("[trees', num2cell(alphas')]", "trees = model(:, 1); alphas = [model{:, 2}];"),
    "two-rows": ("[num2cell(alphas); trees]", "trees = model(2, :); alphas = [model{1, :}];"),
    "line": (
        "reshape([num2cell(alphas); trees], 1, [])",
        "last = length(model); trees = model(2:2:last); alphas = [model{1:2:last}];",
    ),
    "pairs": (
        "cellfun(@(T, a) {T, a}, trees', num2cell(alphas'), 'UniformOutput', false)",
        "for t = 1:size(model, 1), trees{t} = model{t}{1, 1}; alphas(t) = model{t}{1, 2}; end",
    ),
    "two-parts": ("{alphas', trees'}", "trees = model{2}; alphas = model{1}';"),
    "alphas-last": ("[trees, {alphas}]", "trees = model(1:end - 1); alphas = model{end};"),
    "preallocated": (
        "[num2cell(alphas'), trees'; cell(nt - numel(trees), 2)]",
        "alphas = [model{:, 1}]; trees = model(1:numel(alphas), 2);",
    ),
}
FORESTS = {
    "row": ("trees", "trees = model(1, :);"),
    "column": ("trees'", "trees = model(:, 1);"),
    "square": ("[trees', cell(nt, nt - 1)]", "trees = model(1:length(model));"),
}
STACK = "cell2mat(reshape(cellfun(@(T) postpad(T, max(cellfun(@columns, trees)), 0, 2), trees, "
STACK += "'UniformOutput', false), 1, 1, []))"
OWN_BOOSTS = {
    "struct": (
        "struct('n', numel(trees), 'trees', {trees}, 'w', ones(size(y)), 'says', alphas, 'sum', sum(alphas))",
        "trees = model.trees(1:model.n); alphas = model.says; assert(sum(alphas), model.sum, 1e-9);",
    ),
    "struct-array": (
        "struct('err', num2cell(1 ./ (1 + exp(2 * alphas))), 'a', num2cell(alphas), 'T', trees)",
        "trees = {model.T}; alphas = [model.a];",
    ),
    "extra-cells": (
        "{'mine', unique(y), trees, alphas / max([alphas, eps])}",
        "[~, labels, trees, alphas] = model{:}; assert(max(alphas), 1); "
        "assert(ismember(evaltree(trees{1}, xTe), labels));",
    ),
    "stack": (f"{{{STACK}, alphas}}", "trees = num2cell(model{1}, [1 2]); alphas = model{2};"),
}
OWN_FORESTS = {
    "structs": ("struct('tree', trees)", "trees = {model.tree};"),
    "stack": (STACK, "trees = num2cell(model, [1 2]);"),
    "padded": (f"num2cell({STACK}, [1 2])(:)", "trees = num2cell(cat(3, model{:}), [1 2]);"),
}


def renamed(name):
    """The reference's function as a subfunction, for a wrapper to call."""
    return MATLAB[f"{name}.m"].replace(f"= {name}(", "= usual(", 1)


def boosting(pack, unpack):
    return MATLAB | {
        "boosttree.m": f"""function model = boosttree(x, y, varargin)
            nt = [varargin{{:}}, 100](1); BDT = usual(x, y, varargin{{:}});
            trees = BDT(:, 2)'; alphas = reshape([BDT{{:, 1}}], 1, []);
            model = {pack};\nend\n{renamed("boosttree")}""",
        "evalboost.m": f"""function p = evalboost(model, xTe)
            {unpack}
            p = usual([num2cell(alphas(:)), trees(:)], xTe);\nend\n{renamed("evalboost")}""",
    }


def bagging(pack, unpack):
    return MATLAB | {
        "forest.m": f"""function model = forest(x, y, nt)
            trees = usual(x, y, nt); alphas = 1; model = {pack};\nend\n{renamed("forest")}""",
        "evalforest.m": f"""function p = evalforest(model, xTe)
            {unpack}
            p = usual(trees, xTe);\nend\n{renamed("evalforest")}""",
    }


BOOSTING, BAGGING = ["boosttree", "evalboost"], ["forest", "evalforest"]
PAIRS = [
    *(pytest.param(boosting(*code), BOOSTING, id=name) for name, code in BOOSTS.items()),
    *(pytest.param(bagging(*code), BAGGING, id=name) for name, code in FORESTS.items()),
]


OWN_PAIRS = [
    *(pytest.param(boosting(*code), BOOSTING, id=f"boost-{name}") for name, code in OWN_BOOSTS.items()),
    *(pytest.param(bagging(*code), BAGGING, id=f"forest-{name}") for name, code in OWN_FORESTS.items()),
]


@pytest.mark.parametrize(("files", "names"), PAIRS + OWN_PAIRS)
def test_a_right_pair_gets_full_marks(grade, files, names):
    require_octave()
    assert [each.outcome for each in grade(files, names).exercises] == [Outcome.PASSED] * 2


@pytest.mark.parametrize("body", [UNWRITTEN, BROKEN], ids=["unwritten", "broken"])
@pytest.mark.parametrize(("files", "names"), PAIRS)
def test_an_evaluator_needs_no_trainer(grade, files, names, body):
    require_octave()
    trainer, evaluator = names
    files = files | {f"{trainer}.m": f"function model = {trainer}(x, y, nt, maxdepth)\n{body}\nend"}
    assert grade(files, [evaluator])[evaluator].outcome is Outcome.PASSED


def test_a_wrong_evaluator_of_its_own_format_is_judged(grade):
    require_octave()
    files = boosting(
        "struct('T', trees, 'a', num2cell(alphas))", "trees = {model.T}; alphas = 1 + 0 * [model.a];"
    )
    result = grade(files, ["evalboost"])["evalboost"]
    assert result.diagnoses == ["alphas-ignored"] and "struct('T', " in result.faults[0].call


def test_the_layout_is_the_trainers_even_if_id3tree_fails(grade):
    require_octave()
    files = bagging("trees'", "trees = model(1:columns(model));")
    files["id3tree.m"] = f"function model = id3tree(x, y, maxdepth, weights)\n{BROKEN}\nend"
    assert 0 < grade(files, ["evalforest"])["evalforest"].share < 1


def test_a_pair_without_alphas_needs_no_staff(grade):
    require_octave()
    report = grade(boosting("trees", "trees = model(1, :); alphas = ones(size(trees));"), BOOSTING)
    assert [each.diagnoses for each in report.exercises] == [["alphas-missing"], ["alphas-ignored"]]
    assert "keeps no alphas" in report["evalboost"].faults[0].call


def test_an_evaluator_must_allow_for_the_room_that_its_trainer_leaves(grade):
    require_octave()
    files = boosting(BOOSTS["preallocated"][0], "alphas = [model{:, 1}]; trees = model(:, 2);")
    assert 0.5 < grade(files, ["evalboost"])["evalboost"].share < 1


def test_an_evaluator_that_reads_more_than_trees_is_left_for_staff(grade):
    require_octave()
    files = bagging("{trees, 1:rows(x)}", "trees = model{1}; xTe = xTe(model{2}, :);")
    assert grade(files, ["evalforest"])["evalforest"].outcome is Outcome.REFERRED


@pytest.mark.parametrize(("write", "names"), [(boosting, BOOSTING), (bagging, BAGGING)])
def test_a_function_handle_is_left_for_staff_with_the_reason(grade, write, names):
    require_octave()
    trainer, evaluator = grade(
        write("@() deal(trees, alphas)", "[trees, alphas] = model();"), names
    ).exercises
    assert [(each.outcome, each.score) for each in (trainer, evaluator)] == [(Outcome.REFERRED, None)] * 2
    assert trainer.faults[0].code == "no-trees-found" and "handle" in trainer.faults[0].got
    assert f"format that your {names[0]} returns" in evaluator.faults[0].text
