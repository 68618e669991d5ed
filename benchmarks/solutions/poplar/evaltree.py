def compile_tree(T, at):
    if not T[3, at]:
        return lambda x: T[0, at]
    low, high = (compile_tree(T, int(link)) for link in T[3:5, at])
    return lambda x: (low if x[int(T[1, at])] <= T[2, at] else high)(x)


def evaltree(T, X):
    return list(map(compile_tree(T, 0), X))
