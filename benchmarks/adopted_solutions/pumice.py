"""In the manner of scikit-learn: columns are sorted once, and ties fall at random."""
import numpy as np


def gini(y, weights):
    y, weights = np.asarray(y), np.asarray(weights, dtype=float)
    class_weight = np.array([weights[y == k].sum() for k in np.unique(y)])
    return 1.0 - ((class_weight / class_weight.sum()) ** 2).sum()


class _Splitter:
    def __init__(self, X, y, sample_weight, n_classes):
        self.X, self.y, self.w, self.n_classes = X, y, sample_weight, n_classes
        self.presorted = np.argsort(X, axis=0).T

    def value(self, mask):
        return np.bincount(self.y[mask], self.w[mask], minlength=self.n_classes)

    def node_split(self, mask):
        best, best_proxy, total = None, -np.inf, self.value(mask)
        for feature in np.random.permutation(self.X.shape[1]):
            samples = self.presorted[feature][mask[self.presorted[feature]]]
            left = np.zeros(self.n_classes)
            for p, q in zip(samples[:-1], samples[1:]):
                left[self.y[p]] += self.w[p]
                if self.X[q, feature] <= self.X[p, feature] + 1e-7:
                    continue
                right = total - left
                proxy = left @ left / left.sum() + right @ right / right.sum()
                if proxy > best_proxy:
                    best, best_proxy = (feature, self.X[p, feature] / 2 + self.X[q, feature] / 2), proxy
        return best


class DecisionTree:
    def __init__(self, max_depth=None, min_samples_split=2):
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split

    def fit(self, X, y, weights=None):
        X = np.asarray(X, dtype=float)
        self.classes_, encoded = np.unique(y, return_inverse=True)
        splitter = _Splitter(X, encoded, np.ones(len(X)) if weights is None else weights, len(self.classes_))
        self.tree_ = self._build(splitter, np.ones(len(X), dtype=bool), 0)
        return self

    def _build(self, splitter, mask, depth):
        value = splitter.value(mask)
        is_leaf = (
            (self.max_depth is not None and depth >= self.max_depth)
            or mask.sum() < self.min_samples_split
            or (value > 0).sum() <= 1
        )
        split = None if is_leaf else splitter.node_split(mask)
        if split is None:
            return value / value.sum()
        goes_left = splitter.X[:, split[0]] <= split[1]
        return split, [self._build(splitter, mask & side, depth + 1) for side in (goes_left, ~goes_left)]

    def predict_proba(self, X):
        def descend(node, x):
            if isinstance(node, np.ndarray):
                return node
            (feature, threshold), children = node
            return descend(children[int(x[feature] > threshold)], x)

        return np.vstack([descend(self.tree_, x) for x in X])

    def predict(self, X):
        return self.classes_.take(self.predict_proba(X).argmax(axis=1))


class AdaBoost:
    def __init__(self, n_rounds=50, max_depth=1):
        self.n_rounds = n_rounds
        self.max_depth = max_depth

    def fit(self, X, y):
        sample_weight = np.full(len(y), 1.0 / len(y))
        self.estimators_, self.estimator_weights_ = [], []
        for _ in range(self.n_rounds):
            estimator = DecisionTree(self.max_depth).fit(X, y, sample_weight)
            incorrect = estimator.predict(X) != y
            error = sample_weight[incorrect].sum()
            if error >= 0.5 and self.estimators_:
                break
            self.estimators_.append(estimator)
            self.estimator_weights_.append(np.log((1 - error) / error) if error > 0 else 100.0)
            if error <= 0:
                break
            sample_weight = sample_weight * np.exp(self.estimator_weights_[-1] * incorrect)
            sample_weight /= sample_weight.sum()
        return self

    def decision_function(self, X):
        pairs = zip(self.estimators_, self.estimator_weights_)
        return sum(np.where(e.predict(X) == 1, w, -w) for e, w in pairs) / sum(self.estimator_weights_)

    def predict(self, X):
        return (self.decision_function(X) > 0).astype(np.int64)
