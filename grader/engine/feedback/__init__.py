"""Explains a fault once the score is settled: its smallest case, and its likely cause."""
