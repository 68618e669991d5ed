"""The time that is left for all of one exercise's calls together."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..limits import Limits
from .watch import Watch


class TimeBudget:
    def __init__(self, limits: Limits) -> None:
        self.limits, self.time_left, self.sleep_left = limits, limits.exercise_seconds, limits.sleep_seconds

    @contextmanager
    def computing(self, watch: Watch, seconds: float) -> Iterator[None]:
        """Charges a call that was allowed `seconds`. What it was given on top, for stand-ins, is free."""
        used = watch.used
        try:
            yield
        finally:
            refund = watch.used_ceiling - used - seconds
            self.time_left -= watch.used - used - max(refund, 0)

    @contextmanager
    def sleeping(self, watch: Watch) -> Iterator[float]:
        """Charges a request's sleep, and gives its allowance: between a tenth and a half of the whole."""
        slept, whole = watch.slept, self.limits.sleep_seconds
        try:
            yield min(max(self.sleep_left, whole / 10), whole / 2)
        finally:
            self.sleep_left -= watch.slept - slept
