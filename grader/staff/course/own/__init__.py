"""A course's own exercises: read from their folder, loaded, and proved before anyone is graded by them."""
