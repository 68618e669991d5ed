"""Parts of a tree, and kinds of learner."""

from collections.abc import Iterator
from itertools import product

from ..slips import TARGET_FOR_RESIDUAL
from ..version import Question, Version, choice

ONE_PATH = (
    "A row reaches a leaf only if it passes every test on the way, so the literals are joined by 'and'."
)
TWO_PATHS = "A row gets a yes if it reaches either of two leaves, so their rules are joined by 'or'."
LEARNERS = (
    "CART grows binary trees for classes and for numbers. ID3 and C4.5 classify by entropy, with a "
    "branch for "
    "each value, and C4.5 adds gain ratio, thresholds and pruning. All three are greedy."
)


def _tree(first: str, label: str, second: str) -> str:
    other = "false" if first == "true" else "true"
    return (
        f"A tree tests P at its root. If P is {first} it says {label}. If P is {other} it tests Q, and says "
        f"yes only if Q is {second}. Which rule describes its yes {'leaf' if label == 'no' else 'leaves'}?"
    )


rule = choice(
    ("P or not Q", "Q or not P", "P and not Q", "Q and not P"),
    (_tree("false", "no", "false"), "P and not Q", ONE_PATH),
    (_tree("true", "no", "true"), "Q and not P", ONE_PATH),
    (_tree("true", "yes", "false"), "P or not Q", TWO_PATHS),
    (_tree("false", "yes", "true"), "Q or not P", TWO_PATHS),
)


def leaves() -> Iterator[Version]:
    for (word, children), inner in product({"three": 3, "four": 4, "five": 5}.items(), range(5, 16)):
        yield Version(
            f"Every inner node of a tree has {word} children, and there are {inner} inner nodes. "
            "How many leaves are there?",
            1 + inner * (children - 1),
            f"Start from one leaf. Each split turns a leaf into {word}, which adds {children - 1}: "
            f"1 + {inner} * {children - 1}.",
        )


learner = choice(
    ("ID3", "CART", "C4.5", "none of these"),
    *(
        (f"A learner {does}. Which is it?", name, LEARNERS)
        for name, does in {
            "CART": "makes only two-way splits, scores them by Gini for classes, and can also predict prices",
            "ID3": "gives each value a branch, scores splits by plain information gain, and never prunes",
            "C4.5": "can give each value a branch, cuts numbers at thresholds, and prunes the grown tree",
            "none of these": "is sure to return the smallest tree that fits its training rows",
        }.items()
    ),
)

ensemble = choice(
    ("gradient boosting", "a random forest", "AdaBoost on stumps", "all of these"),
    (
        "You have 100 machines, and want each to grow one tree of a model without waiting for any other "
        "tree. Which model allows it?",
        "a random forest",
        "A forest's trees are independent. A boosted tree needs the errors of those before it.",
    ),
    (
        "You predict prices, and want each new tree to be fitted to the residuals that the earlier trees "
        "leave. Which model does that?",
        "gradient boosting",
        "Gradient boosting changes the targets. AdaBoost changes the rows' weights, and a forest the sample.",
    ),
    (
        "You want each new tree to be fitted to the same labels, with more weight on the rows that the last "
        "tree got wrong. Which model does that?",
        "AdaBoost on stumps",
        "AdaBoost changes the rows' weights. Gradient boosting changes the targets, and a forest the sample.",
    ),
    (
        "You want each prediction to combine the outputs of many trees. Which model does that?",
        "all of these",
        "Each is an ensemble. They differ in how the trees are grown, and in how their outputs are weighted.",
    ),
)


def boosted() -> Iterator[Version]:
    for now, residual, rate in product((12, 15, 21, 26), (6, 8, 14, 18), (0.1, 0.2, 0.25)):
        yield Version(
            f"Gradient boosting with squared loss now predicts {now} for a row whose target is "
            f"{now + residual}. The next tree fits that row's residual exactly, and is added at a learning "
            f"rate of {rate}. What is the new prediction?",
            now + rate * residual,
            f"The residual is {residual}, and {rate} times that is added to {now}.",
            slips=[(now + rate * (now + residual), TARGET_FOR_RESIDUAL)],
        )


two_rules = choice(
    (
        "rows of the larger class",
        "rows of the deeper leaf",
        "rows of their common parent",
        "no rows, whatever the tree",
    ),
    (
        "Two different leaves of one tree are each written as a rule. Which rows satisfy both rules?",
        "no rows, whatever the tree",
        "The two paths part at some node, where they ask for different outcomes of one test.",
    ),
    (
        "The two sides of a two-way test are leaves, and each is written as a rule. Which rows satisfy at "
        "least one of the two rules?",
        "rows of their common parent",
        "The rules differ only in the last test, and a row that gets that far has one of its two outcomes.",
    ),
)


def literals() -> Iterator[Version]:
    for tests in range(4, 13):
        yield Version(
            f"A tree is a chain of {tests} two-way tests: each test has at least one leaf as a child. Each "
            "leaf is written as a rule, with a literal for every test on its path. How many literals do the "
            "rules hold in all?",
            tests * (tests + 3) // 2,
            f"There is a leaf at each depth from 1 to {tests}, and a second at depth {tests}. "
            "A rule is as long as its path.",
        )


difference = choice(
    (
        "it can prune a grown tree",
        "it can split more than two ways",
        "it can cut numbers at thresholds",
        "it scores splits by gain ratio",
    ),
    (
        "Which is true of C4.5, but neither of basic ID3 nor of CART?",
        "it scores splits by gain ratio",
        "CART also prunes and cuts at thresholds, and ID3 also splits many ways.",
    ),
    (
        "Which is true of C4.5 and of basic ID3, but not of CART?",
        "it can split more than two ways",
        "CART's splits are all two-way. Basic ID3 has no pruning, thresholds or gain ratio.",
    ),
)

QUESTIONS: tuple[Question, ...] = (rule, leaves, learner, ensemble, boosted, two_rules, literals, difference)
