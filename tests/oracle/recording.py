"""The regression oracle: the exact result of every known solution, recorded by course seed."""

import json
from pathlib import Path

from filelock import FileLock

from treegrade.engine.results import Outcome

DIRECTORY = Path(__file__).parent


def summarize_report(report):
    """Return the total, then the score and unpassed checks of each exercise that lost points."""
    parts = [f"{report.score} of {report.max_score}"]
    for exercise in report.exercises:
        if checks := [check for check in exercise.checks if check.outcome is not Outcome.PASSED]:
            parts.append(f"{exercise.name} {exercise.score}: {', '.join(map(summarize_check, checks))}")
    return "; ".join(parts)


def summarize_check(check):
    """Return the name, outcome, fault code and diagnosis label, which outlast a change of message text."""
    fault = check.fault
    label = fault and fault.diagnosis and f"({fault.diagnosis.label})"
    return " ".join(filter(None, [check.name, check.outcome, fault and fault.code, label]))


def read_results(seed, suite):
    path = DIRECTORY / seed / f"{suite}.json"
    return json.loads(path.read_bytes()) if path.exists() else {}


class Oracle:
    """Compares reports with `SEED/SUITE.json`. If `lock_path` is given, it records them there instead."""

    def __init__(self, seed, lock_path=None):
        self.seed, self.directory, self.lock_path = seed, DIRECTORY / seed, lock_path

    def check_report(self, suite, name, report):
        path, actual = self.directory / f"{suite}.json", summarize_report(report)
        if self.lock_path:
            with FileLock(self.lock_path):
                results = read_results(self.seed, suite)
                self.directory.mkdir(exist_ok=True)
                path.write_text(json.dumps(results | {name: actual}, indent=0, sort_keys=True) + "\n")
        elif self.directory.exists():  # With any other seed, only the calling test's assertions apply.
            expected = read_results(self.seed, suite).get(name)
            assert actual == expected, f"{name}: got {actual!r}, but {path} has {expected!r}"
