"""Builds the pack that students get."""
