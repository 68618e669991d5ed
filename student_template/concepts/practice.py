"""Asks practice questions, and explains the answers. See: python practice.py --help"""

if __name__ == "__main__":
    from check import run

    run("treegrade.assignments.concepts.practice.command:practice")
