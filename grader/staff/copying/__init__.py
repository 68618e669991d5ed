"""Finds code that students share with each other or with the course's solutions. None of it is run."""
