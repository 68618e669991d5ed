"""Grades a class: from the download of a learning platform to its gradebook."""
