"""A fictional class for the ensembles assignment, put together from the catalogue of known solutions."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, islice
from pathlib import Path
from random import Random

from ...outputs import OutputFolder
from ...pack.archive import zipped
from ..audit import known
from ..course.built_in import known_folder, reference_folder, template_folder
from . import proofs

ASSIGNMENT = "ensembles"
GIVEN_NAMES = [
    "Alder", "Aspen", "Birch", "Cedar", "Elm", "Fern", "Ginkgo", "Hazel", "Holly", "Ivy",
    "Juniper", "Larch", "Laurel", "Linden", "Maple", "Myrtle", "Olive", "Poplar", "Rowan", "Willow",
]  # fmt: skip
FAMILY_NAMES = [
    "Argmax", "Bagging", "Bootstrap", "Cutpoint", "Entropy", "Holdout", "Leafnode", "Logloss", "Maxdepth",
    "Outlier", "Overfit", "Preorder", "Quantile", "Residual", "Softmax", "Subtree", "Variance",
]  # fmt: skip

# Known solutions that are quick to grade.
VARIATIONS = [
    "boost-alphas-normalised", "boost-without-the-half", "boost-update-by-division", "split-last-tie",
    "split-cut-at-left-value", "cart-last-feature", "update-max-zero", "update-increments",
    "evalboost-last-tie", "evalboost-vectorised", "evalforest-counter", "evalforest-vectorised",
    "evaltree-vectorised", "evaltree-recursive", "forest-sorted-draws", "id3-last-ties",
    "id3-right-child-first", "id3-leftovers-in-leaves", "prune-compacts", "prune-zeroes-removed-nodes",
]  # fmt: skip
# By how often they are drawn: a few mistakes are far more common than the rest.
MISTAKES = {
    "id3-labels-ignore-weights": 18,
    "boost-zero-error-nan": 15,
    "evalforest-one-tree-scalar": 9,
    "prune-keeps-ties": 8,
    "boost-labels-one-and-two": 5,
    "evalboost-ignores-alphas": 5,
    "id3-splits-pure-nodes": 4,
    "id3-one-level-too-deep": 4,
    "split-between-equal-values": 4,
    "samme-two-labels-only": 4,
    "id3-infinite-depth-crashes": 3,
    "evalboost-averages-labels": 3,
    "prune-crashes-on-a-leaf": 3,
    "prune-one-level": 2,
    "forest-no-sampling": 2,
    "equal-goes-right": 2,
    "cart-labels-not-sorted": 2,
    "update-right-mean-old-count": 2,
    "evaltree-assumes-heap": 1,
    "boost-error-unweighted": 1,
}
MISTAKES_EACH = [0, 1, 1, 2, 2, 3, 3, 4]
# Wrong or blank answers, by their name in answers.py.
SLIPS = {
    "kl_from_uniform": '"H - log2(K)"',
    "kl_example": "0.651",
    "information_gain": '"H - H_left - H_right"',
    "gain_example": "None",
    "cost_sweeping": '"O(d n)"',
    "loss_derivative": '"2 * (m - p)"',
    "loss_right": '"sum_right((y - mean_right)^2)"',
    "cost_all_features": "None",
    "cost_whole_tree": '"O(d n log n)"',
}
# Some students run out of time, and leave the first few of these as the template has them.
LEFT_TO_LAST = ["evalboost.py", "boosttree.py", "prunetree.py", "evalforest.py", "forest.py", "cart.py"]
UNFINISHED_SHARE = 0.3
# Each takes the place of the body of evalboost, which no other function calls.
ACCIDENTS = ["while True: pass", "import os; os._exit(1)", "while True: print('debug ' * 1000)"]

# One student's own pruning, which changes the tree that it is given. Another hands it in too, in disguise.
COPIED = """\
import numpy as np


def routes(T, X):
    # For every node, the rows that pass through it.
    visitors = {}
    for row, point in enumerate(X):
        node = 0
        visitors.setdefault(node, []).append(row)
        while T[3, node] > 0:
            side = 3 + int(point[int(T[1, node])] > T[2, node])
            node = int(T[side, node])
            visitors.setdefault(node, []).append(row)
    return visitors


def prunetree(T, X, y):
    tree = np.asarray(T, dtype=float)
    visitors = routes(T, X)
    schedule = [0]
    for node in schedule:
        schedule += [int(child) for child in T[3:5, node] if child > 0]
    cost = np.zeros(T.shape[1])
    # Children come before their parents.
    for node in reversed(schedule):
        cost[node] = sum(y[row] != T[0, node] for row in visitors.get(node, []))
        if T[3, node] == 0:
            continue
        below = cost[int(T[3, node])] + cost[int(T[4, node])]
        if cost[node] <= below:
            tree[3, node], tree[4, node] = 0, 0
        cost[node] = min(cost[node], below)
    return tree
"""
DISGUISE = {
    "routes": "who_goes_where", "visitors": "seen", "row": "i", "point": "x", "node": "k", "side": "link",
    "tree": "result", "schedule": "todo", "child": "c", "cost": "errs", "below": "kids",
}  # fmt: skip

# What sets some students apart, by their place in each run of CYCLE on the roster.
CYCLE = 30
ZIPS, NOTEBOOK, NAMES_PARTNER, PARTNER, ABSENT = 2, 4, 7, 8, 21
AUTHOR, COPIER = 12, 25  # Only in the first run.
TROUBLES = {11: "id3tree-unstarted", 14: "syntax-error-in-evaltree", 17: "demo-code-fails"}


def write_class(folder: Path, size: int = 30, seed: int = 0, accidents: bool = False) -> str:
    """Writes `course.toml`, `roster.csv` and `submissions/`, and gives a sheet of marks for most proofs.

    Two students in thirty hand in nothing of their own.
    With `accidents`, every tenth student has a function that hangs, crashes or prints without end.
    """
    random = Random(seed)
    names = list(islice(_names(random), size))
    logins = [name.lower().replace(" ", ".") for name in names]
    rows = (f"{name},{login},{login}@example.org\r\n" for name, login in zip(names, logins, strict=True))
    everything = {
        "course.toml": proofs.COURSE.encode(),
        "roster.csv": "".join(["name,login,email\r\n", *rows]).encode(),
        "submissions/scan-0042.txt": b"A stray file, which belongs to no student.\n",
    }

    base = known.base(known_folder(ASSIGNMENT))
    catalogue = {solution.name: solution for solution in known.catalogue(known_folder(ASSIGNMENT))}
    answers = (reference_folder(ASSIGNMENT) / "answers.py").read_text(encoding="utf-8")
    stubs = {file: (template_folder(ASSIGNMENT) / file).read_bytes() for file in LEFT_TO_LAST}
    authors = [each for each in enumerate(logins) if each[0] % CYCLE not in (PARTNER, ABSENT)]
    for number, login in authors:
        place, name = number % CYCLE, names[number]
        mistakes = random.choices(list(MISTAKES), list(MISTAKES.values()), k=random.choice(MISTAKES_EACH))
        trouble = [TROUBLES[place]] if place in TROUBLES else []
        changes = [*trouble, *mistakes, *random.sample(VARIATIONS, 2)]
        files = edited(base, [catalogue[change] for change in changes])
        files["answers.py"] = _with_slips(
            answers, random.sample(list(SLIPS), random.randint(0, len(mistakes)))
        )
        if not trouble and random.random() < UNFINISHED_SHARE:
            files |= {file: stubs[file] for file in LEFT_TO_LAST[: random.randint(2, len(LEFT_TO_LAST))]}
        if number in (AUTHOR, COPIER):
            files["prunetree.py"] = (COPIED if number == AUTHOR else _disguised(COPIED)).encode()
        if accidents and number % 10 == 9:
            accident = ACCIDENTS[number // 10 % len(ACCIDENTS)]
            files["evalboost.py"] = f"def evalboost(BDT, X):\n    {accident}\n".encode()
        files = {
            file: code + f"\n# By {name}, a fictional student.\n".encode() for file, code in files.items()
        }
        if place == NAMES_PARTNER and number + 1 < size:
            files["partners.txt"] = f"{logins[number + 1]}\n".encode()
        if place == NOTEBOOK:
            files = _as_notebook(files)
        files["written.md"] = proofs.written(number)
        if place == ZIPS:
            files = {"homework.zip": zipped({f"homework/{file}": data for file, data in files.items()})}
        everything |= {f"submissions/{login}/{file}": data for file, data in files.items()}
    OutputFolder(folder).write_all(everything)
    return proofs.sheet(authors)


def _names(random: Random) -> Iterator[str]:
    """Distinct names without end. The lists' lengths are coprime, so walking both meets every pair."""
    given, family = (random.sample(names, len(names)) for names in (GIVEN_NAMES, FAMILY_NAMES))
    for number in count():
        lap = number // (len(given) * len(family))
        yield f"{given[number % len(given)]} {family[number % len(family)]}{f' {lap + 1}' if lap else ''}"


def edited(base: Mapping[str, bytes], changes: Iterable[known.Known]) -> dict[str, bytes]:
    """Only the first change to each file is made, as two that both fit may still undo or break each other."""
    files = dict(base)
    for change in changes:
        if all(files[edit.file] == base[edit.file] for edit in change.edits):
            files = change.apply(files)
    return files


def _with_slips(text: str, names: Iterable[str]) -> bytes:
    for name in names:
        text = re.sub(rf"(?m)^{name} = .*", f"{name} = {SLIPS[name]}", text)
    return text.encode()


def _disguised(code: str) -> str:
    """With other names, no comments, and its functions in the opposite order."""
    code = re.sub(r"\w+", lambda word: DISGUISE.get(word[0], word[0]), re.sub(r" *#.*\n", "", code))
    imports, *functions = code.strip().split("\n\n\n")
    return "\n\n".join([imports, *reversed(functions)]) + "\n"


def _as_notebook(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """All the code in one notebook, with a cell for each file."""
    modules = "|".join(Path(name).stem for name in files)
    sources = [
        re.sub(rf"(?m)^from ({modules}) import .*\n", "", code.decode())
        for name, code in files.items()
        if name != "answers.py"
    ]
    cells: list[dict[str, object]] = [
        {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": [], "source": source}
        for source in ["%matplotlib inline", *sources]
    ]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return {"homework.ipynb": json.dumps(notebook, indent=1).encode(), "answers.py": files["answers.py"]}
