"""Makes the points and the problem set that a template's answer files state agree with the course."""

import re
from collections.abc import Mapping

from ...engine.feedback.rules import count
from ...engine.submission import ANSWER_SHEET
from ...engine.variants import stamp_line
from ..course.config import checks_named
from ..course.definition import Course

SECTION = re.compile(r"^(# ---- .*? (\w+)) \([\d.]+ points?\) ----\n((?:(?!# ---- ).*\n)*)", re.MULTILINE)
TOPIC = re.compile(r"^(# (?:----|====) (.*)) (?=(?:----|====)$)", re.MULTILINE)
PART = re.compile(r"(\n#)? \([\d.]+ points?( each)?\)")
STATED_POINTS = re.compile(
    r"(\r?\n#)? \(([\d.]+ points?( each)?|not graded)\)|^# Not graded: .*\n", re.MULTILINE
)


def rendered(template: Mapping[str, bytes], course: Course, name: str) -> dict[str, bytes]:
    policy, exercises = course.policy(name), {each.name: each for each in course.assignment(name).exercises}
    ungraded = {
        word
        for each in exercises.values()
        if each.name not in policy.points
        for word in (each.name, each.title)
    }

    def section(match: re.Match[str]) -> str:
        """Where an exercise's points change, those of its parts are left unsaid."""
        heading, exercise, body = match.groups()
        points, dropped = policy.points.get(exercise), checks_named(policy.config.drop, exercise)
        if points == exercises[exercise].points and not dropped and exercise not in policy.staff_points:
            return match[0]
        worth = "not graded" if points is None else count(points, "point")
        remark = f"# Not graded: {', '.join(dropped)}.\n" if dropped else ""
        return f"{heading} ({worth}) ----\n{remark}{PART.sub('', body)}"

    def topic(match: re.Match[str]) -> str:
        return f"{match[1]} (not graded) " if match[2] in ungraded else match[0]

    files, variants = {}, course.assignment(name).variants
    for path, data in template.items():
        if path.endswith(".py") and SECTION.search(_text(data)):
            data = SECTION.sub(section, _text(data)).encode()
        elif ANSWER_SHEET.search(path):
            stamp = stamp_line(course.bank(name)) if variants else ""
            data = (stamp + TOPIC.sub(topic, _text(data))).encode()
        files[path] = data
    return files


def without_points(text: str) -> str:
    """The same for a template however a course has restated it."""
    return STATED_POINTS.sub("", text)


def _text(data: bytes) -> str:
    return data.decode().replace("\r\n", "\n")
