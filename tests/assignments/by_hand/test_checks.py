"""The marking of by-hand answers: keys, ties, follow-through, and how the file may be typed."""

import re
from dataclasses import replace
from math import log, log10
from random import Random
from statistics import fmean

import pytest

from treegrade.answer_sheet import Sheet
from treegrade.assignments.by_hand import assignment as public
from treegrade.assignments.by_hand import form
from treegrade.assignments.by_hand.drawing import problem_markdown
from treegrade.assignments.by_hand.instance import (
    DEFAULT,
    FEATURES,
    CountRow,
    CountTable,
    Pruning,
    Regression,
    split,
)
from treegrade.assignments.by_hand.parts import PARTS
from treegrade.assignments.by_hand.reading import Answers
from treegrade.assignments.by_hand.staff import sheet, solve
from treegrade.assignments.by_hand.staff.assignment import ASSIGNMENT, mark
from treegrade.assignments.by_hand.staff.bank import draw_instance
from treegrade.engine.results import Outcome
from treegrade.engine.submission import Submission
from treegrade.staff.audit.trials import trials
from treegrade.staff.course.built_in import reference_folder, template_folder
from treegrade.staff.course.definition import Course

KEY = sheet.key_for(DEFAULT)
REFERENCE = (reference_folder("by-hand") / "answers.txt").read_text()
TRIALS = {trial.name: trial for trial in trials(ASSIGNMENT, list(ASSIGNMENT.exercises))}
INSTANCES = [DEFAULT, *(draw_instance(Random(seed)) for seed in range(4))]


@pytest.fixture(scope="module")
def grader(request):
    with Course(seed=request.config.getoption("--course-seed")).grader("by-hand") as grader:
        yield grader


def read(text):
    return Answers(Sheet.parse(text.encode()))


def marks(answers, instance=DEFAULT, mark=mark):
    answers = read(answers if isinstance(answers, str) else sheet.written(answers))
    return [mark(exercise, answers, instance) for exercise in PARTS]


def faults(*args, **kwargs):
    return {part: fault for each in marks(*args, **kwargs) for part, fault in each.faults.items()}


def with_tree(instance, splits=None, table=None):
    others = {
        key: text for key, text in sheet.key_for(instance).items() if key not in form.LINES["induction"]
    }
    return others | dict(sheet.induction(table or instance.table, splits))


def test_the_worked_values_come_out_of_the_reference():
    table, values = DEFAULT.table, read(REFERENCE).values
    assert solve.entropy(table.counts) == pytest.approx(0.998747, abs=1e-6)
    worked = {
        "root": (table, {"F1": 0.001255, "F2": 0.062382, "F3": 0.200735, "F4": 0.001255}),
        "node 0": (table.where("F3", 0), {"F2": 0.418821}),
        "node 1": (table.where("F3", 1), {"F4": 0.048795}),
        "node 2": (table.where("F3", 2), dict.fromkeys(("F1", "F2", "F4"), 0.137925)),
    }
    for name, (node, gains) in worked.items():
        assert values[f"{name} split"] == max(gains, key=gains.get)
        for feature, gain in gains.items():
            assert solve.gains(node)[feature] == pytest.approx(gain, abs=1e-6)
            assert values[f"{name} gain {feature}"] == round(gain, 4)
    assert (values["root counts"], values["node 1.1 counts"]) == ((115, 125), (20, 20))
    assert (values["training error"], values["tree error"]) == (55 / 240, 35 / 5686)
    assert values["step 1 errors"] == [211 / 5686, 35 / 5686, 60 / 5686]
    assert (values["step 2 errors"], values["final error"]) == ([211 / 5686, 60 / 5686], 60 / 5686)
    pruned = [DEFAULT.pruning.named[values[f"step {step} prune"]].test for step in (1, 2)]
    assert pruned == ["cap-color = pink", "bruises = false"]


def test_the_handed_out_files_are_those_of_the_fixed_problem():
    assert (sheet.answers_for(DEFAULT), sheet.written({})) == (
        REFERENCE,
        (template_folder("by-hand") / "answers.txt").read_text(),
    )
    assert problem_markdown(DEFAULT) in (template_folder("by-hand") / "README.md").read_text()


@pytest.mark.parametrize("name", TRIALS)
def test_a_known_solution_gets_its_verdict_and_one_slip_costs_once(grader, oracle, name):
    trial = TRIALS[name]
    report = grader.grade(Submission(name, trial.files))
    oracle.check_report("by-hand", name, report)
    assert (trial.problem(report), report.max_score) == (None, 100)
    if trial.exercise and name != "leaves-of-another-tie":
        assert len(report[trial.exercise].faults) == 1


@pytest.mark.parametrize("instance", INSTANCES)
def test_any_choice_of_root_is_followed_through(instance):
    best = solve.greatest(solve.gains(instance.table))
    for feature in FEATURES:
        lost = faults(with_tree(instance, {(): feature}), instance)
        assert list(lost) == ["root_split"] * (feature not in best)


def test_a_wrong_gain_costs_once_though_it_changes_the_tree():
    assert list(faults(with_tree(DEFAULT, {(): "F2"}) | {"root gain F2": "0.624"})) == ["root_gain_f2"]


def test_a_miscounted_leaf_costs_once_though_it_changes_gain_class_and_error():
    changes = {"node 0.0 counts": "(30, 10)", "node 0.0 class": "+", "training error": "50/240"}
    assert list(faults(KEY | changes | {"node 0 gain F2": "0.4904"})) == ["node_0_0_counts"]


def test_other_neighbours_are_followed_through():
    assert list(faults(KEY | {"neighbours": "4; 6; 7", "knn prediction": "26/3"})) == ["neighbours"]


def test_gains_that_tie_are_not_taken_for_a_wrong_entropy_of_their_node():
    assert len(faults(KEY | {f"node 2 gain {each}": "0.3" for each in ("F1", "F2", "F4")})) == 3


def test_ties_in_pruning_cuts_and_neighbours_are_accepted():
    twin = [split("x", (9, 1), (2, 3)) for _ in range(2)]
    points = (1, 0), (2, 6), (3, 6), (4, 0)
    instance = replace(
        DEFAULT, pruning=Pruning(("a", "b"), split("y", *twin)), regression=Regression(points, 2.5, 3)
    )
    first = sheet.key_for(instance)
    other = {"step 1 prune": "C", "step 2 candidates": "B", "step 2 prune": "B", "neighbours": "2; 3; 4"}
    other |= {"cut": "3.5", "left mean": "4", "right mean": "0"}
    assert all(first[key] != text for key, text in other.items())
    assert faults(first, instance) == faults(first | other, instance) == {}


def test_a_pure_node_is_a_leaf_without_gains():
    rows = (CountRow(row.values, (0, 10)) if row.values[2] == 2 else row for row in DEFAULT.table.rows)
    instance = replace(DEFAULT, table=CountTable(tuple(rows)))
    answers = sheet.key_for(instance)
    assert answers["node 2 split"] == "leaf"
    assert faults(answers, instance) == faults(answers, instance, public._form) == {}


def filled(number, counts, choice):
    """Every line, in the right form."""
    kinds = {
        **dict.fromkeys((form.number, form.share, form.rough, form.cut), number),
        form.errors: lambda: f"{number()}; {number()}",
        form.xs: lambda: f"{number()}; {number()}",
        form.counts: counts,
        form.feature: lambda: choice(FEATURES),
        form.feature_or_leaf: lambda: choice(FEATURES[::-1]),
        form.label: lambda: choice("+-"),
        form.letters: lambda: choice(["D, H", "C, G"]),
        form.letter: lambda: choice("DGH"),
    }
    return {key: kinds[reader]() for key, reader in form.READERS.items()}


def guesses():
    for number in ("0", "0.1379", "0.5", "1", "3", "5"):
        yield filled(lambda number=number: number, lambda: "(20, 20)", lambda options: options[0])
    for rng in map(Random, range(10)):
        yield filled(
            lambda rng=rng: f"{rng.random():.4f}",
            lambda rng=rng: f"{rng.randrange(99)}, {rng.randrange(99)}",
            rng.choice,
        )


@pytest.mark.parametrize("answers", list(guesses()))
def test_constants_and_nonsense_earn_nothing_but_lucky_hits(answers):
    own = read(sheet.written(answers)).values
    right = [read(sheet.written(with_tree(DEFAULT, {(2,): each}))).values for each in ("F1", "F2", "F4")]
    hits = {key for key in own for values in right if values.get(key) == own[key]} | {"node 1.1 class"}
    assert not any(each.notes for each in marks(answers))
    assert sum(map(len, PARTS.values())) - len(faults(answers)) <= len(hits)


@pytest.mark.parametrize("gains", [(0, 0, 0, 0), (0.9, 0.3, 0.5, 0.7)])
def test_invented_gains_do_not_excuse_a_split(gains):
    invented = {f"root gain {feature}": gain for feature, gain in zip(FEATURES, gains, strict=True)}
    assert "root_split" in faults(with_tree(DEFAULT, {(): "F1"}) | invented)


def test_constant_counts_and_errors_excuse_nothing():
    leaves = {key: "(20, 20)" for key in KEY if re.fullmatch(r"node \d\.\d counts", key)}
    lost = faults(KEY | leaves | {"node 0.0 class": "+", "training error": "120/240"})
    assert {"node_0_0_class", "training_error"} <= lost.keys()
    lost = faults(KEY | {"step 2 errors": "0.5; 0.5", "step 2 prune": "D", "final error": "0.5"})
    assert list(lost) == ["step_2_errors", "step_2_prune", "final_error"]


@pytest.mark.parametrize(
    ("key", "inside", "outside"),
    [
        ("root gain F3", "0.2017", "0.2018"),
        ("training error", "0.2282", "0.2281"),
        ("tree error", "0.0061", "36/5686"),
        ("knn prediction", "5.34", "5.35"),
    ],
)
def test_the_stated_precision_is_the_limit(key, inside, outside):
    assert (len(faults(KEY | {key: inside})), len(faults(KEY | {key: outside}))) == (0, 1)


@pytest.mark.parametrize(
    "retype",
    [
        str.upper,
        str.lower,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", ""),
        lambda text: text.replace(" ", " \t\u00a0").replace("=", ":"),
        lambda text: re.sub(r"= (.+)", '= "\\1"', text),
        lambda text: re.sub(r"= (.+)", "= \u2018\\1\u2019", text).replace("-", "\u2013"),
    ],
)
def test_the_file_reads_the_same_however_it_is_typed(retype):
    answers = read(retype(REFERENCE))
    assert (answers.values, answers.notes) == (read(REFERENCE).values, [])


@pytest.mark.parametrize("marker", [mark, public._form], ids=["graded", "form"])
@pytest.mark.parametrize("typo", ["{key} = {text}?x", "{key} {text}", "x{key} = {text}"])
def test_a_typing_error_names_its_line_and_costs_only_that_answer(marker, typo):
    answers = with_tree(DEFAULT, {(2,): "F4"})  # Not the first of the tie, which a fallback would take.
    lines = sheet.written(answers).split("\n")
    for key, text in answers.items():
        at = lines.index(f"{key} = {text}")
        typed = "\n".join([*lines[:at], typo.format(key=key, text=text), *lines[at + 1 :]])
        (fault,) = faults(typed, mark=marker).values()
        assert re.search(rf"[Ll]ine {at + 1}\b", fault.text), fault


def test_a_separator_of_thousands_is_refused_rather_than_misread():
    assert "thousands" in faults(KEY | {"tree error": "35/5,686"}, mark=public._form)["tree_error"].text


def test_the_form_check_cannot_tell_right_from_wrong():
    wrong = [trial.files["answers.txt"].decode() for name, trial in TRIALS.items() if trial.exercise]
    refused = [lost for text in wrong if (lost := list(faults(text, mark=public._form)))]
    assert refused == [["root_gain_f2"]]  # The one with a letter for a digit.
    assert not any(faults(answers, mark=public._form) for answers in guesses())


def test_a_sheet_in_utf16_earns_every_point(grader):
    clean, saved = (
        Submission("test", {"answers.txt": REFERENCE.encode(each)}) for each in ("utf-8", "utf-16")
    )
    assert grader.grade(saved).score == grader.grade(clean).score > 0


def test_a_file_that_is_not_text_says_why(grader):
    report = grader.grade(Submission("test", {"answers.txt": REFERENCE.encode("utf-16-le")}))
    assert [("UTF-8" in each.faults[0].text, each.outcome) for each in report.exercises] == [
        (True, Outcome.FAILED)
    ] * 3
    assert report.score == 0


@pytest.mark.parametrize("seed", range(20))
def test_slips_cost_once_on_a_variant(seed):
    rng = Random(seed)
    instance = draw_instance(rng)
    key, table = sheet.key_for(instance), instance.table
    for factor, label in (
        (log(2), "natural-logarithm"),
        (log10(2), "base-10-logarithm"),
        (-1, "gain-negated"),
    ):
        gains = {name: f"{float(text) * factor:.4f}" for name, text in key.items() if " gain " in name}
        assert [fault.diagnosis.label for fault in faults(key | gains, instance).values()] == [label]
    unweighted = dict(key)
    root = key["root split"]
    below = {f"node {value}": child for value, child in solve.branches(table, root).items()}
    for name, node in ({"root": table} | below).items():
        for feature in (each for each in FEATURES if f"{name} gain {each}" in key):
            plain = fmean(solve.entropy(child.counts) for child in solve.branches(node, feature).values())
            unweighted[f"{name} gain {feature}"] = f"{solve.entropy(node.counts) - plain:.4f}"
    assert [fault.diagnosis.label for fault in faults(unweighted, instance).values()] == [
        "unweighted-children"
    ]
    cell = rng.choice([row for row in table.rows if 0 in row.counts])
    misread = CountTable(
        tuple(CountRow(row.values, row.counts[::-1]) if row is cell else row for row in table.rows)
    )
    assert list(faults(with_tree(instance, table=misread), instance)) == ["root_counts"]
