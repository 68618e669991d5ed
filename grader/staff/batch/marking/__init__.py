"""Marking by hand: the answers that staff read, and the sheets that they type into."""
