"""A pack's written.md: a heading for each proof, discussion or essay, with the points that staff give."""

import re

from ...engine.feedback.rules import count
from ...text import lines
from ..course.built_in import own_template
from ..course.definition import Course
from ..course.essays import WRITTEN

SECTION = re.compile(r"^(## (?:.*\. )?(\w+))\n((?:(?!##? ).*\n)*)", re.MULTILINE)
ANY_COURSE = re.compile(r"^These are for practice, unless .*", re.MULTILINE)
# The question itself is in README.md, which an update replaces. This file is the student's.
PROMPTS = {
    True: "> README.md has the question.",
    False: "> Explain the reasoning behind your work on this exercise.",
}


def written(course: Course, name: str) -> bytes | None:
    """None if there is nothing to write."""
    policy, blank = course.policy(name), _text((own_template() / WRITTEN).read_bytes())
    template = course.template(name)
    exercises = {each.name for each in (*course.assignment(name).exercises, *policy.config.essays)}
    text = ANY_COURSE.sub(blank.split("\n")[2], _text(template[WRITTEN])) if WRITTEN in template else blank
    headed = {exercise for _, exercise, _ in SECTION.findall(text)}
    for exercise in policy.staff_points:
        if exercise not in headed:
            text += f"\n## {exercise}\n\n{PROMPTS[exercise in policy.essays]}\n"

    def section(match: re.Match[str]) -> str:
        heading, exercise, body = match.groups()
        if exercise not in policy.points:
            return "" if exercise in exercises else match[0]
        points = policy.staff_points.get(exercise)
        return f"{heading} ({count(points, 'point') if points else 'not graded'})\n{body}"

    kept = SECTION.sub(section, text)
    is_empty = "\n## " not in f"\n{kept}" and (kept != text or WRITTEN not in template)
    return None if is_empty else (kept.rstrip() + "\n").encode()


def _text(data: bytes) -> str:
    return "\n".join(lines(data)).rstrip() + "\n"
