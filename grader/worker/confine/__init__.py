"""What keeps student code away from everything but its own work. Linux only."""

TRASH_DIRECTORY = "trash"  # Beside the scratch directory.
HIDDEN_PREFIX = ".treegrade-"  # Of the worker's own files in the scratch directory.


class Refused(Exception):
    """The promise cannot be kept here, for the reason given."""
