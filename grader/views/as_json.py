"""A report as JSON, for scripts."""

from dataclasses import asdict
from typing import Any

from ..engine.results import CheckResult, ExerciseResult, Message, Report
from .wording import get_final_score, standing


def report_json(report: Report) -> dict[str, Any]:
    return {
        "submission": report.submission,
        "assignment": report.assignment,
        "version": report.version,
        "score": get_final_score(report),
        "max_score": report.max_score,
        "raw": report.raw,
        "penalty": report.penalty,
        "override": report.override,
        "notes": list(map(_message, report.notes)),
        "exercises": {exercise.name: _exercise(exercise, report) for exercise in report.exercises},
    }


def _exercise(exercise: ExerciseResult, report: Report) -> dict[str, Any]:
    return {
        "score": exercise.score,
        "max_score": exercise.points,
        "extra_credit": exercise.extra_credit,
        "outcome": exercise.outcome.value if exercise.awaits_mark else standing(exercise),
        "staff_points": exercise.staff_points,
        "awaiting_marks": exercise.awaits_mark and report.override is None,
        "mark": exercise.mark,
        "override": None if exercise.hidden else exercise.override,
        "excused": exercise.excused,
        "one_slip": exercise.one_slip,
        "diagnoses": exercise.diagnoses,
        "notes": list(map(_message, exercise.notes)),
        "checks": {check.name: _check(check, exercise) for check in exercise.checks},
    }


def _check(check: CheckResult, exercise: ExerciseResult) -> dict[str, Any]:
    return {
        "title": check.title,
        "outcome": check.outcome.value,
        "weight": check.weight,
        "points": round(exercise.worth(check), 4),
        "central": check.central,
        "waived": check.waived,
        "fault": check.fault and _message(check.fault),
    }


def _message(message: Message) -> dict[str, Any]:
    fields = asdict(message) | {"message": message.text}
    return {key: value for key, value in fields.items() if key not in ("rule", "unless")}
