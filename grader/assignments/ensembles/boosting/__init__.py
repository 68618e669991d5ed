"""`boosttree`: AdaBoost, and SAMME for extra credit."""
