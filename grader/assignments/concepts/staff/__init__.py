"""The versions of the graded questions, and their keys. No pack holds them."""
