"""`tictoc` and `visual`: the four learners, compared on data. It ships in the student pack."""
