"""The questions as `answers.txt` asks them, in comments. A variant is that part of the file."""

import re
from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from textwrap import wrap

from ...answer_sheet import FILE
from .question import LETTERS, QuizQuestion
from .topics import TOPICS

TEMPLATE = Path(str(files("treegrade.student_template"))) / "concepts"
# All below the advice. In a pack, this template is the course's.
FIXED = (TEMPLATE / FILE).read_text("utf-8").partition("\n\n")[2]
ASKED = re.compile(r"^((?:#.*\n)+)(\w+ \d+) =$", re.MULTILINE)
WIDTH = 98


@lru_cache(maxsize=8)
def questions_in(sheet: str) -> dict[str, QuizQuestion]:
    return {name: _question(comment) for comment, name in ASKED.findall(sheet)}


def _question(comment: str) -> QuizQuestion:
    text, *options = re.split(r" \([a-d]\) ", " ".join(comment.replace("#", " ").split()))
    return QuizQuestion(text, tuple(options))


def sheet_of(questions: Mapping[str, QuizQuestion]) -> str:
    blocks = []
    for topic, title in TOPICS.items():
        blocks.append(f"# ==== {title} ====\n")
        blocks += [_asked(name, each) for name, each in questions.items() if name.split()[0] == topic]
    return "\n".join(blocks)


def _asked(name: str, question: QuizQuestion) -> str:
    options = (f"  ({letter}) {option}" for letter, option in zip(LETTERS, question.options, strict=False))
    comment = *wrap(question.text, WIDTH, break_on_hyphens=False), *options
    return "".join(f"# {line}\n" for line in comment) + f"{name} =\n"
