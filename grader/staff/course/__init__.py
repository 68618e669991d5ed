"""A course: its course.toml, its own exercises, and the policy that turns results into grades."""

from pathlib import Path

from .definition import COURSE_FILE, Course
lazy from .file import read_course


def load_course(path: Path | None, assignment: str | None = None) -> Course:
    """From `path`, else from course.toml in the current folder, else the defaults.

    Of the course's own exercises only the assignment's are read, so that next week's may be unfinished.
    """
    if path is None and not COURSE_FILE.exists():
        return Course()
    return read_course(path or COURSE_FILE, assignment)
