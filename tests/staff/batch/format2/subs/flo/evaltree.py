def evaltree(T, X):
    predictions = []
    for x in X:
        node = 0
        while T[3][node]:
            node = int(T[3 if x[int(T[1][node])] <= T[2][node] else 4][node])
        predictions.append(T[0][node])
    return predictions
