"""Model solutions, one folder per assignment. Each is an ordinary submission."""
