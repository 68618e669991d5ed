"""The written questions of answers.py."""
