"""The deadline and the late policy, in plain words. Extensions and excuses are nobody else's business."""

from ...engine.feedback.rules import count
from ..course.config import Late
from ..course.policy import Policy


def deadline_in_words(policy: Policy) -> str:
    if policy.due is None:
        return ""
    due = policy.due.astimezone(policy.zone)
    offset = f"UTC{due.isoformat(timespec='minutes')[-6:]}".removesuffix("+00:00")
    zone = ", ".join(dict.fromkeys([getattr(policy.zone, "key", offset), offset]))
    when = f"**Due on {due:%A} {due.day} {due:%B %Y} at {due:%H:%M} ({zone}).**"
    return "\n".join([when, *_lateness(policy.config.late)])


def _lateness(late: Late) -> list[str]:
    sentences = []
    if late.percent_per_day and late.max_percent and late.cutoff_days != 0:
        limit = f", up to {late.max_percent:g}%" * (late.max_percent < 100)
        sentences.append(
            f"Late work loses {late.percent_per_day:g}% of its score for each day, or part of a day{limit}."
        )
    if late.cutoff_days == 0:
        sentences.append("Late work scores 0.")
    elif late.cutoff_days:
        free = " Until then, it loses nothing." * (not sentences)
        sentences.append(f"Work that is more than {count(late.cutoff_days, 'day')} late scores 0.{free}")
    if sentences and late.grace_minutes:
        sentences.append(f"Lateness counts from {count(late.grace_minutes, 'minute')} after the deadline.")
    return sentences
