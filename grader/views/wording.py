"""What every view says about a result, whatever its layout."""

from collections import Counter
from collections.abc import Iterable

from ..engine.results import (
    LIMITATION_CODE,
    MARKERS_CODES,
    CheckResult,
    ExerciseResult,
    Fault,
    Note,
    Outcome,
    Report,
)
from ..engine.submission import WORK_UNREAD

BADGES = {
    Outcome.PASSED: "PASS",
    Outcome.FAILED: "FAIL",
    Outcome.TIMED_OUT: "TIME",
    Outcome.UNSTARTED: "TODO",
    Outcome.BLOCKED: "WAIT",
    Outcome.ERROR: "ERROR",
    Outcome.REFERRED: "STAFF",
}
# A check's title is a claim about right work, so it never stands without one of these.
VERDICTS = {
    Outcome.PASSED: "Passed",
    Outcome.FAILED: "Failed",
    Outcome.TIMED_OUT: "Timed out",
    Outcome.UNSTARTED: "Not written",
    Outcome.BLOCKED: "Not judged",
    Outcome.ERROR: "Not graded",
    Outcome.REFERRED: "Left for staff",
}
UNEXPLAINED = {
    Outcome.UNSTARTED: "Not written yet.",
    Outcome.BLOCKED: "Not judged until the failure before it is mended.",
    Outcome.REFERRED: "Left for staff to mark.",
}
# The badges of exercises whose checks do not decide.
STANDINGS = {"hidden": "-", "excused": "SKIP", "overridden": "SET", "marked": "MARK", "awaiting": "STAFF"}
MAX_PRINTED_LINES = 10
MAX_PRINTED_WIDTH = 200


def plain(text: str) -> str:
    """Makes control characters visible, so that a student's text can drive nothing."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() or char == "\n" else repr(char)[1:-1] for char in text)


def one_line(text: str) -> str:
    return plain(" ".join(text.split()))


def standing(exercise: ExerciseResult) -> str:
    """The outcome of its checks, unless that would belie its score: "passed" means full marks."""
    if exercise.hidden:
        return "hidden"
    if exercise.override is not None:
        return "overridden"
    if exercise.excused:
        return "excused"
    if exercise.outcome is Outcome.PASSED and (exercise.mark or 0) < exercise.staff_points:
        return "awaiting" if exercise.awaits_mark else "marked"
    return exercise.outcome.value


def badge(exercise: ExerciseResult) -> str:
    return STANDINGS.get(standing(exercise), BADGES[exercise.outcome])


def message(check: CheckResult) -> str:
    return check.fault.text if check.fault else UNEXPLAINED.get(check.outcome, "")


def gist(check: CheckResult, exercise: ExerciseResult) -> str:
    """The most useful single line about a failure, without repeating a hint."""
    diagnosis = check.fault and check.fault.diagnosis
    earlier = exercise.checks[: exercise.checks.index(check)]
    if diagnosis and any(other.fault and other.fault.diagnosis == diagnosis for other in earlier):
        return "The same mistake as above."
    said = message(check).partition("\n")[0]
    if not diagnosis:
        return said
    hint = diagnosis.hint.partition("\n")[0]
    # A hint about an exception makes no sense without it: "Check its spelling".
    return f"{said.rstrip('.')}. {hint}" if check.fault and check.fault.place else hint


def evidence(fault: Fault) -> dict[str, str]:
    """The facts of a failure by label, in reading order."""
    facts = {
        "call": fault.call,
        "got": fault.got,
        "expected": fault.expected,
        "at": fault.place,
        "prints": fault.printed and _capped(fault.printed),
    }
    return {label: fact for label, fact in facts.items() if fact}


def _capped(printed: str) -> str:
    lines = printed.expandtabs().rstrip().splitlines()
    kept = [
        line if len(line) <= MAX_PRINTED_WIDTH else f"{line[:MAX_PRINTED_WIDTH]}..."
        for line in lines[:MAX_PRINTED_LINES]
    ]
    return "\n".join(kept + ["... (the rest is left out)"] * (len(lines) > len(kept)))


def worth(check: CheckResult, exercise: ExerciseResult, scores: bool = True) -> str:
    """In points, or where a report has none, as a part of its exercise."""
    if check.central and not check.weight:
        return "without it, a third at most"
    if not scores:
        return f"{check.weight / (sum(each.weight for each in exercise.checks) or 1):.0%} of the exercise"
    points = round(exercise.worth(check), 2)
    return f"{points:g} point{'s' * (points != 1)}"


def verdict(check: CheckResult) -> str:
    return f"{VERDICTS[check.outcome]}: {check.title}"


def heading(check: CheckResult, exercise: ExerciseResult, scores: bool = True) -> str:
    return f"{verdict(check)} ({worth(check, exercise, scores)})"


def failures(exercise: ExerciseResult) -> list[CheckResult]:
    return [check for check in exercise.checks if check.fault and check.outcome is not Outcome.BLOCKED]


def pending(exercise: ExerciseResult) -> list[str]:
    """Why some checks were not judged: one sentence for each reason."""
    judged = [check for check in exercise.checks if not check.waived]
    if exercise.excused or not judged:
        return []
    if all(check.outcome is Outcome.UNSTARTED and not check.fault for check in judged):
        return [f"Not written yet. It goes in {exercise.file}."]
    failed = failures(exercise)
    blocked = [check for check in exercise.checks if check.outcome is Outcome.BLOCKED]
    usual = f'First mend "{failed[0].title}".' if failed else next(map(message, blocked), "")
    reasons = Counter(message(check) if check.fault else usual for check in blocked)
    return [
        f"{count} {'check waits' if count == 1 else 'checks wait'}. {why}" for why, count in reasons.items()
    ]


def rulings(exercise: ExerciseResult, is_total_set: bool = False) -> list[str]:
    """What the course and its staff have decided, beside what the checks found."""
    if exercise.hidden:
        return ["Only the sum of the hidden exercises is shown."]
    if exercise.override is not None:
        return [f"Staff set this score to {exercise.override:g}."] * (not _has_reason(exercise.notes))
    if exercise.excused:
        return ["Excused, with full points."]
    waived = [check.title for check in exercise.checks if check.waived]
    if waived and len(waived) == len(exercise.checks):
        waived = ["every check"]
    lines = [f"Waived, with full credit: {title}" for title in waived]
    if exercise.awaits_mark and is_total_set:
        lines.append("Not marked, as staff set the total.")
    elif exercise.outcome is Outcome.REFERRED:
        lines.append("This is not a zero: staff will mark it by hand.")
    elif exercise.awaits_mark:
        lines.append(
            f"Awaiting marks: staff give {exercise.staff_points:g} of the {exercise.points:g} points."
        )
    elif exercise.mark is not None:
        lines.append(f"Marked by staff: {exercise.mark:g} / {exercise.staff_points:g}.")
    return lines


def _has_reason(notes: Iterable[Note]) -> bool:
    """The note that gives an override's reason also gives its score."""
    return any(note.code == "overridden" for note in notes)


def remarks(exercise: ExerciseResult) -> list[tuple[str, str]]:
    """What its marker gave: each comment, after its points if it is an item of the rubric."""
    given = (note.params for note in exercise.notes if note.code in MARKERS_CODES)
    return [(_signed(each["points"]) if "points" in each else "", each["comment"]) for each in given]


def _signed(points: float) -> str:
    return f"{points:+g}" if points else "0"


def asides(notes: Iterable[Note]) -> list[Note]:
    """The notes that are no marker's remarks."""
    return [note for note in notes if note.code not in MARKERS_CODES]


def list_limitations(report: Report) -> list[str]:
    """Return each missing library or refused operation that leaves an exercise without a score."""
    faults = (fault for exercise in report.exercises if exercise.score is None for fault in exercise.faults)
    return list(
        dict.fromkeys(fault.params["limitation"] for fault in faults if fault.code == LIMITATION_CODE)
    )


def by_interest(report: Report) -> list[ExerciseResult]:
    """Those that have nothing to say but PASS come last."""
    return sorted(report.exercises, key=lambda each: standing(each) == "passed" and not remarks(each))


def adjustments(report: Report) -> list[str]:
    """Why the total is not the sum of the exercises, or not final."""
    if report.override is not None:
        replaced = "the sum of the exercises" + " and the late penalty" * bool(report.penalty)
        return [f"The total that staff set replaces {replaced}."]
    lines = []
    if report.penalty and report.raw is not None:
        lines.append(f"Late penalty: {report.penalty:g} off a raw score of {report.raw:g}.")
    if awaited := sum(exercise.awaited for exercise in report.exercises):
        lines.append(f"Awaiting marks: up to {awaited:g} more.")
    return lines


def tally(exercise: ExerciseResult, scores: bool) -> tuple[str, str]:
    """What an exercise reached, and out of what."""
    if not scores:
        count = len(exercise.checks)
        return str(_passed(exercise.checks)), f"{count} check{'s' * (count != 1)}"
    score = "?" if exercise.score is None else f"{exercise.score:g}"
    return score, f"{exercise.points:g}{' extra' * exercise.extra_credit}"


def percent(exercise: ExerciseResult, scores: bool) -> int:
    """The length of its bar, which goes by the score where one is shown."""
    share = (exercise.score or 0) / exercise.points if scores and exercise.points else exercise.share
    return round(100 * share)


def get_final_score(report: Report) -> float | None:
    """Return the total, or None while it is held because of unread work."""
    is_held = report.override is None and any(note.code == WORK_UNREAD for note in report.notes)
    return None if is_held else report.score


def total(report: Report, scores: bool) -> tuple[str, str]:
    """The name of a report's total, and the total."""
    if not scores:
        checks = [check for exercise in report.exercises for check in exercise.checks]
        return "Checks passed", f"{_passed(checks)} / {len(checks)}"
    if get_final_score(report) is None:
        return "Score", "none, as some work could not be judged"
    is_partial = report.override is None and any(map(_is_awaiting_marks, report.exercises))
    return "Score so far" if is_partial else "Score", f"{report.score:g} / {report.max_score:g}"


def _is_awaiting_marks(exercise: ExerciseResult) -> bool:
    """The sum of the hidden exercises has only a note to show that it awaits marks."""
    return exercise.awaits_mark or any(note.code == "marks-awaited" for note in exercise.notes)


def _passed(checks: Iterable[CheckResult]) -> int:
    return sum(check.outcome is Outcome.PASSED for check in checks)
