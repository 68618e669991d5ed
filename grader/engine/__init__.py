"""Runs checks against a submission and returns results. It knows nothing of trees."""
