import copy


def prunetree(T, X, y):
    new_T = copy.deepcopy(T)
    points_at = {0: list(range(len(X)))}
    visited = []
    todo = [0]
    while todo != []:
        col = todo.pop(0)
        visited.insert(0, col)
        if T[3][col] != 0:
            f = int(T[1][col])
            points_at[int(T[3][col])] = [p for p in points_at[col] if X[p][f] <= T[2][col]]
            points_at[int(T[4][col])] = [p for p in points_at[col] if X[p][f] > T[2][col]]
            todo += [int(T[3][col]), int(T[4][col])]
    wrong = {}
    for col in visited:
        wrong[col] = len([p for p in points_at[col] if y[p] != T[0][col]])
        if T[3][col] != 0:
            with_split = wrong[int(T[3][col])] + wrong[int(T[4][col])]
            if with_split >= wrong[col]:
                new_T[3][col] = 0
                new_T[4][col] = 0
            else:
                wrong[col] = with_split
    return new_T
