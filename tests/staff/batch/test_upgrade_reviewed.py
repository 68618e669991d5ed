"""`format2` is a fictional class that commit 45fa33a graded, and two markers marked in its review.

Its pages and the absolute path of its course file are removed. The expected values are that commit's output.
"""

import html
import re
import shutil
from pathlib import Path

import pytest
from staff.batch.review.reviewing import Course
from staff.batch.term import rows_of

from treegrade.staff.batch.run import publish_again

FIXTURE = Path(__file__).with_name("format2")
SCORE_COLUMNS = "student", "score", "raw", "penalty", "max_score", "kl_divergence", "evaltree", "proof"
# By exercise and student: the value, the rubric items and the comment.
MARKS = {
    "kl_divergence": {
        "ada": (1.75, ["expand", "total"], "Neat"),
        "bo": (1.75, ["expand", "total"], "Neat"),
        "cy": (0.75, ["expand", "base"], ""),
        "di": (1.75, ["base"], ""),
        "ed": (0, [], "Nothing is proved"),
        "flo": (1.5, ["expand"], "Found in the comments"),
        "hal": (1.25, [], "Thin"),
    },
    "proof": {
        "ada": (2, ["gap", "sign"], "State the inequality"),
        "bo": (2, ["gap", "sign"], "State the inequality"),
        "cy": (0.5, ["bonus"], ""),
        "di": (2.5, [], "No base case"),
        "ed": (3, ["sign", "bonus"], "Legible photo"),
        "flo": (2.75, ["sign"], ""),
        "hal": (2.5, [], "No base case"),
    },
}
RUBRIC = {
    "kl_divergence": {
        "expand": (1, "Expands the logarithm"),
        "total": (0.75, "Uses that p sums to 1"),
        "base": (-0.25, "Wrong base"),
    },
    "proof": {
        "gap": (-1.5, "Two steps are missing"),
        "sign": (-0.5, "Wrong sign"),
        "bonus": (0.5, "Treats equality"),
    },
}
OVERRIDES = {
    ("ada", "evaltree"): (4.5, "Appeal"),
    ("bo", "total"): (11, "Medical"),
    ("di", "evaltree"): (3, "Used a library"),
    ("gus", "total"): (7, "Examined orally"),
}


@pytest.fixture(scope="module", params=[0, 1, 2], ids=["review", "batch", "second-batch"])
def course(request, tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("class"))
    shutil.copytree(FIXTURE, course.folder, dirs_exist_ok=True)
    for _ in range(request.param):
        assert "moved" not in course.run("--gradebook", course.folder / "export.csv")
    if not request.param:
        shutil.rmtree(course.folder / "subs")
        publish_again(course.out)  # As the review does when it starts.
    return course


def read_scores(directory):
    return [[row[column] for column in SCORE_COLUMNS] for row in rows_of(directory / "out/grades.csv")]


def test_scores_and_gradebook_are_unchanged(course):
    assert read_scores(course.folder) == read_scores(FIXTURE)
    assert rows_of(course.out / "upload/gradebook.csv") == rows_of(FIXTURE / "out/upload/gradebook.csv")


@pytest.mark.parametrize("exercise", MARKS)
def test_review_shows_every_mark_and_rubric_item(course, exercise):
    client = course.marker("Cat")
    state, marks = client.get(f"api/mark/{exercise}").json, {}
    for digest, standing in state["standings"].items():
        assert standing["status"] == "settled"
        assert client.get(f"answer/{exercise}/{digest}").status_code == 200
        choice = standing["choice"]
        for student in client.marker.graded.authors(exercise, digest):
            marks[student] = choice["value"], choice["items"], choice["comment"]
    assert marks == MARKS[exercise]
    items = {key: item["choice"] for key, item in state["rubric"].items() if item["status"] == "settled"}
    assert {key: (item["value"], item["comment"]) for key, item in items.items()} == RUBRIC[exercise]


def test_review_shows_every_override(course):
    client = course.marker("Cat")
    for (student, exercise), expected in OVERRIDES.items():
        standing = client.get(f"api/override/{student}").json["standings"][exercise]
        assert standing["status"] == "settled"
        assert (standing["choice"]["value"], standing["choice"]["comment"]) == expected


@pytest.mark.parametrize("student", MARKS["proof"])
def test_feedback_has_every_comment_and_only_the_students_own_reasons(course, student):
    text = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", course.feedback(student))).split())
    for exercise, marks in MARKS.items():
        _, keys, comment = marks[student]
        assert comment in text
        for key, (points, item_comment) in RUBRIC[exercise].items():
            assert (f"{points:+g} {item_comment}" in text) == (key in keys)
    for (reader, _), (value, reason) in OVERRIDES.items():
        assert (f"{value:g}: {reason}" in text) == (reason in text) == (reader == student)
    assert "Draft" not in text  # The comment of a mark that the second marker replaced.
