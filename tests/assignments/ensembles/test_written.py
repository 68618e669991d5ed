import importlib
import re
import runpy
from pathlib import Path

import pytest

from treegrade import reference, student_template
from treegrade.assignments.ensembles.staff import keys
from treegrade.assignments.ensembles.written import checks as written
from treegrade.engine.checks import Wrong
from treegrade.engine.results import Fault, Outcome

REFERENCE, TEMPLATE = (
    Path(package.__file__).parent / "ensembles" / "answers.py" for package in (reference, student_template)
)
SOLVED = {name: value for name, value in runpy.run_path(str(REFERENCE)).items() if not name.startswith("_")}
PARTS = list(written.PARTS)

RIGHT = {
    "kl_from_uniform": [
        *("log K - H", "lg(K)-H", "-H + log_2 K", "KL = log2(k) - h", "-log2(1/K) - H", "ln(K)/ln(2) - H"),
        *(
            "log(K)/ln(2) - H",
            r"$\log_{2} K - H$",
            "np.log2(K) - H",
            "log(K, 2) \N{MINUS SIGN} H",
            "log2(K / 2^H)",
        ),
    ],
    "kl_example": [0.9387, "0.938", "2 - 1.0613", (0, 939), "3/4 log2(3) - 1/4"],
    "kl_entropy_goal": ["Minimize", " min ", ("minimise",), "minimise."],
    "information_gain": [
        "H - n_left/n*H_left - n_right/n*H_right",
        "IG = H - (n_L H_L + n_R H_R) / (n_L + n_R)",
        "H - n_left/n H_left - (1 - n_left/n) H_right",
        r"H - \frac{n_{left}}{n} H_{left} - \frac{n_\text{right}}{n} H_\text{right}",
        "(nleft (H - Hleft) + nright (H - Hright)) / n",
    ],
    "gain_example": [0.3113, ".312", "1.5 - 0.75 log2(3)"],
    "gain_fixed_term": ["h", "$H$"],
    "cost_binary_features": ["nd", "Θ(nd)", "O(D*N)", "2 n d + d", "O(ndK)"],
    "cost_rescoring": ["dn²", "O(n**2 * d)", "d n (n - 1) / 2"],
    "cost_sweeping": ["O(d*n*log(n))", "dnlogn", "O(nd ln n)", "d (n lg n + n)", "O(dn log n) + O(dn)"],
    "loss_derivative": [
        *("2(p - m)", "2p - 2m", "-2/n * sum(y - p)", "dL/dp = 2.0*(p - sum(y)/n)", "L'(p) = 2 (p - mean)"),
        *(r"\frac{2}{n} \sum_{i=1}^{n} (p - y_i)", "-(2/n) Σ(y_i - p)"),
    ],
    "best_prediction": ["m", "p = m", "1/n sum(y)", "p* = m", r"\frac{1}{n}\sum y_i"],
    "loss_second_derivative": [2, 2.0, "sum(2) / n", "L''(p) = 2"],
    "stationary_point": ["Minimum", "a minimum"],
    "mean_left": ["sum_left(y) / n_left", "(sum(y) - sum_right(y)) / i", r"\frac{1}{i}\sum_{j=1}^{i} y_j"],
    "mean_right": ["sum_right(y) / n_right", "mean_right = 1/(n-i) * sum_R(y)"],
    "loss_left": [
        *("s/i - mean_left^2", "sum_left(y^2)/i - (sum_left(y)/i)^2", "sum_left(abs(y - mean_left)^2) / i"),
        *(r"\frac{1}{i}\sum_{j=1}^{i} (y_j - mean_L)^2", "abs(s/i - mean_left^2)"),
    ],
    "loss_right": ["r/n_right - mean_right**2", "sum_right((mean_right - y)²) / (n - n_left)"],
    "cost_one_cut": ["n", "O(2n)"],
    "cost_sorted_feature": ["Theta(n)", "n - 1"],
    "cost_all_features": ["O(d n log n + d n)", r"\mathcal{O}(d \cdot n \log n)"],
    "cost_whole_tree": ["d n (log n)^2", "O(dn log(n)^2)", "dnlog²n", "n d log n log n"],
    "cost_versus_entropy": ["the same", "SAME"],
}
WRONG = {
    "kl_from_uniform": {
        "ln K - H": "natural-logarithm",
        "np.log(K) - H": "natural-logarithm",
        "H - log K": "sign-reversed",
        "log K + H": "entropy-sign",
        "-H": "uniform-term-missing",
        "K - H": None,
        "log10(K) - H": "base-10-logarithm",
        "9^9^9^9": None,
        "KL": "unreadable-answer",
    },
    "kl_example": {
        0.651: "natural-logarithm",
        "-0.939": "sign-reversed",
        0.94: "rounded-too-far",
        0.283: "base-10-logarithm",
        "1/0": "unreadable-answer",
    },
    "kl_entropy_goal": {"maximize": "goal-reversed", "minimise or maximise": "unreadable-answer"},
    "information_gain": {
        "H - H_left - H_right": "children-unweighted",
        "H - 0.5 H_left - 0.5 H_right": "children-unweighted",
        "H - n_left H_left - n_right H_right": "counts-not-shares",
        "H - n_left/n H_left + n_right/n H_right": "brackets-missing",
        "H - n_right/n H_left - n_left/n H_right": "weights-swapped",
        "information_gain": "unreadable-answer",
    },
    "gain_example": {0.541: "children-unweighted", 0.689: "entropy-not-gain", True: "unreadable-answer"},
    "gain_fixed_term": {"H_left": "child-entropy-varies", None: "unanswered", " ": "unanswered"},
    "cost_binary_features": {"n": "forgot-the-features", "nd log n": "needless-sort", "n + d": None},
    "cost_rescoring": {"nd": "one-pass-only", "(nd)^2": None, "dn2": "unreadable-answer"},
    "cost_sweeping": {"O(nd)": "forgot-the-sort", "d n^2": "rescores-each-cut", "n d log d": None},
    "loss_derivative": {
        "2(m - p)": "sign-reversed",
        "p - m": "factor-missing",
        "2 sum(p - y)": "sum-not-mean",
    },
    "best_prediction": {"sum(y)": "sum-not-mean", 0: None, "p": "unreadable-answer"},
    "loss_second_derivative": {-2: "sign-reversed", "2/n": None},
    "stationary_point": {"max": "curvature-misread"},
    "mean_left": {"sum_left(y) / n": "wrong-count", "mean_left": "unreadable-answer", "s / i": None},
    "mean_right": {"sum_right(y) / i": "wrong-count", "sum_left(y) / i": "sides-swapped"},
    "loss_left": {
        "sum_left((y - mean_left)^2)": "sum-not-mean",
        "sum_left((y - mean_left)^2) / (i - 1)": "sample-variance",
        "sum_left(y - mean_left)^2 / i": "deviations-cancel",
        "sum_left(abs(y - mean_left)) / i": None,
        "sqrt(1 - i)": None,
        "loss_left": "unreadable-answer",
    },
    "loss_right": {"sum_right((y - mean_right)^2) / n": "wrong-count", "r/(n-i) - mean_left^2": None},
    "cost_one_cut": {1: "no-running-sums", "n^2": "all-cuts-counted"},
    "cost_sorted_feature": {"O(1)": "one-cut-only", "n log n": "needless-sort"},
    "cost_all_features": {"dn": "forgot-the-sort", "n log n": "forgot-the-features"},
    "cost_whole_tree": {"d n log(n^2)": "one-log-missing", "d n^2 log n": "every-node-full-size"},
    "cost_versus_entropy": {"faster": "sweeps-compared"},
}


class Answers:
    """A student whose formulas are worked out in this process, which makes many spellings quick to try."""

    def __init__(self, **changes):
        self.value = (SOLVED | changes).get

    def compute(self, function, *values):
        module, name = function.split(":")
        return getattr(importlib.import_module(module), name)(*values)

    def faults(self, name, exercises=keys.EXERCISES):
        (check,) = (check for exercise in exercises for check in exercise.checks if check.name == name)
        try:
            return [found for found in check.judge(self, None) if isinstance(found, Fault)]
        except Wrong as wrong:
            return [wrong.fault]


def source(**changes):
    return {"answers.py": "".join(f"{name} = {value!r}\n" for name, value in (SOLVED | changes).items())}


def test_every_question_has_a_key_a_variable_and_tests():
    assert list(written.QUESTIONS) == list(keys.KEYS) == list(SOLVED) == list(RIGHT) == list(WRONG)
    assert [exercise.points for exercise in keys.EXERCISES] == [5, 5, 5, 5, 6, 4]


def test_the_template_asks_what_the_reference_answers():
    def comments(path):
        return [line for line in path.read_text(encoding="utf-8").splitlines() if line.startswith("#")]

    blank = runpy.run_path(str(TEMPLATE))
    assert [blank[name] for name in SOLVED] == [None] * len(SOLVED)
    assert comments(TEMPLATE) == comments(REFERENCE)


@pytest.mark.parametrize(("name", "typed"), [(name, typed) for name in RIGHT for typed in RIGHT[name]])
def test_right_spellings(name, typed):
    assert Answers(**{name: typed}).faults(name) == []


@pytest.mark.parametrize(("name", "typed"), [(name, typed) for name in WRONG for typed in WRONG[name]])
def test_wrong_answers(name, typed):
    student, label = Answers(**{name: typed}), WRONG[name][typed]
    (fault,) = student.faults(name)
    assert (fault.diagnosis and fault.diagnosis.label) == label
    # The public check must not tell a wrong answer from a right one.
    assert bool(student.faults(name, written.EXERCISES)) == (label in ("unreadable-answer", "unanswered"))


def test_every_listed_mistake_earns_its_own_diagnosis():
    for name, key in keys.KEYS.items():
        for typed, diagnosis in key.mistakes.items():
            assert [fault.diagnosis for fault in Answers(**{name: typed}).faults(name)] == [diagnosis], typed


def test_a_wrong_identity_comes_with_numbers():
    (fault,) = Answers(kl_from_uniform="K - H").faults("kl_from_uniform")
    evidence = fault.figures[0].data
    classes, entropy = evidence["values"]["K"], evidence["values"]["H"]
    assert 2**entropy <= classes <= 4
    assert evidence["got"] == classes - entropy
    assert 2 ** (evidence["expected"] + entropy) == pytest.approx(classes)
    assert f"K = {classes}" in fault.text


def test_a_mistake_carried_into_the_example_costs_once():
    student = Answers(kl_from_uniform="ln K - H", kl_example=0.651)
    assert student.faults("kl_from_uniform")
    assert not student.faults("kl_example")
    assert Answers(kl_from_uniform="H - log K", kl_example=0.651).faults("kl_example")


@pytest.mark.parametrize("constant", [0, 1, 2, -2, "n", "H", "n d", "d n log n", "min"])
def test_one_answer_typed_everywhere_earns_little(constant):
    student = Answers(**dict.fromkeys(SOLVED, constant))
    earned = sum(question.points for name, question in written.QUESTIONS.items() if not student.faults(name))
    assert earned <= (1 if isinstance(constant, int) else 3)


def test_the_reference_earns_everything(grade):
    assert grade({"answers.py": REFERENCE.read_text(encoding="utf-8")}, only=PARTS).score == 30


def test_the_template_is_unstarted(grade):
    report = grade({"answers.py": TEMPLATE.read_text(encoding="utf-8")}, only=PARTS)
    assert [report[part].outcome for part in PARTS] == [Outcome.UNSTARTED] * len(PARTS)


def test_a_wrong_or_missing_answer_costs_only_its_own_points(grade):
    files = source(cost_sweeping="O(nd)", kl_example=None, mean_left=["y", "i"])
    files["answers.py"] = files["answers.py"].replace("cost_one_cut =", "# cost_one_cut =")
    report = grade(files, only=PARTS)
    assert report.score == 30 - 1.75 - 1.5 - 1 - 1
    assert report["split_cost"].diagnoses == ["forgot-the-sort"]


@pytest.mark.parametrize("typed", ["9^9^9^9", "((((((9^60)^60)^60)^60)^60)^60)^60"])
def test_an_enormous_formula_costs_one_answer(grade, typed):
    report = grade(source(kl_from_uniform=typed), only=["kl_divergence", "split_cost"])
    assert report.score == 7
    assert "too large" in report["kl_divergence"].faults[0].text


def test_the_pack_shows_how_it_read_a_formula_whether_right_or_wrong():
    (check,) = (each for part in written.EXERCISES for each in part.checks if each.name == "best_prediction")
    notes = [
        note.text
        for typed in ("sum(y)/n", "1/2n")
        for note in check.judge(Answers(best_prediction=typed), None)
    ]
    assert notes == ["best_prediction is read as sum(y) / n", "best_prediction is read as (1 / 2) * n"]


def test_curly_quotes_are_quotes(grade):
    text = re.sub(r'(?m)^(\w+ = )"(.*)"$', "\\1\u201c\\2\u201d", REFERENCE.read_text(encoding="utf-8"))
    assert text.count("\u201c") == 20
    assert grade({"answers.py": text}, only=PARTS).score == 30


def test_a_decimal_comma_is_read_and_missing_quotes_are_named(grade):
    files = {"answers.py": 'kl_example = "0,939"\nkl_from_uniform = log2(K) - H\nkl_entropy_goal = "min"'}
    result = grade(files, ["kl_divergence"])["kl_divergence"]
    assert (result.score, result.diagnoses) == (2, ["unquoted-answer"])


def test_each_way_to_leave_out_quotes_is_named(grade):
    files = {"answers.py": 'kl_from_uniform = "log2(K) - H"\nkl_example = 0.939 bits\nkl_entropy_goal = min'}
    result = grade(files, ["kl_divergence"])["kl_divergence"]
    assert (result.score, sorted(result.diagnoses)) == (3, ["answer-not-python", "unquoted-answer"])
