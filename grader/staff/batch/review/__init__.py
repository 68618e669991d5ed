"""`treegrade review`: marking in the browser. It runs no student code."""
