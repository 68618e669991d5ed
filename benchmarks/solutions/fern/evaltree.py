def path_of(T, point) -> list:
    path = [0]
    while T[3, path[-1]] != 0:
        node = path[-1]
        direction = 3 if point[int(T[1, node])] <= T[2, node] else 4
        path.append(int(T[direction, node]))
    return path


def evaltree(T, X):
    leaves = [path_of(T, point)[-1] for point in X]
    return T[0, leaves]
