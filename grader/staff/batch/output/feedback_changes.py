"""Zips of only the feedback that changed, since Canvas adds a comment for every file that is uploaded again.

We cannot know when staff uploaded, so there is one zip for each recent round of changes. Each holds the
current pages that changed after that round.
"""

from collections.abc import Mapping
from datetime import datetime, timedelta

from pydantic import BaseModel, ValidationError

from ....files import write_atomically
from ....outputs import OutputFolder
from ....pack.archive import zipped
from ..destination import RESULTS

LOG = f"{RESULTS}/.feedback.json"
ZIP_NAME = "upload/feedback-changed-after-{:%Y-%m-%d-%H%M}-round-{}.zip"
MAX_ZIPS = 5
ROUND_GAP = timedelta(minutes=30)  # A review's changes are one round until it pauses this long.


class FeedbackLog(BaseModel):
    format: int = 1
    round_ends: list[datetime] = []  # The time of each round's last change.
    pages: dict[str, tuple[str, int]] = {}  # By member name: its digest, and the round that changed it.


def write_changed_feedback(
    directory: OutputFolder, members: Mapping[str, tuple[str, bytes]], is_new_run: bool
) -> str:
    """Write the zips, and return advice on them. `members` has each file's digest and content by name."""
    try:
        log = FeedbackLog.model_validate_json((directory.path / LOG).read_bytes())
    except OSError, ValidationError:
        log = FeedbackLog()
    now = datetime.now().astimezone()
    if changed := [name for name, (digest, _) in members.items() if log.pages.get(name, ("",))[0] != digest]:
        if log.round_ends and not is_new_run and now - log.round_ends[-1] < ROUND_GAP:
            log.round_ends.pop()
        log.pages |= {name: (members[name][0], len(log.round_ends)) for name in changed}
        log.round_ends.append(now)
        write_atomically(directory.path / LOG, log.model_dump_json(by_alias=True))
    advice = ""
    for index, end in list(enumerate(log.round_ends[:-1]))[-MAX_ZIPS:]:
        if later := {name: data for name, (_, data) in members.items() if log.pages[name][1] > index}:
            directory.write(name := ZIP_NAME.format(end, index + 1), zipped(later))
            advice = (
                f"A second upload repeats every comment. If you uploaded after {end:%Y-%m-%d %H:%M}, "
                f"upload only {directory.path / name}, with the {len(later):,} that changed since."
            ) + " For an earlier upload, take the zip with the last time before it." * bool(advice)
    return advice
