import re
import shutil
from importlib.resources import files

import numpy as np
import pytest
from click.testing import CliRunner
from matplotlib.image import imread
from scipy.io import savemat

from treegrade.errors import UserError
from treegrade.explore.code import open_code
from treegrade.explore.commands import tictoc, visual
from treegrade.explore.data import MAX_TRAINING_ROWS, load_data
from treegrade.explore.diagram import diagram
from treegrade.explore.learners import Learners
from treegrade.staff.course.built_in import reference_folder, template_folder

IRIS = (files("treegrade.data") / "iris.csv").read_text()


def run(command, *args, folder=None):
    result = CliRunner().invoke(
        command, ["--trees", "4", *map(str, args)], obj=folder, catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    return result.output


def errors(output):
    return {name: (float(a), float(b)) for name, a, b in re.findall(r"(?m)^(.+?) +(\S+)% +(\S+)%", output)}


@pytest.fixture
def own(tmp_path):
    return shutil.copytree(reference_folder("ensembles"), tmp_path / "own")


def test_the_default_table_is_whole_and_repeatable():
    output = run(tictoc)
    assert "versicolor and virginica; 4 features; 70 training rows, 30 test rows" in output
    assert list(errors(output)) == ["Tree", "Pruned tree", "Forest", "Boosting"]
    assert errors(output)["Tree"][0] == 0
    assert errors(run(tictoc)) == errors(output)


def test_a_mat_file_keeps_its_split_and_pruning_never_sees_the_test_rows(tmp_path, own):
    x, y = np.r_[0:10, 50:60][None], np.repeat([1, 2], 10)[None]
    savemat(tmp_path / "a.mat", {"xTr": x, "yTr": y, "xTe": [[-1, -2, -3, 99]], "yTe": [[1, 1, 2, 2]]})
    (own / "prunetree.py").write_text("def prunetree(T, X, y):\n    assert X.min() >= 0\n    return T\n")
    assert list(errors(run(tictoc, tmp_path / "a.mat", folder=own)).values()) == [(0, 25)] * 4


def test_each_failure_costs_only_its_row(own):
    shutil.copy(template_folder("ensembles") / "prunetree.py", own)
    (own / "forest.py").write_text("def forest(X, y, nt):\n    return 1 / 0\n")
    (own / "evalboost.py").write_text("def evalboost(BDT, X):\n    while True:\n        pass\n")
    output = run(tictoc, "--seconds", 1, folder=own)
    assert list(errors(output)) == ["Tree"]
    assert "Pruned tree  prunetree is not written yet." in output
    assert re.search(r"Forest +forest failed at forest.py.*2.*ZeroDivisionError", output)
    assert re.search(r"Boosting +evalboost .*second", output)


def test_own_boosting_takes_two_classes_unless_asked(own):
    assert "Boosting takes two classes" in run(tictoc, "iris", folder=own)
    assert "Boosting" in errors(run(tictoc, "iris", "--multiclass", folder=own))


def test_visual_draws_what_it_can(tmp_path, own):
    (own / "forest.py").write_text("def forest(X, y, nt):\n    return None\n")
    rows = "".join(f"{x},{'ab'[x > 9]}\n" for x in range(20))
    (tmp_path / "a.csv").write_text("$\\nosuch$,kind\n" + rows)
    output = run(visual, tmp_path / "a.csv", "--out", tmp_path / "out", folder=own)
    assert output.count("failed") == output.count("Forest: forest failed. It must return a list") == 2
    for name in "tree", "pruned", "regions", "errors":
        assert np.ptp(imread(tmp_path / "out" / f"{name}.png")[..., :3], axis=2).any()  # It has colour.


def test_a_large_tree_is_folded_into_boxes_that_do_not_overlap():
    data = load_data("digits", None, [], 0)
    with open_code(None, 0, 60) as code:
        figure = diagram("Tree", Learners(code, data, 1, 1, True, 0).tree, data, data.train, 12, [])
    figure.draw_without_rendering()
    boxes = [text.get_bbox_patch() for text in figure.axes[0].texts if text.get_bbox_patch()]
    extents = [box.get_window_extent() for box in boxes]
    assert len(extents) == 23
    assert all(extent.count_overlaps(extents) == 1 for extent in extents)


def test_a_spreadsheet_csv_gives_the_shipped_data(tmp_path):
    moved = [";".join(np.roll(line.split(","), 1)).replace(".", ",") for line in IRIS.splitlines()]
    (tmp_path / "a.csv").write_text("\n".join(["Flowers;;;;", *moved]), "utf-8-sig")
    saved, shipped = load_data(str(tmp_path / "a.csv"), "Species", [], 0), load_data("iris", None, [], 0)
    assert (saved.features, saved.classes) == (shipped.features, shipped.classes)
    assert np.array_equal(saved.train.X, shipped.train.X) and np.array_equal(saved.test.y, shipped.test.y)


def test_a_long_file_is_sampled_and_a_lone_class_is_questioned(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n" + "1,a\n2,b\n" * 2000 + "3,bb\n")
    data = load_data(str(tmp_path / "a.csv"), None, [], 0)
    assert len(data.train) == MAX_TRAINING_ROWS
    assert "a sample of 2,801" in str(data) and "Only one row has the class 'bb'" in str(data)


@pytest.mark.parametrize(
    ("text", "target", "classes", "message"),
    [
        (IRIS, "species", ["rose"], "no class 'rose'. Choose from: setosa"),
        (IRIS, None, ["setosa"], "at least 2 classes"),
        (IRIS, "sepal_width", [], "'species' holds text"),
        (IRIS.split("\n", 1)[1], None, [], "line 1: it holds numbers, not names"),
        (IRIS.replace("4.9,", ",", 1), None, [], "line 3: column 'sepal_length' is empty"),
        (IRIS.replace("setosa", "Setosa.", 1), None, [], "'setosa' is 'Setosa.' on line 2"),
        ("x,y\n" + "1,0.5\n2,0.7\n" * 9, None, [], "classes, not quantities"),
        ("x,y\n" + "".join(f"1,{y}\n" for y in range(20)), None, [], "classes, not quantities"),
    ],
    ids=range(8),
)
def test_unfit_tables_are_explained(tmp_path, text, target, classes, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(UserError, match=message):
        load_data(str(tmp_path / "a.csv"), target, classes, 0)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"xTr": np.ones((2, 5)), "yTr": np.ones(5)}, "has no xTe"),
        ({"xTr": np.ones((5, 2)), "yTr": np.ones(5)}, "xTr is 5 x 2 .* a column for each point"),
        ({"xTr": "text"}, "matrix of numbers"),
    ],
)
def test_unfit_mat_files_are_explained(tmp_path, variables, message):
    savemat(tmp_path / "a.mat", variables)
    with pytest.raises(UserError, match=message):
        load_data(str(tmp_path / "a.mat"), None, [], 0)
