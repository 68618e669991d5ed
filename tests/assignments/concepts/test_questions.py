"""The questions are fair: each answer can be typed, and none can be guessed or copied from practice."""

import re
from collections import Counter
from difflib import SequenceMatcher
from itertools import combinations
from random import Random

import pytest
from assignments.concepts.fixed_keys import KEYS

from treegrade.assignments.concepts.practice.facts import FACTS
from treegrade.assignments.concepts.practice.quiz import deal
from treegrade.assignments.concepts.question import LETTERS, TOLERANCE, QuizQuestion
from treegrade.assignments.concepts.sheet import QUESTIONS
from treegrade.assignments.concepts.staff.questions import versions
from treegrade.assignments.concepts.topics import TOPICS

CHOICES = {name: question for name, question in QUESTIONS.items() if question.options}
GRADED = [(each.options[LETTERS.index(KEYS[name].answer)], each.options) for name, each in CHOICES.items()]
PRACTISED = [(fact.right, (fact.right, *fact.wrong)) for facts in FACTS.values() for fact in facts]
CARDS = deal(TOPICS, Random(0))
VERSIONS = [each for name in QUESTIONS for each in versions(name).values()]


def test_fifty_questions_have_keys():
    assert list(QUESTIONS) == list(KEYS) and len(KEYS) == 50


def test_every_option_reads_as_itself():
    turned = (
        QuizQuestion(each.text, each.options[turn:] + each.options[:turn])
        for each in VERSIONS
        for turn in range(len(each.options))
    )
    for question in [*CHOICES.values(), *turned, *(card.question for card in CARDS if card.question.options)]:
        for letter, option in zip(LETTERS, question.options, strict=True):
            for text in (letter, f"({letter.upper()})", option, f"{letter}) {option}"):
                assert question.read(text) == letter


def test_no_letter_is_a_good_guess():
    counts = Counter(KEYS[name].answer for name in CHOICES)
    assert all(0.18 < counts[letter] / len(CHOICES) < 0.32 for letter in LETTERS)


@pytest.mark.parametrize("questions", [GRADED, PRACTISED], ids=["graded", "practice"])
@pytest.mark.parametrize("rank", range(4))
def test_no_length_is_a_good_guess(questions, rank):
    def chance(right, options):
        lengths = sorted(map(len, options))
        return (len(right) == lengths[rank]) / lengths.count(lengths[rank])

    assert 0.12 < sum(chance(*each) for each in questions) / len(questions) < 0.38


def test_no_answer_fits_two_verdicts():
    for version in (each for each in VERSIONS if not each.options):
        assert 0 < version.answer < 1000  # 1,024 would be read with a decimal comma.
        for one, other in combinations([version.answer, *(wrong for wrong, _ in version.slips)], 2):
            assert abs(one - other) > 2 * TOLERANCE, version.text


def test_practice_asks_no_graded_question_even_with_other_numbers():
    wordings = {re.sub(r"[\d.]+", "", each.text): each for each in VERSIONS}
    for card in CARDS:
        for question in (*QUESTIONS.values(), *wordings.values()):
            likeness = SequenceMatcher(None, card.question.text.split(), question.text.split()).ratio()
            assert likeness < 0.7, (card.question.text, question.text)
