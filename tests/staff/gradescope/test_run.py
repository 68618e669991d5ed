"""Grades in Gradescope's folder layout. All students here are fictional."""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from staff.gradescope.schema import TEST, validated
from support import BASE, evaltree_that, files_in, require

from treegrade.engine.grading.grader import Grader
from treegrade.engine.limits import Limits
from treegrade.engine.settings import CannotConfine
from treegrade.intake import read_submission
from treegrade.staff.course import load_course
from treegrade.staff.course.config import CourseError
from treegrade.staff.course.definition import Course
from treegrade.staff.gradescope import container
from treegrade.staff.gradescope import run as running
from treegrade.views.text import describe
from treegrade.views.wording import heading

pytestmark = pytest.mark.slow

REFERENCE = files_in("reference/ensembles")
TITLES = {each.name: each.title for each in Course().assignment().exercises}
LATE = 'due = "2027-03-01T23:59-08:00"\nlate = { percent_per_day = 10 }\n'
WRONG_EVALTREE = evaltree_that("pass").replace("<=", "<")


@pytest.fixture
def submit(tmp_path):
    def submit(files, only=("evaltree",), terms="", metadata=None, top=""):
        for folder in "source", "submission", "results":
            shutil.rmtree(tmp_path / folder, ignore_errors=True)
            (tmp_path / folder).mkdir()
        drop = json.dumps([name for name in TITLES if name not in only])
        course = f'seed = "secret"\n{top}\n[assignments.ensembles]\ndrop = {drop}\n{terms}'
        (tmp_path / "source/course.toml").write_text(course)
        for name, text in files.items():
            (tmp_path / "submission" / name).write_bytes(text.encode() if isinstance(text, str) else text)
        if metadata:
            (tmp_path / running.METADATA).write_text(json.dumps(metadata))
        running.run(tmp_path, "ensembles")
        results = validated((tmp_path / running.RESULTS).read_bytes())
        assert results["score"] == round(sum(test.get("score", 0) for test in results["tests"]), 2)
        return results

    return submit


def entry(results, exercise):
    return next(
        test for test in results["tests"] if test["name"].startswith(TITLES[exercise]) and "score" in test
    )


def public(results):
    tests = [test for test in results["tests"] if test["visibility"] == "visible"]
    return json.dumps([results["output"], tests, results["leaderboard"]])


def counted(results):
    return results["extra_data"]["treegrade"]["counted"]


def handed_in(day, hour=12, **fields):
    return {"created_at": f"2027-03-{day:02}T{hour:02}:00:00.000000-08:00", **fields}


def test_scores_and_feedback_are_those_of_grade(submit, tmp_path):
    only = "kl_divergence", "evaltree", "evalforest", "prunetree"
    terms = 'points = { evaltree = 7 }\nvisibility = { prunetree = "after_due_date" }'
    results = submit(REFERENCE | {"evaltree.py": WRONG_EVALTREE}, only, terms)
    course = load_course(tmp_path / "source/course.toml")
    with course.grader() as grader:
        report = course.policy().scored(grader.grade(read_submission(tmp_path / "submission")))
    assert 0 < results["score"] == report.score < report.max_score
    assert [entry(results, name)["score"] for name in only] == [report[name].score for name in only]
    failed = next(each for each in report["evaltree"].checks if each.fault)
    assert describe(failed, heading(failed, report["evaltree"])) in entry(results, "evaltree")["output"]
    assert entry(results, "prunetree")["visibility"] == "after_due_date"


def test_right_and_wrong_answers_look_alike_until_published_even_when_late(submit, capfd):
    answers = "log2(K) - H", "H", "H +"
    right, wrong, unreadable = (
        submit(
            {"answers.py": REFERENCE["answers.py"].replace(b'"log2(K) - H"', repr(answer).encode())},
            ["kl_divergence"],
            LATE,
            handed_in(2),
        )
        for answer in answers
    )
    assert (right["score"], wrong["score"]) == (4.5, 1.8)
    echoed = public(right).replace("is read as log2(K) - H", "is read as H")  # Only their own words differ.
    assert echoed == public(wrong) and "costs 10%" in public(right)
    assert "kl_from_uniform cannot be read" in public(unreadable)
    assert capfd.readouterr() == ("", "")


def test_answers_that_can_be_read_come_after_the_real_results(submit):
    answers = REFERENCE["answers.py"].replace(b'"log2(K) - H"', b'"H +"')
    results = submit(REFERENCE | {"answers.py": answers}, ["kl_divergence", "information_gain", "evaltree"])
    faulty, scored, sound = (test for test in results["tests"] if test["visibility"] == "visible")
    assert faulty["status"] == "failed" and faulty["output"].startswith("Failed: kl_from_uniform")
    assert scored == entry(results, "evaltree")
    assert "information_gain is read as" in sound["output"]
    assert "Passed" not in faulty["output"] + sound["output"]


def test_no_note_tells_of_a_concealed_function(submit, capfd):
    files = REFERENCE | {"evaltree.py": WRONG_EVALTREE + "\nprint(1)\n", "copy.py": evaltree_that("1")}
    only = "evaltree", "evalforest"
    shown = public(submit(files, only))
    assert "course's evaltree in place of yours" in shown and "Skipped evaltree.py" in shown
    capfd.readouterr()
    results = submit(files, only, 'visibility = { evaltree = "hidden" }')
    assert "evaltree" not in public(results) + "".join(capfd.readouterr())
    assert entry(results, "evalforest")["status"] == "passed"


def test_code_cannot_print_concealed_cases_in_a_visible_test(submit):
    caller = "def prunetree(T, X, y):\n    print('kept', len(seen))\n    1 / 0\n    evaltree(T, X)\n"
    files = {"evaltree.py": "seen = []\n" + evaltree_that("seen.append(X)") + caller}
    results = submit(files, ["evaltree", "prunetree"], 'visibility = { evaltree = "hidden" }')
    assert "kept 0" in entry(results, "prunetree")["output"]


def test_staff_mark_their_share_elsewhere_and_extra_credit_has_no_maximum(submit):
    terms = "points = { evaltree = 10 }\nstaff_share = { evaltree = 0.4 }"
    results = submit(REFERENCE, ["evaltree", "multiclass"], terms, top="extra_credit = true")
    assert [(test["score"], test["max_score"]) for test in results["tests"]] == [(6, 6), (5, 0)]


def test_an_excused_student_gets_the_staff_s_share_too(submit):
    terms = (
        'points = { evaltree = 3.333 }\nstaff_share = { evaltree = 0.5 }\nexcused = { "007" = ["evaltree"] }'
    )
    (test,) = submit({"a.py": "x = 1"}, terms=terms, metadata=handed_in(1, users=[{"sid": "007"}]))["tests"]
    assert (test["score"], test["max_score"], test["status"]) == (3.33, 3.33, "passed")


@pytest.mark.parametrize(
    ("user", "score"),
    [
        ({}, 8),
        ({"assignment": {"due_date": "2027-03-02T23:59:00.000000-08:00"}}, 9),
        ({"email": "AB123@example.edu"}, 10),
    ],
)
def test_any_member_s_extension_serves_the_group(submit, user, score):
    terms = LATE + "points = { evaltree = 10 }\nextensions = { ab123 = 2 }"
    assert submit(REFERENCE, terms=terms, metadata=handed_in(3, users=[{}, user]))["score"] == score


def test_a_group_is_not_told_of_a_member_s_extension_or_excuse(submit):
    terms = LATE + 'extensions = { ab123 = 1 }\nexcused = { ab123 = ["evaltree"] }'
    member = {"email": "ab123@example.edu"}
    alone, group = (
        json.dumps(submit(REFERENCE, terms=terms, metadata=handed_in(4, users=users)))
        for users in ([member], [member, {"email": "cd456@example.edu"}])
    )
    assert ", due " in alone and "Excused" in alone
    assert "costs your group" in group and ", due " not in group and "Excused" not in group


def test_a_partner_outside_the_group_is_pointed_out(submit):
    metadata = handed_in(1, users=[{"email": "ab123@example.edu"}, {"email": "cd456@example.edu"}])
    outputs = [
        submit(REFERENCE | {"partners.txt": name}, metadata=metadata)["output"]
        for name in (b"cd456", b"ef789")
    ]
    assert ["they get no grade" in output for output in outputs] == [False, True]


def test_without_metadata_nothing_is_taken_off(submit):
    results = submit(REFERENCE, terms=LATE + "points = { evaltree = 10 }")
    assert (results["score"], results["output"]) == (10, running.UNDATED)


def test_the_daily_limit_keeps_the_earlier_results_and_refusals_do_not_count(submit):
    previous = []

    def attempt(day, hour, files):
        metadata = handed_in(day, hour, previous_submissions=previous)
        results = submit(files, ["evaltree", "kl_divergence"], "submissions_per_day = 1", metadata)
        # As Gradescope returns them: for the latest attempt only, and filled with nulls.
        tests = [dict.fromkeys(TEST["properties"]) | test for test in results["tests"]]
        for each in previous:
            each.pop("results", None)
        stored = results | {"score": None, "visibility": None, "tests": tests}
        previous.insert(
            0, {"submission_time": metadata["created_at"], "score": str(results["score"]), "results": stored}
        )
        return results

    assert not counted(attempt(1, 8, {}))
    first = attempt(1, 9, REFERENCE | {"evaltree.py": WRONG_EVALTREE})
    for hour in 10, 11, 12:
        again = attempt(1, hour, REFERENCE)
        assert (again["tests"], again["score"]) == (first["tests"], first["score"])
        assert again["output"].count("was not graded") == 1
    assert attempt(2, 9, REFERENCE)["score"] > first["score"]


@pytest.mark.parametrize(
    ("files", "reason"), [({}, "no Python or MATLAB file"), ({"work.zip": b"PK"}, "work.zip")]
)
def test_an_upload_that_cannot_be_read_gets_the_reason(submit, files, reason):
    results = submit(files)
    assert reason in results["output"] and "fault of the grader" not in results["output"]


def test_results_are_valid_and_honest_at_every_step(submit, monkeypatch):
    steps = []
    write = running.write_atomically

    def spy(path, text, **options):
        steps.append(validated(text.encode()))
        write(path, text, **options)

    monkeypatch.setattr(running, "write_atomically", spy)
    submit(REFERENCE, ["evaltree", "evalforest"], "points = { evaltree = 1, evalforest = 2 }")
    facts = [(step["score"], counted(step), running.STOPPED in step["output"]) for step in steps]
    assert facts[:3] == [(0, False, True), (1, False, True), (3, True, False)]


@pytest.mark.parametrize(
    ("method", "error"), [("__init__", CannotConfine("the key is 42")), ("cases", KeyError("the key is 42"))]
)
def test_our_fault_says_so_and_shows_its_cause_to_staff_alone(submit, monkeypatch, capfd, method, error):
    def fail(*args):
        raise error

    monkeypatch.setattr(Grader, method, fail)
    results = submit(REFERENCE)
    assert running.FAILED in results["output"] and not counted(results)
    assert "the key is 42" in results["tests"][-1]["output"]
    assert "the key is 42" not in public(results) + "".join(capfd.readouterr())


def test_a_late_penalty_that_batch_applies_is_announced_and_not_charged(submit):
    terms = LATE.replace("= 10", '= 10, applied_by = "batch"')
    results = submit(REFERENCE, terms=terms, metadata={"created_at": "2027-03-02T10:00:00-08:00"})
    assert results["score"] == 5
    assert running.DEFERRED_PENALTY in results["output"] and "10%" in results["output"]


def test_a_damaged_course_file_is_our_fault(submit):
    results = submit(REFERENCE, terms="nonsense")
    assert results["output"] == running.FAILED and not counted(results)


@pytest.mark.parametrize(("starved_below", "ending"), [(0, running.TOO_SLOW), (99, running.STARVED)])
def test_finished_exercises_count_after_the_deadline(submit, monkeypatch, starved_below, ending):
    publish = running.GradescopeRun._publish

    def hurry(run, ending):
        publish(run, ending)
        if run.results and ending == running.STOPPED:
            container.signal.setitimer(container.signal.ITIMER_REAL, 0.3)

    monkeypatch.setattr(running.GradescopeRun, "_publish", hurry)
    monkeypatch.setattr(container, "STARVED", starved_below)
    files = REFERENCE | {"evalforest.py": "def evalforest(F, X):\n    while True: pass"}
    results = submit(
        files, ["evaltree", "evalforest"], "points = { evaltree = 3 }", top="limits.call_seconds = 60"
    )
    assert (results["score"], results["output"]) == (3, ending)
    assert counted(results) == (ending == running.TOO_SLOW)


@pytest.mark.parametrize(
    ("given", "seconds"), [("2400", 2355), ("20", 15), ("", 555), ("nan", 555), ("0", 555)]
)
def test_our_deadline_is_inside_the_platform_s(monkeypatch, given, seconds):
    monkeypatch.setenv("TIMEOUT_SECONDS", given)
    assert container.seconds_allowed() == seconds


@pytest.mark.parametrize(
    ("group", "file", "ceiling", "memory_mb"),
    [
        ("0::/", "memory.max", 768 << 20, 448),
        ("0::/a/b", "a/memory.max", 768 << 20, 448),
        ("4:memory:/docker/unseen", "memory/memory.limit_in_bytes", 768 << 20, 448),
        ("0::/", "memory.max", "max", 1024),
        ("0::/", "memory.max", 6 << 30, 1024),
    ],
)
def test_a_worker_s_memory_fits_the_container(tmp_path, group, file, ceiling, memory_mb):
    for name, text in ("proc/self/cgroup", group), (f"sys/fs/cgroup/{file}", ceiling):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert container.fitted(Limits(), tmp_path) == replace(Limits(), memory_mb=memory_mb)


def test_runaway_memory_ends_the_call_at_the_fitted_limit(submit, monkeypatch):
    monkeypatch.setattr(container, "_ceilings_mb", lambda system: [500])
    code = "def evaltree(T, X):\n    kept = []\n    while True: kept.append(b'x' * 10**6)"
    assert "more than 180 MB" in entry(submit({"evaltree.py": code}), "evaltree")["output"]


def test_the_kernel_would_end_a_worker_first(grader):
    require(sys.platform == "linux", "only Linux has this setting")
    connection = grader.workers.connect()
    try:
        assert Path(f"/proc/{connection.child.pid}/oom_score_adj").read_text() == "1000\n"
    finally:
        connection.close()


def test_the_leaderboard_judges_the_returned_trees(submit):
    def board(files):
        return [rank["value"] for rank in submit(files, terms="leaderboard = true")["leaderboard"]]

    def returning(value):
        return BASE | {"boosttree.py": f"def boosttree(X, y, nt, maxdepth):\n    return {value}"}

    (boosted,) = board(REFERENCE)
    (zeros,), (ones,) = (board(returning(f"[(1, [[{label}], *[[0]] * 5])]")) for label in (0, 1))
    assert zeros + ones == pytest.approx(100) and 0 < boosted < min(zeros, ones)
    assert board(returning("0.0")) == board(returning("[]")) == board({"evaltree.py": WRONG_EVALTREE}) == []


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ('leaderboard = true\nvisibility = { id3tree = "hidden" }', "It would tell how id3tree did"),
        ("submissions_per_day = 0", "submissions_per_day: Write a number of at least 1"),
    ],
)
def test_bad_terms_are_refused(tmp_path, terms, message):
    (tmp_path / "course.toml").write_text(f"[assignments.ensembles]\n{terms}")
    with pytest.raises(CourseError, match=message):
        load_course(tmp_path / "course.toml")


def test_a_copy_of_the_reference_is_flagged_to_staff_alone(submit, capsys):
    copied = submit(REFERENCE)
    [flag] = copied.pop("extra_data")["treegrade"]["flags"]
    assert flag == "100% of the code matches the reference solution."
    assert f"Flag: {flag}" in capsys.readouterr().out
    assert copied["stdout_visibility"] == "hidden"

    honest = submit(files_in("benchmarks/solutions/hazel"))
    assert not honest["extra_data"]["treegrade"]["flags"]
    assert (copied["score"], copied["tests"]) == (honest["score"], honest["tests"])
    assert "match" not in json.dumps(copied)
