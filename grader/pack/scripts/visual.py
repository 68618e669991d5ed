"""Draws the trees that your code grows. See: python visual.py --help"""

from check import run

if __name__ == "__main__":
    run("treegrade.explore.commands:visual")
