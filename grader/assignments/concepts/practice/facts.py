"""Practice questions with options, by topic."""

from .card import Fact

FACTS = {
    "parts": (
        Fact(
            "What happens to a row at an inner node of a decision tree?",
            "one attribute is tested",
            ("its label is settled", "its attributes are summed", "it is sent down every branch"),
            "Inner nodes hold tests, branches stand for their outcomes, and leaves hold predictions. The "
            "root is the first node.",
        ),
        Fact(
            "What is the logical form of the path to one leaf?",
            "a conjunction of literals",
            ("a disjunction of literals", "a weighted sum of literals", "an exclusive or of literals"),
            "Every test on the path must hold. A whole class is the disjunction of its leaves' conjunctions.",
        ),
        Fact(
            "What does C4.5 add to ID3?",
            "thresholds, missing values and pruning",
            (
                "bootstrap samples and a vote",
                "numeric targets and linear leaves",
                "backtracking to the smallest tree",
            ),
            "C4.5 extends ID3 to numeric attributes and missing values, uses gain ratio, and prunes. CART "
            "differs from both: its splits are binary, and it also does regression.",
        ),
        Fact(
            "What does a leaf of a CART regression tree predict, under squared loss?",
            "the mean target of its rows",
            ("the median target of its rows", "the commonest target of its rows", "the variance of its rows"),
            "The mean is the constant with the least squared error.",
        ),
        Fact(
            "What makes the trees of a random forest differ?",
            "each sees its own sample of rows and features",
            (
                "each is fitted to the last one's errors",
                "each has its own impurity measure",
                "each predicts its own class",
            ),
            "Each tree gets a bootstrap sample, and each split a random subset of the features. Their "
            "errors then partly cancel.",
        ),
        Fact(
            "To what is each new tree fitted in gradient boosting?",
            "the negative gradient of the loss",
            ("the labels of a bootstrap sample", "the predictions of the first tree", "the validation rows"),
            "It is a step downhill on the loss. For squared loss, that means fitting the residuals.",
        ),
    ),
    "sizes": (
        Fact(
            "Which Boolean functions can a decision tree express?",
            "every one of them",
            ("only conjunctions", "only linearly separable ones", "all but parity"),
            "At worst, the tree has one leaf for each row of the truth table.",
        ),
    ),
    "impurity": (
        Fact(
            "Why should an impurity be concave in the class share p?",
            "so that no split has negative gain",
            (
                "so that trees stay balanced",
                "so that it is largest at a pure node",
                "so that every split has the same gain",
            ),
            "The parent's p is the weighted mean of the children's, and a concave function of a mean is at "
            "least the mean of its values.",
        ),
        Fact(
            "With two classes and entropy in bits, which order holds for every p?",
            "error <= Gini <= entropy",
            ("Gini <= error <= entropy", "entropy <= Gini <= error", "error <= entropy <= Gini"),
            "The error is min(p, 1 - p). Gini, 2p(1 - p), and entropy in bits are concave upper bounds of "
            "it.",
        ),
        Fact(
            "What sets the square root of Gini apart from entropy and Gini?",
            "reweighting a class keeps its ranking of splits",
            (
                "it alone is zero at a pure node",
                "it alone is concave in the class share",
                "it alone is greatest when the classes are even",
            ),
            "Weighting a class by c scales every split's score by one factor. Entropy, Gini and the error "
            "can change their choice.",
        ),
    ),
    "attributes": (
        Fact(
            "Which attributes does plain information gain favour unfairly?",
            "those with many values",
            ("those with two values", "those listed first", "those with large numbers"),
            "Many small branches are nearly pure by chance, and say little of new rows. Gain ratio charges "
            "for the branches.",
        ),
        Fact(
            "Which attribute can usefully appear twice on one path?",
            "a number that is cut at thresholds",
            (
                "a Boolean with a high gain",
                "a category with a branch for each value",
                "a row's name, with a branch for each name",
            ),
            "Rows that pass one cut can still differ in that number. In the other cases they all share one "
            "value.",
        ),
        Fact(
            "What does split information measure?",
            "the entropy of the branch sizes",
            (
                "the entropy of the labels in the largest branch",
                "the fall in training error",
                "the depth of the split",
            ),
            "It is the entropy of which branch a row takes, and it ignores the labels.",
        ),
    ),
    "search": (
        Fact(
            "What does ID3 do at a node that it will split?",
            "takes the highest gain, divides the rows, recurses",
            (
                "takes the lowest gain, divides the rows, recurses",
                "tries every subtree, and keeps the smallest one",
                "takes a random attribute, and prunes it later",
            ),
            "It scores each unused attribute on the node's rows, makes a branch for each value of the "
            "best, and repeats in each.",
        ),
        Fact(
            "Which is a stopping rule of basic ID3?",
            "all rows of the node have one label",
            (
                "the validation error has begun to rise",
                "the node has two children",
                "the tree has become unbalanced",
            ),
            "It stops at a pure node, when no attribute is left, and at a branch with no rows.",
        ),
        Fact(
            "No training row takes some branch. What does ID3 put at its end?",
            "a leaf with the parent's majority label",
            (
                "a leaf with the rarest label of the data",
                "a copy of the root",
                "a test of the next attribute",
            ),
            "With no rows of its own, the best evidence is the parent's.",
        ),
        Fact(
            "Does ID3 find the smallest tree that fits the data?",
            "no, as it looks only one split ahead",
            (
                "yes, as it maximises the gain at each node",
                "yes, as it revisits its earlier splits",
                "no, as it cannot express every function",
            ),
            "Greedy hill climbing can end at a local optimum. Finding the smallest tree is NP-hard.",
        ),
        Fact(
            "What is ID3's inductive bias?",
            "a preference for short trees",
            (
                "a restriction to shallow trees",
                "a restriction to conjunctions",
                "a preference for balanced trees",
            ),
            "It can express any function of its attributes, so it has no restriction bias. Its bias is the "
            "order of its search.",
        ),
        Fact(
            "Which kind of problem suits trees?",
            "attribute-value rows with a discrete label",
            (
                "smooth functions of a great many small effects",
                "raw sound waves",
                "forecasts outside the range of the data",
            ),
            "Trees also cope with disjunctive concepts, noisy labels and missing values.",
        ),
    ),
    "overfitting": (
        Fact(
            "What shows that a tree has begun to overfit as it grows?",
            "training error falls while test error rises",
            (
                "training error rises while test error falls",
                "training error and test error both fall",
                "both kinds of error stay high",
            ),
            "The new splits fit accidents of the training rows.",
        ),
        Fact(
            "What is the risk of stopping early when the best gain is small?",
            "missing attributes that help only together",
            (
                "growing a larger tree than before",
                "fitting the noise in the last few rows",
                "testing an attribute twice",
            ),
            "A split with no gain can prepare one with much gain. Growing fully and then pruning avoids "
            "this.",
        ),
        Fact(
            "On which rows does reduced-error pruning judge a node?",
            "rows held out from growing",
            ("the rows that grew the tree", "the final test rows", "the misclassified training rows"),
            "Training error never favours pruning, and the test rows must stay unseen. A node goes if a "
            "leaf does no worse on the held-out rows.",
        ),
        Fact(
            "What does averaging many deep trees mainly reduce?",
            "variance",
            ("bias", "the time of a query", "the noise in the labels"),
            "Each tree overfits in its own way, so the mean is steadier than any one.",
        ),
    ),
    "costs": (
        Fact(
            "What is a strength of a small tree?",
            "people can read its reasons",
            (
                "its predictions vary smoothly",
                "it is stable when the data change",
                "it carries trends beyond the data",
            ),
            "Each prediction is a short rule. But trees are unstable, and constant within each leaf.",
        ),
        Fact(
            "What does a regression tree predict far beyond its training data?",
            "the value of an outermost leaf",
            ("a continuation of the trend", "zero", "the mean of all the training targets"),
            "Beyond the last threshold, nothing changes.",
        ),
        Fact(
            "What is the tightest bound on finding one node's best cut among d numeric features of n rows, "
            "by sorting and sweeping?",
            "O(d n log n)",
            ("O(d n^2 log n)", "O(d n^2)", "O(d log n)"),
            "Each feature is sorted once, and one sweep scores all its cuts.",
        ),
        Fact(
            "What guarantees that a query costs O(log n) in a tree with n leaves?",
            "the tree is balanced",
            ("every split is two-way", "all its leaves are pure", "its features are numeric"),
            "A query costs O(depth), and only balance makes the depth logarithmic.",
        ),
    ),
}
