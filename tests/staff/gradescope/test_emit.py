"""The runner of gradescope-utils has known faults. None of them may reach results.json."""

import math

import jsonschema
import numpy as np
import pytest
from staff.gradescope.schema import validated

from treegrade.staff.gradescope.emit import Page, Rank, ResultEntry, results_json


def emitted(*entries, ranks=(), output=""):
    return validated(results_json(Page(output, entries, ranks), 1.234).encode())


def scored(score, max_score=5, **fields):
    return ResultEntry(
        **{"name": "A", "output": "", "passed": score == max_score} | fields, score=score, max_score=max_score
    )


def test_each_entry_gives_exactly_one_test_whatever_its_outcome():
    tests = emitted(scored(5), scored(0), scored(2.5), ResultEntry("B", "", False))["tests"]
    assert [(test.get("score"), test.get("max_score"), test["status"]) for test in tests] == [
        (5, 5, "passed"),
        (0, 5, "failed"),
        (2.5, 5, "failed"),
        (None, None, "failed"),
    ]


def test_a_score_of_zero_is_set_and_not_taken_for_full_marks():
    assert emitted(scored(0, passed=True))["score"] == 0


def test_a_failure_is_never_raised_so_its_text_is_whole():
    (test,) = emitted(scored(1, output="It raised KeyError: 'x'"))["tests"]
    assert (test["score"], test["output"]) == (1, "It raised KeyError: 'x'")


def test_an_entry_that_cannot_be_reported_is_an_error_and_no_zero():
    with pytest.raises(ValueError, match="could not convert"):
        emitted(scored("many"))


@pytest.mark.parametrize("score", [math.nan, math.inf, 5.5])
def test_an_impossible_score_is_refused(score):
    with pytest.raises(ValueError):
        emitted(scored(score))


def test_numpy_scores_are_written():
    assert emitted(scored(np.int64(3), np.int64(5)), scored(np.float32(0.5)))["score"] == 3.5


def test_extra_credit_adds_to_the_score_and_fails_when_it_earns_nothing():
    results = emitted(scored(4, 0, passed=True), scored(0, 0, passed=False))
    assert (results["score"], [test["status"] for test in results["tests"]]) == (4, ["passed", "failed"])


def test_the_total_has_no_rounding_noise_and_the_time_is_a_number():
    results = emitted(scored(0.1), scored(0.2))
    assert (results["score"], results["execution_time"]) == (0.3, 1.23)


def test_numbers_sort_alike_as_text_and_as_numbers():
    numbers = [test["number"] for test in emitted(*[scored(1)] * 120)["tests"]]
    assert numbers == sorted(set(numbers)) == sorted(numbers, key=float)


def test_the_leaderboard_takes_no_points_and_holds_no_null():
    results = emitted(scored(5), ranks=[Rank("error", np.float32(0.5)), Rank("lost", math.nan)])
    assert results["leaderboard"] == [{"name": "error", "value": 0.5, "order": "asc"}]
    assert (results["score"], len(results["tests"])) == (5, 1)


def test_text_stays_text_and_under_the_cut(capsys):
    text = "<img src=x>\r\x1b[2J\0\ud800" + "\x07" * 200_000
    results = emitted(scored(1, output=text), output=text)
    assert results["output_format"] == results["test_output_format"] == results["test_name_format"] == "text"
    for output in results["output"], results["tests"][0]["output"]:
        assert output.startswith(r"<img src=x>\r\x1b[2J\x00\ud800") and output.endswith("left out)")
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    "data",
    [
        b"{}",
        b'{"score": NaN}',
        b'\xef\xbb\xbf{"score": 1}',
        b'{"score": 1, "execution_time": "0.42"}',
        b'{"tests": [{"score": 1, "visibility": "later"}]}',
        b'{"score": 1, "leaderboard": [{"name": "a", "value": null}]}',
    ],
)
def test_the_schema_refuses_what_gradescope_does_not_document(data):
    with pytest.raises((ValueError, jsonschema.ValidationError)):
        validated(data)
