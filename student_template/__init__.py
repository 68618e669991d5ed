"""What students start from, one folder per assignment."""
