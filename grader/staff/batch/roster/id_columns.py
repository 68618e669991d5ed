"""The columns that identify a student, in a roster and in a sheet of submission times."""

import re
from itertools import chain

from .translations import translated

IDS = {
    "login": translated(
        "sis login id", "username", "user name", "login", "login id", "netid", "github username"
    ),
    "email": translated("email", "email address", "e-mail", "e-mail address"),
    "sis": translated(
        *("sis user id", "orgdefinedid", "org defined id"),
        *("student id", "student number", "id number", "sid", "id"),
    ),
}
IDENTIFIERS = translated("identifier", "roster identifier")  # Their kind depends on the platform.
ID_COLUMNS = (*chain.from_iterable(IDS.values()), *IDENTIFIERS)
PARTICIPANT_PREFIX = re.compile(rf"^(?:{'|'.join(translated('participant'))})\s*(?=\d+$)", re.IGNORECASE)


def parse_id(cell: str) -> str:
    """Return the id in `cell`, without Brightspace's "#", Moodle's "Participant" or pandas' ".0"."""
    return re.sub(r"^(\d+)[.,]0$", r"\1", PARTICIPANT_PREFIX.sub("", cell)).removeprefix("#")
