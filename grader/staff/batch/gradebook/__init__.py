"""Fills in a learning platform's export, ready to be uploaded."""
