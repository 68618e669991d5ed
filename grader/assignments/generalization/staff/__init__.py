"""What only staff have of this assignment."""
