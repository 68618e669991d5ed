"""Renders results. No view decides anything."""
