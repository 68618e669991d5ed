"""The functions that MATLAB students are given."""

import runpy

import numpy as np
import pytest
from octave_support import run_octave
from support import ROOT

from treegrade.octave.values import literal

entropysplit = runpy.run_path(ROOT / "student_template/ensembles/entropysplit.py")["entropysplit"]


def samples():
    rng = np.random.default_rng(0)
    for _ in range(300):
        n, d = rng.integers(1, 12), rng.integers(1, 4)
        weights = rng.integers(1, 10, n) ** 2 * rng.choice([1e-9, 1, 1e6]) if rng.random() < 0.6 else None
        yield rng.integers(rng.integers(1, 6), size=(n, d)) / 2 - 1, rng.integers(1, 5, n), weights


def test_entropysplit_finds_a_split_as_good_as_the_python_one(tmp_path):
    calls = [
        ", ".join(literal(np.atleast_2d(each.T) * 1.0) for each in sample if each is not None)
        for sample in samples()
    ]
    script = "\n".join(f"[f, c, H] = entropysplit({call}); printf('%.17g ', f, c, H);" for call in calls)
    results = np.array(run_octave(script, tmp_path).split(), float).reshape(-1, 3)
    for (X, y, weights), (feature, cut, entropy) in zip(samples(), results, strict=True):
        if (due := entropysplit(X, y, weights)) is None:
            assert (feature, cut, entropy) == (0, 0, np.inf)
            continue
        values = X[:, int(feature) - 1]
        assert cut == (values[values <= cut].max() + values[values > cut].min()) / 2
        _, _, at_that_cut = entropysplit((values > cut)[:, None] * 1.0, y, weights)
        assert (entropy, at_that_cut) == pytest.approx((due[2], due[2]), abs=1e-9)


CLAIMS = [
    "analyze('acc', [1 2 3 4], [1 2 3 1]) == 0.75",
    "analyze('acc', [1 2], [1; 1]) == 0.5",
    "analyze('acc', [], zeros(1, 0)) == 0",
    "analyze('abs', [1 2], [4 1]) == 2",
    "nthargout(2, @entropysplit, [1 2 3], [1 2 1], [5 5 1 99]) == 1.5",
    "isequal(sort(randsample(5, 5)), (1:5)')",
    "isequal(sort(randsample([7 8 9], 3)), [7 8 9])",
    "isequal(randsample(1, 3, true), [1; 1; 1])",
    "isequal(size(randsample([7; 8], 5, true)), [5 1])",
    "near(accumarray(randsample(4, 20000, true), 1) / 20000, 0.25)",
    "near(accumarray(randsample(3, 20000, true, [1 0 3]), 1) / 20000, [0.25; 0; 0.75])",
    "isequal(sort(randsample(4, 2, false, [0 5 0 1])), [2; 4])",
    "isequal(size(datasample(1:3, 7)), [1 7])",
    "isequal(size(datasample(ones(3, 2), 7)), [7 2])",
    "isequal(datasample(5, 2, 2), [5 5])",
    "isequal(sort(datasample(1:9, 9, 'Replace', false)), 1:9)",
    "near(mean(datasample([0 1], 20000, 'Weights', [1 3])), 0.75)",
    "isequal(sample, data(:, drawn)) && isequal(size(drawn), [1 9])",
]
REFUSALS = {
    "entropysplit([1 2], [1 2], 1)": "lengths must be equal",
    "analyze('acc', [1 2], 1)": "lengths must be equal",
    "analyze('auc', 1, 1)": "only 'acc'",
    "randsample(2, 3)": "without replacement",
    "randsample(2, 3, true, [1 1 1])": "lengths must be equal",
    "datasample(1:3, 2, 'Colour', 1)": "Replace and Weights",
}


def test_analyze_and_the_samplers_work_as_stated(tmp_path):
    start = """
        rand('state', 0);
        near = @(shares, due) all(abs(shares - due) < 0.02);
        data = magic(4);
        [sample, drawn] = datasample(data, 9, 2);
    """
    verdicts = run_octave(start + "\n".join(f"disp({claim})" for claim in CLAIMS), tmp_path).split()
    assert [claim for claim, verdict in zip(CLAIMS, verdicts, strict=True) if verdict != "1"] == []


def test_bad_arguments_are_refused_with_the_reason(tmp_path):
    script = "\n".join(f"try, {call}; disp('taken'); catch e, disp(e.message); end" for call in REFUSALS)
    for reason, said in zip(REFUSALS.values(), run_octave(script, tmp_path).splitlines(), strict=True):
        assert reason in said
