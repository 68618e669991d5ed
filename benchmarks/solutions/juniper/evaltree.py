import numpy as np


def evaltree(T, X):
    answers = []
    for p in range(len(X)):
        col = 0
        done = False
        while not done:
            if T[3][col] == 0 and T[4][col] == 0:
                answers.append(T[0][col])
                done = True
            elif X[p][int(T[1][col])] <= T[2][col]:
                col = int(T[3][col])
            else:
                col = int(T[4][col])
    return np.array(answers)
