"""Solves a variant from the page that a student reads. It shares no code with the grader."""

import re
from collections import Counter
from fractions import Fraction
from itertools import product
from math import log, prod

FEATURES = ("F1", "F2", "F3", "F4")


def _grid(text):
    return [
        [cell.strip() for cell in line.strip("|").split("|")] for line in re.findall(r"^\| .*", text, re.M)
    ]


def _pair(text):
    return tuple(map(int, re.search(r"\((\d+), (\d+)\)", text).groups()))


def counts(examples):
    return tuple(sum(each["class"] == label for each in examples) for label in "+-")


def parts(examples, feature):
    values = sorted({each[feature] for each in examples})
    return {value: [each for each in examples if each[feature] == value] for value in values}


def likelihood(examples, feature=None):
    """Of the labels, given the feature. It is exact, so ties are too."""
    cells = Counter((each.get(feature), each["class"]) for each in examples)
    sizes = Counter(each.get(feature) for each in examples)
    return Fraction(prod(n**n for n in cells.values()), prod(n**n for n in sizes.values()))


def gains(examples, used=()):
    """By feature: the likelihood ratio, and the gain that it amounts to."""
    before = likelihood(examples)
    ratios = {each: likelihood(examples, each) / before for each in FEATURES if each not in used}
    return {
        each: (ratio, (log(ratio.numerator, 2) - log(ratio.denominator, 2)) / len(examples))
        for each, ratio in ratios.items()
    }


def winners(gains):
    return [each for each in gains if gains[each][0] == max(gains.values())[0]]


class Problem:
    def __init__(self, page):
        _, table, tree, points = page.split("### ")
        header, _, *rows = _grid(table)
        self.cells, self.examples = [], []
        for side, *cells in rows:
            for top, cell in zip(header[1:], cells, strict=True):
                values = {name: int(value) for name, value in re.findall(r"(F\d)=(\d)", f"{side} {top}")}
                self.cells.append(pair := _pair(cell))
                self.examples += [values | {"class": label} for label in "+" * pair[0] + "-" * pair[1]]

        self.nodes, self.letters, path = {}, {}, ()  # A node's path is its branches from the root.
        for line in re.search(r"```text\n(.*?)\n```", tree, re.S)[1].splitlines():
            if branch := re.search("(no|yes):", line):
                path = (*path[: branch.start() // 4 - 1], branch[1])
            self.nodes[path] = _pair(line)
            if letter := re.search(r"\[(\w)\]", line):
                self.letters[path] = letter[1]

        xs, _, ys = _grid(points)
        self.points = [(int(x), int(y)) for x, y in zip(xs[1:], ys[1:], strict=True)]
        self.query = Fraction(re.search(r"x = (\d+(\.\d+)?)", points)[1])
        self.k = int(re.search(r"k = (\d+)", points)[1])

    def splits(self):
        """By the name of each node that ID3 splits: its examples and its gains."""
        root = gains(self.examples)
        feature = winners(root)[0]
        children = parts(self.examples, feature)
        return {"root": (self.examples, root)} | {
            f"node {value}": (part, gains(part, [feature])) for value, part in children.items()
        }

    def training_errors(self):
        """For each way of breaking the ties."""
        _, *children = self.splits().values()
        choices = [
            {sum(min(counts(leaf)) for leaf in parts(part, each).values()) for each in winners(found)}
            for part, found in children
        ]
        return set(map(sum, product(*choices)))

    def error(self, splits):
        """Each leaf's examples walk down from the root, and take the class of the node where they stop."""
        wrong = 0
        for leaf in self.nodes.keys() - self.letters.keys():
            stop = next(leaf[:depth] for depth in range(len(leaf) + 1) if leaf[:depth] not in splits)
            wrong += self.nodes[leaf][self.nodes[stop][0] >= self.nodes[stop][1]]
        return Fraction(wrong, sum(self.nodes[()]))

    def pruning_steps(self):
        """For each of the two steps, the error without each split that has none beneath it."""
        splits = set(self.letters)
        for _ in range(2):
            last = splits - {path[:-1] for path in splits if path}
            errors = {path: self.error(splits - {path}) for path in last}
            yield dict(sorted((self.letters[path], error) for path, error in errors.items()))
            splits.remove(min(errors, key=errors.get))

    def cuts(self):
        """Rows of the squared error, the cut and the two means, with the best first."""
        rows, ys = [], [y for _, y in self.points]
        for size in range(1, len(ys)):
            left, right = Fraction(sum(ys[:size]), size), Fraction(sum(ys[size:]), len(ys) - size)
            error = sum(y * y for y in ys) - size * left**2 - (len(ys) - size) * right**2
            rows.append((error, Fraction(self.points[size - 1][0] + self.points[size][0], 2), left, right))
        return sorted(rows)

    def answers(self):
        """Each tie goes to the first choice."""
        found, wrong = {}, 0
        for name, (examples, gained) in self.splits().items():
            found |= {f"{name} counts": counts(examples), f"{name} split": winners(gained)[0]}
            found |= {f"{name} gain {each}": gain for each, (_, gain) in gained.items()}
            for value, leaf in parts(examples, winners(gained)[0]).items() if name != "root" else ():
                plus, minus = found[f"{name}.{value} counts"] = counts(leaf)
                found[f"{name}.{value} class"] = label = "+-"[plus < minus]
                wrong += sum(each["class"] != label for each in leaf)
        found["training error"] = Fraction(wrong, len(self.examples))

        found["tree error"] = self.error(self.letters)
        for step, errors in enumerate(self.pruning_steps(), 1):
            found[f"step {step} candidates"] = ", ".join(errors)
            found[f"step {step} errors"] = tuple(errors.values())
            found[f"step {step} prune"] = min(errors, key=errors.get)
            found["final error"] = min(errors.values())

        error, cut, left, right = self.cuts()[0]
        near = sorted(sorted(self.points, key=lambda point: abs(point[0] - self.query))[: self.k])
        return found | {
            "cut": cut,
            "left mean": left,
            "right mean": right,
            "squared error": error,
            "tree prediction": left if self.query <= cut else right,
            "neighbours": tuple(x for x, _ in near),
            "knn prediction": Fraction(sum(y for _, y in near), self.k),
        }

    def fill(self, blank, login):
        """The blank answers file, as a student who makes no slip would leave it."""
        answers = self.answers() | {"login": login}

        def line(match):
            value = answers.pop(match[1], "")
            if isinstance(value, tuple):
                value = "; ".join(map(str, value))
            return f"{match[1]} = {value:.4f}" if isinstance(value, float) else f"{match[1]} = {value}"

        filled = re.sub(r"^(\w[^=\n]*) =$", line, blank, flags=re.M)
        assert not answers, "The blank file has no line for these."
        return filled
