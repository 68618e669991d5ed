"""Overfitting and imbalance."""

from collections.abc import Iterator
from itertools import product

from ...question import SHARE
from ..slips import ACCURACY, TRAINING_ERROR
from ..version import Question, Version, choice


def depth() -> Iterator[Version]:
    limits = (2, 4, 8, 16), (1, 3, 5, 9), (3, 6, 9, 12), (5, 10, 15, 20), (4, 7, 11, 14)
    for depths, errors in product(limits, ((31, 21, 24, 29), (33, 25, 19, 27))):
        yield Version(
            "Trees of depth {}, {}, {} and {} have training errors of 30, 18, 6 and 0 percent, and "
            "validation errors of {}, {}, {} and {} percent. Which of these depths should you choose, to "
            "predict new rows?".format(*depths, *errors),
            depths[errors.index(min(errors))],
            "Choose by validation error. Past its lowest point, the tree is fitting noise.",
            slips=[(depths[-1], TRAINING_ERROR)],
        )


def reduced_error() -> Iterator[Version]:
    """Every option's reason is true. Only one compares the validation rows alone."""
    keeps, prunes = "it keeps it, as {} is below {}".format, "it prunes it, as {} is below {}".format
    for held_out, leaf_trained, leaf_held_out in (9, 6, 7), (8, 5, 6), (7, 4, 9), (6, 3, 8):
        by_training = keeps(1, leaf_trained)
        by_both = keeps(1 + held_out, leaf_trained + leaf_held_out)
        if is_pruned := leaf_held_out < held_out:
            answer, other = prunes(leaf_held_out, held_out), by_both
        else:
            answer, other = keeps(held_out, leaf_held_out), prunes(leaf_trained, leaf_held_out)
        options = by_training, other, prunes(leaf_trained, held_out), answer
        yield Version(
            f"A subtree errs on 1 training row and {held_out} validation rows. A leaf in its place would err "
            f"on {leaf_trained} training rows and {leaf_held_out} validation rows. What does reduced-error "
            "pruning do, and why?",
            answer,
            f"Only the validation rows count, and the leaf does "
            f"{'better' if is_pruned else 'worse'} on them.",
            options,
            [(each, TRAINING_ERROR) for each in (by_training, by_both) if each in options],
        )


def cross_validation() -> Iterator[Version]:
    for limits, folds in product(range(3, 10), (4, 5, 10)):
        yield Version(
            f"You compare {limits} depth limits by {folds}-fold cross-validation, growing a new tree for "
            "every trial. Then you grow one tree with the best limit on all the data. How many trees have "
            "you grown?",
            limits * folds + 1,
            "One for each limit and fold, and the last one.",
        )


def cost_of_a_miss() -> Iterator[Version]:
    for sick, cost in product((2, 3, 4), range(5, 16)):
        yield Version(
            f"A leaf holds {sick} sick and {sick * cost} healthy patients. A false alarm costs 1, "
            "and a right "
            "label costs nothing. At what cost of a missed illness are the two labels equally good "
            "for the leaf?",
            cost,
            f"Saying sick costs {sick * cost}, and saying healthy costs {sick} times the price of a miss.",
        )


def frauds() -> Iterator[Version]:
    for payments, errors in product((1000, 2000, 5000), range(2, 10)):
        yield Version(
            f"Of {payments} payments, 10 are fraud. A tree labels {100 - 100 * errors / payments:g}% of the "
            "payments rightly. What is the least number of frauds that it can have found?",
            10 - errors,
            f"It errs on {errors} payments, and all {errors} may be missed frauds.",
            slips=[(10, ACCURACY)],
        )


def vote() -> Iterator[Version]:
    for percent in (10, 12, 15, 18, 20, 22, 25, 30, 35, 40, 45):
        two, three = 3 * percent**2 * (100 - percent) / 100**3, percent**3 / 100**3
        yield Version(
            f"There are two classes. Three trees err independently, each on {percent}% of rows. What is the "
            f"error of their majority vote? {SHARE}",
            two + three,
            f"The vote errs when exactly two trees do ({two:g}) or all three ({three:g}).",
        )


remedy = choice(
    (
        "never splitting a node that has fewer than 20 rows",
        "cutting a grown tree back on held-out rows",
        "averaging trees grown on bootstrap samples",
        "dropping tests from a grown tree's rules",
    ),
    (
        "Which remedy for overfitting is a form of early stopping?",
        "never splitting a node that has fewer than 20 rows",
        "Early stopping ends the growth itself. The others prune or combine trees that are grown.",
    ),
    (
        "Which remedy for overfitting lets trees grow in full, and keeps all of their tests?",
        "averaging trees grown on bootstrap samples",
        "Bagging lowers the variance by a vote. The others stop a tree early, or take tests out of it.",
    ),
    (
        "Which remedy for overfitting can ignore the root's test for one leaf, and keep it for the others?",
        "dropping tests from a grown tree's rules",
        "Each rule has its own copy of the tests on its path. In a tree, all leaves share the root's.",
    ),
)


def weighted_leaf() -> Iterator[Version]:
    for ratio, negative, positive in product((3, 4, 7, 9), (21, 27, 32), (2, 5, 6)):
        yield Version(
            f"Training data have {100 * ratio} negative and 100 positive rows. The positive rows are all "
            "weighted up alike, so that the two classes weigh the same in all. A leaf holds "
            f"{negative} negative and {positive} positive rows. How much of its weight is positive? {SHARE}",
            positive * ratio / (positive * ratio + negative),
            f"A positive row weighs as much as {ratio} negative ones, so the leaf holds {positive * ratio} "
            f"against {negative}.",
        )


QUESTIONS: tuple[Question, ...] = (
    depth,
    reduced_error,
    cross_validation,
    cost_of_a_miss,
    frauds,
    vote,
    remedy,
    weighted_leaf,
)
