"""What runs in the student pack. The files in scripts/ go to the top of it."""
