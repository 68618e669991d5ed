"""500 variants, each read back from its page and solved by brute force."""

import re
from collections import Counter
from fractions import Fraction

import pytest
from assignments.by_hand.variants.brute_force import Problem, counts, parts, winners

from treegrade.answer_sheet import Sheet
from treegrade.assignments.by_hand.drawing import problem_markdown
from treegrade.assignments.by_hand.instance import DEFAULT
from treegrade.assignments.by_hand.staff import solve
from treegrade.assignments.by_hand.staff.bank import VARIANTS
from treegrade.assignments.by_hand.variants import read_variant
from treegrade.engine.variants import number_for, plain_login, stamp
from treegrade.staff.course.bank import draw_bank
from treegrade.typed.lists import numbers
from treegrade.typed.numbers import number

pytestmark = pytest.mark.slow

FIXED = Problem(problem_markdown(DEFAULT))


@pytest.fixture(scope="module")
def problems():
    return {each: Problem(VARIANTS.problem(each)) for each in draw_bank(VARIANTS, "a test", 500)}


def test_the_brute_force_finds_the_known_values_of_the_fixed_problem():
    answers = FIXED.answers()
    gains = [answers[f"root gain F{number}"] for number in (1, 2, 3, 4)]
    assert gains == pytest.approx([0.001255, 0.062382, 0.200735, 0.001255], abs=1e-6)
    assert winners(FIXED.splits()["node 2"][1]) == ["F1", "F2", "F4"]
    assert FIXED.training_errors() == {55}
    steps = [[error * 5686 for error in step.values()] for step in FIXED.pruning_steps()]
    assert steps == [[211, 35, 60], [211, 60]]


def test_every_key_agrees_with_brute_force(problems):
    assert len(problems) == 500
    for variant, problem in problems.items():
        key = Sheet.parse(VARIANTS.solution(variant, "")["answers.txt"].encode())
        answers = problem.answers()
        assert {entry.key for entry in key.entries.values()} == set(map(str.lower, answers))
        for name, value in answers.items():
            if isinstance(value, str):
                assert key.get(name).text == value, name
            elif isinstance(value, tuple):
                assert tuple(numbers(key.get(name).text).values) == value, name
            else:
                tolerance = 5.1e-5 if "gain" in name else 5e-4
                assert abs(number(key.get(name).text).value - value) <= tolerance, name

        table, splits = read_variant(variant).table, problem.splits()
        root = answers["root split"]
        for value, child in solve.branches(table, root).items():
            assert solve.greatest(solve.gains(child, [root])) == winners(splits[f"node {value}"][1])
        assert solve.training_errors(table) == problem.training_errors()


def test_every_table_takes_the_same_work(problems):
    for problem in problems.values():
        assert set(problem.cells) <= {(10, 0), (5, 5), (0, 10), (20, 0), (10, 10), (0, 20)}
        assert Counter(map(sum, problem.cells)) == {10: 12, 20: 12}
        splits = problem.splits()
        assert sorted(len(examples) for examples, _ in splits.values()) == [100, 120, 140, 360]
        assert len(winners(splits["root"][1])) == 1
        assert list(splits) == ["root", "node 0", "node 1", "node 2"]
        assert sum(len(winners(gains)) > 1 for _, gains in splits.values()) == 1
        for examples, gains in splits.values():
            best = max(gains.values())
            assert min(counts(examples)) and best[1] >= 0.04
            assert all(each == best or best[1] - each[1] >= 0.01 for each in gains.values())


def shape(problem, path=()):
    return sorted(shape(problem, (*path, each)) for each in ("no", "yes") if path in problem.letters)


def test_every_tree_takes_the_same_work(problems):
    for problem in problems.values():
        assert shape(problem) == shape(FIXED) and sum(problem.nodes[()]) == 500
        assert all(count % 5 == 0 for pair in problem.nodes.values() for count in pair)
        assert all(first != second for first, second in problem.nodes.values())
        for path in problem.letters:
            no, yes = (problem.nodes[(*path, each)] for each in ("no", "yes"))
            assert problem.nodes[path] == (no[0] + yes[0], no[1] + yes[1])
        steps = list(problem.pruning_steps())
        assert [len(step) for step in steps] == [len(set(step.values())) for step in steps] == [3, 2]


def test_every_regression_is_clear(problems):
    for problem in problems.values():
        best, second, *_ = problem.cuts()
        assert (len(problem.points), problem.k) == (6, 3)
        assert second[0] - best[0] >= 2 and problem.query != best[1]
        assert len({abs(x - problem.query) for x, _ in problem.points}) == 6


def test_a_neighbours_choices_are_of_little_use(problems):
    answers = [problem.answers() for problem in list(problems.values())[:100]]
    for key in "root split", "node 1 split", "training error", "step 1 prune", "final error", "cut":
        assert max(Counter(each[key] for each in answers).values()) < 50, key


def test_a_worked_solution_reaches_the_key(problems):
    for variant, problem in [(None, FIXED), *list(problems.items())[:30]]:
        worked, answers = VARIANTS.solution(variant, "")["worked.md"], problem.answers()
        splits = problem.splits()
        assert re.findall(r"Split on \*\*(\w+)", worked) == [answers[f"{name} split"] for name in splits]
        gains = [float(each) for each in re.findall(r"^\| F\d +\|.*\| (\d\.\d+) \|$", worked, re.M)]
        assert gains == pytest.approx([each for key, each in answers.items() if "gain" in key], abs=1e-4)
        assert re.findall(r"Prune \*\*(\w)", worked) == [answers["step 1 prune"], answers["step 2 prune"]]
        assert Fraction(re.search(r"final error is \*\*(\S+)", worked)[1]) == answers["final error"]
        for before, one, other, own, after in re.findall(
            r"(\d+) - \((\d+) \+ (\d+)\) \+ (\d+) = (\d+)", worked
        ):
            assert int(before) - int(one) - int(other) + int(own) == int(after)
        for value, leaf in parts(splits["node 1"][0], answers["node 1 split"]).items():
            assert re.search(rf"Node 1\.{value} \(.*\) has counts {re.escape(str(counts(leaf)))}", worked)


def test_a_seed_draws_the_same_bank_in_every_release_and_python():
    """If this changes, the packs that courses have given out can no longer be graded."""
    assert stamp(draw_bank(VARIANTS, "a test", 500)) == "500-69b296"
    assert [number_for(login, 200) for login in ("ab123", "c.d")] == [154, 190]


@pytest.mark.parametrize(
    "typed",
    ["AB123", " ab123. ", "<Ab123@Example.edu>", "@ab123", "'ab123'", "\uff41\uff42123", "ab123 (Ann Lee)"],
)
def test_a_login_is_the_same_however_it_is_typed(typed):
    assert plain_login(typed) == "ab123"


@pytest.mark.parametrize("typed", ["o'neil", "O\u2019Neil", "a\u2013b_c.d", "zoe\u0308", "a1, b2", "007"])
def test_a_login_selects_alike_on_the_command_line_and_in_the_answers(typed):
    in_answers = Sheet.parse(f"login = {typed}".encode()).get("login").text
    assert plain_login(in_answers) == plain_login(typed) != ""
