"""Proves a course's checks on solutions whose right verdict is known."""
