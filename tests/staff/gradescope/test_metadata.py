"""All students here are fictional."""

import json
from datetime import datetime

import pytest

from treegrade.staff.gradescope.metadata import Metadata, read_metadata
from treegrade.staff.gradescope.quota import SubmissionQuota


def at(day, hour=12):
    return f"2027-03-{day:02}T{hour:02}:00:00.000000-08:00"


@pytest.fixture
def read(tmp_path):
    def read(fields):
        path = tmp_path / "metadata.json"
        path.write_bytes(fields if isinstance(fields, bytes) else json.dumps(fields).encode())
        return read_metadata(path)

    return read


@pytest.mark.parametrize(
    "fields",
    [
        b"",
        b"\xff{",
        [],
        {"created_at": 5, "users": None, "assignment": [], "previous_submissions": {}},
        {"created_at": "2027-03-01T12:00", "users": [None, {"sid": "", "assignment": {"due_date": "soon"}}]},
    ],
)
def test_what_is_odd_counts_as_missing(read, fields):
    assert read(fields) == Metadata()


def test_a_group_has_its_latest_deadline_and_all_its_ids(read):
    users = [
        {"email": "ab@example.edu", "sid": "007", "assignment": {"due_date": at(1)}},
        {"email": "cd@example.edu", "sid": None, "assignment": {"due_date": None}},
    ]
    fields = {"assignment": {"due_date": at(2)}}
    assert read(fields | {"users": users}).ids == ("ab@example.edu", "ab", "007", "cd@example.edu", "cd")
    for members, day in (users, 2), (users[:1], 1), ([], 2):
        assert read(fields | {"users": members}).due == datetime.fromisoformat(at(day))


def test_earlier_submissions_are_sorted_and_later_ones_left_out(read):
    previous = [
        {"submission_time": at(3), "score": "7.5"},
        {"submission_time": at(9), "score": 1},
        {"submission_time": at(1), "score": None, "results": None},
        {"submission_time": at(2), "score": 4},
        {"submission_time": None},
    ]
    earlier = read({"created_at": at(5), "previous_submissions": previous}).earlier
    assert [each.score for each in earlier] == [None, 4, 7.5]


def test_only_graded_attempts_of_the_last_24_hours_count(read):
    record = {"counted": False, "uncounted": [at(5, 2)]}
    previous = [
        {"submission_time": at(4, 12)},
        {"submission_time": at(4, 13)},
        {"submission_time": at(5, 1), "autograder_error": True},
        {"submission_time": at(5, 2)},
        {"submission_time": at(5, 3), "results": {"score": 0, "tests": None}},
        {"submission_time": at(5, 4), "results": {"extra_data": {"treegrade": record}}},
    ]
    metadata = read({"created_at": at(5), "previous_submissions": previous})
    assert [each.time.hour for each in SubmissionQuota(metadata, 2).counted] == [13]
    assert [SubmissionQuota(metadata, limit).is_spent for limit in (1, 2, None)] == [True, False, False]


def test_an_earlier_score_without_its_tests_is_as_concealed_as_the_total(read):
    previous = [{"submission_time": at(5, 1), "score": "61.5"}]
    page = SubmissionQuota(read({"created_at": at(5), "previous_submissions": previous}), 1).refusal("hidden")
    assert [(entry.score, entry.visibility) for entry in page.entries] == [(61.5, "hidden")]
    assert "2027-03-06 01:00" in page.output and "61.5" not in page.output
