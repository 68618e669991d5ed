"""The worked values, the confidence bounds, and the template's agreement with the reference."""

import doctest
import inspect
import re

import numpy as np
import pytest
from click.testing import CliRunner
from plain_modules import ROOT, load_modules
from scipy.stats import binom

from treegrade.assignments.generalization import confidence_bounds
from treegrade.assignments.generalization.assignment import ASSIGNMENT
from treegrade.assignments.generalization.distribution import distribution
from treegrade.assignments.generalization.generate import checks as generate
from treegrade.assignments.generalization.staff.definition import worked_out
from treegrade.cli import main
from treegrade.trees.tree import read_tree

REFERENCE, TEMPLATE = ROOT / "reference/generalization", ROOT / "student_template/generalization"
reference, template = load_modules(REFERENCE), load_modules(TEMPLATE)


@pytest.mark.parametrize(("k", "chance"), [(4, 0.65625), (10, 0.6120987)])
def test_the_chance_of_the_label_1(k, chance):
    assert distribution(k).chances @ reference["generate"].label(distribution(k).X) == pytest.approx(
        chance, abs=5e-8
    )


@pytest.mark.parametrize("k", range(2, 13))
def test_the_table_is_a_distribution_with_the_references_labels(k):
    assert worked_out(k).chances.sum() == pytest.approx(1)
    assert (worked_out(k).y == reference["generate"].label(worked_out(k).X)).all()


@pytest.mark.parametrize(("order", "gap"), [(1, 0.25), (-1, 0.29)], ids=["first", "last"])
def test_the_gap_at_30_examples_depends_on_which_feature_wins_a_tie(order, gap):
    rng, truth, gaps = np.random.default_rng(0), distribution(10), []
    for _ in range(300):
        X, y = truth.sample(rng, 30)
        T, error = reference["fit"].fit(X[:, ::order], y)
        T[1] = np.arange(10)[::order][T[1].astype(int)]
        gaps.append(abs(truth.error(read_tree(T, 10)) - error))
    assert np.mean(gaps) == pytest.approx(gap, abs=0.012)


@pytest.mark.parametrize("n", [1, 7, 30, 800, 6000, 27000])
@pytest.mark.parametrize("chance", [0, 1 / 128, 0.34375, 0.5, 0.75, 1])
def test_one_test_rejects_right_work_within_its_risk(n, chance):
    counts = np.arange(n + 1)
    is_plausible = confidence_bounds.is_plausible(counts / n, chance, n)
    assert binom.pmf(counts[~is_plausible], n, chance).sum() <= confidence_bounds.RISK
    low, high = confidence_bounds.plausible_range(chance, n)
    assert (is_plausible == ((low <= counts / n) & (counts / n <= high))).all()


def test_the_generator_takes_few_enough_tests_for_one_rejection_in_a_million(mark, monkeypatch):
    taken = []

    def counted(share, chance, n):
        taken.append(np.size(share))
        return confidence_bounds.is_plausible(share, chance, n)

    monkeypatch.setattr(generate, "is_plausible", counted)
    assert mark({"generate.py": (REFERENCE / "generate.py").read_bytes()}, ["generate"]).score == 20
    assert 0 < sum(taken) * confidence_bounds.RISK < 1e-7


@pytest.mark.parametrize(("name", "file"), ASSIGNMENT.homes.items())
def test_a_stub_has_the_references_parameters_and_a_true_example(name, file):
    stub, solution = (getattr(modules[file[:-3]], name) for modules in (template, reference))
    assert list(inspect.signature(stub).parameters) == list(inspect.signature(solution).parameters)
    example = doctest.DocTestParser().get_doctest(stub.__doc__, {"np": np, name: solution}, name, file, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(example)
    assert attempted and not failed


def test_the_handout_states_the_points():
    rows = re.findall(r"\| `(\w+)` \| `(\w+\.py)` \| (\d+) \|", (TEMPLATE / "README.md").read_text())
    assert rows == [(each.name, each.file, str(each.points)) for each in ASSIGNMENT.exercises]
    assert sum(each.points for each in ASSIGNMENT.exercises) == 100


def test_staff_run_the_experiment_that_students_are_given(tmp_path):
    assert (REFERENCE / "experiment.py").read_bytes() == (TEMPLATE / "experiment.py").read_bytes()
    result = CliRunner().invoke(main, ["experiment", "--repeats", "5", "--out", str(tmp_path / "gap.png")])
    assert result.exit_code == 0
    for measure in ("information gain", "own measure"):
        gaps = [float(gap) for gap in re.search(f"{measure}(.*)", result.output)[1].split()]
        assert gaps[0] > 2 * gaps[-1] > 0
    assert (tmp_path / "gap.png").read_bytes().startswith(b"\x89PNG")
