"""The process that runs student code. It imports nothing else of treegrade, and is never trusted."""
