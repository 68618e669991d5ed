"""What a batch writes for people and tools: the class page, reports and grades.csv."""
