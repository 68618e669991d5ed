"""Practice with explanations. It ships in the pack, so it shares no question with the graded sheet."""
