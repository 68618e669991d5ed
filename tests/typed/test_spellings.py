"""Right answers pass however they are typed, and their wrong or hedged twins do not."""

import importlib
import re
import runpy
from pathlib import Path
from random import Random

import pytest
from assignments.concepts.fixed_keys import KEYS
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT

from treegrade.answer_sheet import Sheet
from treegrade.assignments.by_hand import form
from treegrade.assignments.by_hand.instance import DEFAULT
from treegrade.assignments.by_hand.reading import Answers
from treegrade.assignments.by_hand.staff import sheet
from treegrade.assignments.by_hand.staff.assignment import mark
from treegrade.assignments.by_hand.staff.bank import draw_instance
from treegrade.assignments.by_hand.staff.worked import worked_markdown
from treegrade.assignments.concepts.practice.quiz import deal
from treegrade.assignments.concepts.question import LETTERS, agree
from treegrade.assignments.concepts.sheet import QUESTIONS
from treegrade.assignments.concepts.staff.assignment import _mark
from treegrade.assignments.concepts.topics import TOPICS
from treegrade.assignments.ensembles.staff import keys
from treegrade.assignments.ensembles.written import checks as written
from treegrade.engine.checks import Wrong
from treegrade.typed.numbers import number
from treegrade.typed.text import MAX_LENGTH, UnreadableAnswer

BY_HAND = sheet.key_for(DEFAULT)
ENSEMBLES = runpy.run_path(str(ROOT / "reference/ensembles/answers.py"))
INSTANCES = [DEFAULT, draw_instance(Random(0))]


class Student:
    def __init__(self, name, text):
        self.value = {name: text}.get

    def compute(self, function, *values):
        module, name = function.split(":")
        return getattr(importlib.import_module(module), name)(*values)


def ensembles(name, text):
    return keys._marked(written.QUESTIONS[name], Student(name, text))


def by_hand(key, text, instance=DEFAULT):
    (exercise,) = (name for name, lines in form.LINES.items() if key in lines)
    right = BY_HAND if instance is DEFAULT else sheet.key_for(instance)
    typed = {each: right[each] for each in form.LINES[exercise] if each in right} | {key: text}
    answers = Answers(Sheet.parse("".join(f"{each} = {typed[each]}\n" for each in typed).encode()))
    return next(iter(mark(exercise, answers, instance).faults.values()), None)


def concepts(key, text):
    entry = Sheet.parse(f"{key} = {text}".encode()).get(key)
    return next(_mark(key, QUESTIONS[key], entry.read(QUESTIONS[key].read, "")), None)


def verdict(assignment, key, text):
    try:
        fault = {"ensembles": ensembles, "by-hand": by_hand, "concepts": concepts}[assignment](key, text)
    except Wrong as wrong:
        fault = wrong.fault
    if fault is None:
        return "right"
    is_wrong = fault.code.startswith(("wrong-", "formula-"))
    return "wrong" if is_wrong else fault.params.get("cause", fault.code)


def table(path):
    questions = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            spellings = questions.setdefault(line[1:-1], {})
        elif line and not line.startswith("#"):
            expected, texts = line.split(": ", 1)
            spellings |= dict.fromkeys(texts.split(" ¦ "), expected)
    return questions


TABLE = table(Path(__file__).with_name("spellings.txt"))


@pytest.mark.parametrize("question", TABLE)
def test_each_spelling_gets_its_verdict(question):
    assert {text: verdict(*question.split(" ", 1), text) for text in TABLE[question]} == TABLE[question]


def every_question():
    """With a right answer and a wrong one."""
    for key, question in QUESTIONS.items():
        right = KEYS[key].answer
        wrong = LETTERS[LETTERS.index(right) - 1] if question.options else f"{right * 0.7:.4f}"
        yield "concepts", key, right if question.options else f"{right:.4f}", wrong
    for key, right in BY_HAND.items():
        if form.READERS[key].wanted == "a number":
            yield "by-hand", key, right, f"{number(right).value + 0.37:.4f}"
    for name, key in keys.KEYS.items():
        yield "ensembles", name, str(ENSEMBLES[name]), next(iter(key.mistakes))


@pytest.mark.parametrize(("assignment", "key", "right", "wrong"), list(every_question()))
def test_every_question_takes_the_common_dressings_and_no_hedge(assignment, key, right, wrong):
    for dressing in ("${}$", "The answer is {}."):
        assert verdict(assignment, key, dressing.format(right)) == "right"
    assert verdict(assignment, key, f"answer: {wrong}") == "wrong"
    assert verdict(assignment, key, f"{wrong} or {right}") == "hedged"
    assert verdict(assignment, key, f"not {right}") == "denied"


@pytest.mark.parametrize("instance", INSTANCES, ids=["fixed", "variant"])
def test_what_a_report_expects_is_right_when_typed_back(instance):
    wrong = {
        "counts": "(1, 1)",
        "errors": "0.9; 0.8; 0.7",
        "candidates": "A",
        "prune": "A",
        "neighbours": "0",
    }
    for key, right in sheet.key_for(instance).items():
        kind = key.split()[-1]
        guesses = {"class": ["+", "-"], "split": ["F1", "F2", "F3", "F4", "leaf"]}
        faults = (by_hand(key, text, instance) for text in guesses.get(kind, [wrong.get(kind, "0.987")]))
        shown = [fault.expected for fault in faults if fault and fault.params.get("key") == key]
        if shown := next(filter(None, shown), None):
            assert by_hand(key, shown, instance) is None, (key, shown)
        else:
            assert kind == "class", (key, right)  # Either class of a tied leaf is right.


@pytest.mark.parametrize("instance", INSTANCES, ids=["fixed", "variant"])
def test_the_worked_solutions_sums_and_choices_are_read(instance):
    text = worked_markdown(instance).partition("## Induction")[2]
    sums = re.findall(r"(?:\| |is |\*\*)([-\d][^|*=]* = ([\d.]*\d))", text)
    assert len(sums) > 30
    for working, end in sums:
        assert float(number(working).value) == float(end)
    splits = [form.feature.read(line).value for line in re.findall("Split on .*", text)]
    assert splits == [value for key, value in sheet.key_for(instance).items() if key.endswith("split")]


def test_what_the_quiz_and_its_report_print_is_right_when_typed_back():
    cards = [(card.question, card.answer) for seed in range(3) for card in deal(TOPICS, Random(seed))]
    for question, answer in [*cards, *((QUESTIONS[key], KEYS[key].answer) for key in KEYS)]:
        for text in (question.show(answer), f"The answer is {question.show(answer)}."):
            assert agree(question.read(text), answer), text


def test_no_letter_passes_with_another_options_words():
    for question in (each for each in QUESTIONS.values() if each.options):
        for letter, own in zip(LETTERS, question.options, strict=True):
            for other in set(question.options) - {own}:
                with pytest.raises(UnreadableAnswer, match="the letter of"):
                    question.read(f"({letter}) {other}")


READERS = [
    *{each.read for each in form.READERS.values()},
    *(QUESTIONS[key].read for key in ("sizes 1", "costs 6")),
    *(
        written.QUESTIONS[key].read
        for key in ("loss_left", "cost_one_cut", "gain_fixed_term", "kl_entropy_goal")
    ),
]
PIECES = [
    *"019.,;:=()[]{}^/*+-%|\\ bDyn²½≈",
    " or ",
    " so ",
    "\\frac",
    "log",
    "1e308",
    "F1",
    "...",
    "sum",
    "e-",
]


def read_by_all(text):
    for read in READERS:
        try:
            read(text)
        except UnreadableAnswer as error:
            assert error.cause and 0 < len(str(error)) < 2 * MAX_LENGTH


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_text_is_read_or_refused_with_a_cause(text):
    read_by_all(text)


@pytest.mark.parametrize("piece", ["(", "9^", "9", "1=", "a ", "1,", ".11", "0.11+", "⌈", "is ", "1e308*"])
def test_the_longest_text_is_no_trouble_and_a_longer_one_is_refused(piece):
    read_by_all(piece * (MAX_LENGTH // len(piece) - 1) + "9")
    for read in READERS:
        with pytest.raises(UnreadableAnswer, match="the limit is"):
            read(piece * MAX_LENGTH * 2)
