"""A beginner's loops over indices, with one table for the data."""
import numpy as np


def gini(y, weights):
    total = 0
    per_class = [0] * (int(max(y)) + 1)
    for i in range(len(y)):
        per_class[int(y[i])] = per_class[int(y[i])] + weights[i]
        total = total + weights[i]
    answer = 1
    for k in range(len(per_class)):
        answer = answer - (per_class[k] / total) * (per_class[k] / total)
    return answer


class DecisionTree:
    def __init__(self, max_depth=None, min_samples_split=2):
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split

    def fit(self, X, y, weights=None):
        if weights is None:
            weights = [1.0] * len(y)
        data = np.column_stack((X, y, weights))
        self.table = self.build_tree(data, 0)
        return self

    def make_leaf(self, data):
        best_label = -1
        best_weight = -1
        for label in data[:, -2]:
            weight = data[data[:, -2] == label][:, -1].sum()
            if weight > best_weight:
                best_label = label
                best_weight = weight
        return np.array([[-1, best_label, 0]])

    def build_tree(self, data, depth):
        if self.max_depth != None and depth >= self.max_depth:
            return self.make_leaf(data)
        if data.shape[0] < self.min_samples_split:
            return self.make_leaf(data)
        if len(np.unique(data[:, -2])) == 1:
            return self.make_leaf(data)
        best_score = 999999
        best_feature = -1
        best_value = 0
        for feature in range(data.shape[1] - 2):
            for value in np.unique(data[:, feature]):
                left = data[data[:, feature] <= value]
                right = data[data[:, feature] > value]
                if len(left) == 0 or len(right) == 0:
                    continue
                score = left[:, -1].sum() * gini(left[:, -2], left[:, -1])
                score += right[:, -1].sum() * gini(right[:, -2], right[:, -1])
                if score < best_score:
                    best_score = score
                    best_feature = feature
                    best_value = value
        if best_feature == -1:
            return self.make_leaf(data)
        left_tree = self.build_tree(data[data[:, best_feature] <= best_value], depth + 1)
        right_tree = self.build_tree(data[data[:, best_feature] > best_value], depth + 1)
        root = np.array([[best_feature, best_value, left_tree.shape[0] + 1]])
        return np.vstack((root, left_tree, right_tree))

    def predict(self, X):
        predictions = np.zeros(X.shape[0])
        for i in range(X.shape[0]):
            row = 0
            while self.table[row][0] != -1:
                if X[i][int(self.table[row][0])] <= self.table[row][1]:
                    row = row + 1
                else:
                    row = row + int(self.table[row][2])
            predictions[i] = self.table[row][1]
        return predictions


class AdaBoost:
    def __init__(self, n_rounds=50, max_depth=1):
        self.n_rounds = n_rounds
        self.max_depth = max_depth

    def fit(self, X, y):
        n = len(y)
        self.all_trees = []
        self.all_alphas = []
        weights = np.ones(n) / n
        for r in range(self.n_rounds):
            stump = DecisionTree(self.max_depth, 2)
            stump.fit(X, y, weights)
            guesses = stump.predict(X)
            error = 0.0000000001
            for i in range(n):
                if guesses[i] != y[i]:
                    error += weights[i]
            alpha = 0.5 * np.log((1 - error) / error)
            new_weights = np.zeros(n)
            for i in range(n):
                if guesses[i] == y[i]:
                    new_weights[i] = weights[i] * np.exp(-alpha)
                else:
                    new_weights[i] = weights[i] * np.exp(alpha)
            weights = new_weights / sum(new_weights)
            self.all_trees.append(stump)
            self.all_alphas.append(alpha)
        return self

    def predict(self, X):
        totals = np.zeros(len(X))
        for r in range(len(self.all_trees)):
            guesses = self.all_trees[r].predict(X)
            for i in range(len(X)):
                if guesses[i] == 1:
                    totals[i] += self.all_alphas[r]
                else:
                    totals[i] -= self.all_alphas[r]
        return np.array([1 if t > 0 else 0 for t in totals])
