"""Questions on the ideas behind decision trees: a graded sheet, and other questions for practice."""
