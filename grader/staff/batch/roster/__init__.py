"""Who is in the class, who handed in what and when, and who works with whom."""
