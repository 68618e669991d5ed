"""What a marker has beside each answer: the question as it was set, and a model answer."""

from collections.abc import Callable
from dataclasses import dataclass

from ....engine.checks import Exercise
from ....engine.submission import Submission, is_source
from ....intake.selection import is_plain_text
from ....pack.contents import COPY
from ....text import decode
from ...course.definition import Course
from ...course.essays import WRITTEN
from ...handout.build import build
from ...handout.written import written
from .answers import Answer, AnswerReader, decode_answer
from .headings import sections
from .supplements import Template


@dataclass(frozen=True)
class Question:
    name: str
    title: str
    prompt: str  # Markdown.
    model: Answer


def marked_exercises(course: Course, name: str) -> list[Exercise]:
    policy = course.policy(name)
    exercises = *course.assignment(name).exercises, *policy.config.essays
    return [each for each in exercises if each.name in policy.staff_points]


def answer_reader(course: Course, name: str, as_text: Callable[[bytes], str] = decode_answer) -> AnswerReader:
    """It knows the template, with all the text that a pack's written.md may have had."""
    template, page = course.template(name), written(course, name) or b""
    return AnswerReader(template | {WRITTEN: template.get(WRITTEN, b"") + b"\n" + page}, as_text)


def load_template(course: Course, name: str) -> Template:
    """Return the text that students were given, in its source form and as a pack has it."""
    pack = build(course, name).files
    pages = [(path, data) for path, data in pack.items() if is_source(path) or is_plain_text(path)]
    return Template(
        [*course.template(name).items(), *(page for page in pages if not page[0].startswith(COPY))]
    )


def questions(course: Course, name: str) -> list[Question]:
    if not (marked := marked_exercises(course, name)):
        return []
    reference = answer_reader(course, name).answers(Submission("model", course.reference(name)), marked)
    titles = {each.name: each.title for each in course.assignment(name).exercises}
    asked, given = sections(decode(course.template(name).get(WRITTEN, b"")), titles), course.config(name)
    found = []
    for each in marked:
        lines = (line.removeprefix("> ") for part in asked if each.name in part.owners for line in part.lines)
        prompt = "\n\n".join(["\n".join(lines), *each.statement]).strip()
        own = reference[each.name]
        prose = own.prose if own.prose_source == WRITTEN else ""  # Else it is about other exercises.
        model = Answer(given.model_answers.get(each.name, prose), own.code, code_source=own.code_source)
        found.append(Question(each.name, each.title, prompt, model))
    return found
