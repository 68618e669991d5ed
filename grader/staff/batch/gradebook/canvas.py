"""Refuses an upload from which Canvas would store other scores than ours."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from ....errors import UserError
from ...course.config import AssignmentConfig
from ..roster.reading import Roster
from ..wording import listed

UNSTATED_LATE_POLICY = (
    "Canvas deducts its own late policy from an uploaded score, so a late student could pay twice. "
    'If that policy is off for this course, add applied_by = "treegrade" to `late` in the course file. '
    'If it is on, add applied_by = "platform", and the scores are uploaded without a penalty.'
)
UNEQUAL_TEAMS = (
    "Canvas gives each uploaded score to the student's whole group, but the members of {teams} do not all "
    'have the same final score. In the Canvas assignment, select "Assign Grades to Each Student '
    'Individually", and add graded_individually = true to the assignment in the course file.'
)


def check_canvas_upload(
    roster: Roster, scores: Mapping[int, float | None], config: AssignmentConfig, has_teams: bool
) -> None:
    """Raise UserError if Canvas would change `scores`, which are by index into the roster."""
    if config.late.has_penalty and config.late.applied_by is None:
        raise UserError(UNSTATED_LATE_POLICY)
    if has_teams and not config.graded_individually and (teams := list(_find_unequal_teams(roster, scores))):
        raise UserError(UNEQUAL_TEAMS.format(teams=listed(teams)))


def _find_unequal_teams(roster: Roster, scores: Mapping[int, float | None]) -> Iterator[str]:
    """Yield each group with different scores. A member without one would get a teammate's."""
    team_scores = defaultdict(set)
    for index, score in scores.items():
        team_scores[roster.people[index].group].add(score)
    return (team for team, distinct in team_scores.items() if team and len(distinct) > 1)
