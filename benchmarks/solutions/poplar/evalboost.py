import math

from evaltree import evaltree


def evalboost(BDT, X):
    def winner(ballot):
        return max(ballot, key=lambda label: math.fsum(a for (a, _), b in zip(BDT, ballot) if b == label))

    return [winner(ballot) for ballot in zip(*(evaltree(T, X) for _, T in BDT))]
