"""The peer that treegrade is measured against."""
