"""Compares the errors and run times of your learners. See: python tictoc.py --help"""

from check import run

if __name__ == "__main__":
    run("treegrade.explore.commands:tictoc")
