"""The limit on submissions in 24 hours. Past it, the earlier results are given again."""

from datetime import datetime, timedelta
from typing import Any

from .emit import Page, Rank, ResultEntry
from .metadata import Earlier, Metadata, as_list, as_number, as_table, as_tables, as_time

DAY = timedelta(hours=24)
KEPT = "The results below are those of your last graded submission."


class SubmissionQuota:
    """Gradescope promises the results of the latest attempt only, so each lists all that did not count."""

    def __init__(self, metadata: Metadata, limit: int | None) -> None:
        self.time, self.limit = metadata.time, limit
        self.recent = [each for each in metadata.earlier if self.time and self.time - each.time < DAY]
        listed = {
            time.replace(microsecond=0)
            for each in self.recent
            for time in map(as_time, as_list(_record(each).get("uncounted")))
            if time
        }
        self.counted = [each for each in self.recent if _counts(each, listed)]

    @property
    def is_spent(self) -> bool:
        return self.limit is not None and len(self.counted) >= self.limit

    def record(self, counts: bool) -> dict[str, Any]:
        """What later attempts need to know, for `extra_data`."""
        times = [each.time for each in self.recent if each not in self.counted]
        times += [self.time] if self.time and not counts else []
        return {
            "counted": counts,
            "refused": self.is_spent,
            "uncounted": [each.isoformat() for each in times],
        }

    def standing(self, counts: bool) -> list[str]:
        if self.limit is None or self.time is None:
            return []
        if not counts:
            return ["This submission does not count towards your daily limit."]
        return [f"This is submission {len(self.counted) + 1} of the {self.limit} allowed in 24 hours."]

    def refusal(self, visibility: str) -> Page:
        """`visibility` is that of the total, for when the earlier score is all that is known."""
        assert self.limit and self.time
        last, opens = self.counted[-1], (self.counted[-self.limit].time + DAY).astimezone(self.time.tzinfo)
        notice = (
            f"This submission was not graded: the limit is {self.limit} in 24 hours. "
            f"You can submit again after {opens:%Y-%m-%d %H:%M:%S %z}. {KEPT}"
        )
        copies = [each for each in self.recent if each.time > last.time and _record(each).get("refused")]
        for results in (each.results for each in (last, *copies)):
            if tests := as_tables(results.get("tests")):
                output = str(results.get("output", "")).rpartition(KEPT)[2].strip()
                ranks = [
                    Rank(str(rank.get("name")), value)
                    for rank in as_tables(results.get("leaderboard"))
                    if (value := as_number(rank.get("value"))) is not None
                ]
                entries = [_entry(test, results.get("visibility", visibility)) for test in tests]
                return Page(f"{notice}\n\n{output}".strip(), entries, ranks)
        score = last.score or 0
        return Page(
            notice,
            [ResultEntry("Earlier score", "Its details are on that submission.", True, visibility, score)],
        )


def _record(earlier: Earlier) -> dict[str, Any]:
    return as_table(as_table(earlier.results.get("extra_data")).get("treegrade"))


def _counts(earlier: Earlier, uncounted: set[datetime]) -> bool:
    if earlier.is_platform_error:
        return False
    if "counted" in _record(earlier):
        return _record(earlier)["counted"] is True
    if earlier.time.replace(microsecond=0) in uncounted:
        return False
    # Results without a test are what a grader that never started, or was killed, leaves behind.
    return not earlier.results or bool(earlier.results.get("tests"))


def _entry(test: dict[str, Any], visibility: str) -> ResultEntry:
    score, max_score = as_number(test.get("score")), as_number(test.get("max_score")) or 0
    passed = test["status"] == "passed" if "status" in test else (score or 0) >= max_score
    name, output = str(test.get("name", "Test")), str(test.get("output", ""))
    return ResultEntry(name, output, passed, test.get("visibility", visibility), score, max_score)
