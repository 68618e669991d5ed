"""Tools for course staff only: nothing here ships in the student pack."""
