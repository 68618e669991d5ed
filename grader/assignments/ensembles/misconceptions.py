"""The labels and hints of the misconceptions that several exercises share."""

CONSTANT = "constant-result", "Different inputs gave the same result. Check what the function returns."
RETURNS_X = "returns-argument", "The result is X itself. Check which variable the function returns."
LABEL_INDEX = (
    "label-position",
    "That is the winning label's position in a list of labels. Turn the position back into the label.",
)
NEGATIVE_LABELS = (
    "labels-as-indices",
    "It works once no label is negative. Labels may be any integers, so they cannot serve as indices.",
)
SIGN = (
    "assumes-plus-minus-one",
    "That is the sign of a sum, which works only for the labels -1 and +1. Total each label on its own.",
)
EQUAL_GOES_RIGHT = (
    "equal-goes-right",
    "A point on the cut went right. The rule is x[feature] <= cut goes left.",
)
LITTER = (
    "reads-unused-cells",
    "It works once the unused cells are 0. Unreachable columns, and a leaf's feature and cut, may hold "
    "anything, so read only what the links lead to.",
)
NODE_ORDER = (
    "assumes-node-order",
    "It depends on the order of the columns. A child may be in any column: only rows 3 and 4 say which.",
)
HEAP = (
    "assumes-heap-order",
    "The children were looked for at 2i + 1 and 2i + 2. They may be in any column: rows 3 and 4 say which.",
)
MINUS_ONE = (
    "minus-one-for-no-link",
    "A missing link is written as -1. Here a leaf's children and the root's parent are 0.",
)
NO_DEFAULT_WEIGHTS = (
    "default-weights-unhandled",
    "It gets further when weights are given. None means that all are equal.",
)
WHOLE_VECTOR = (
    "child-gets-whole-vector",
    "Below a split, one array still has the parent's length. Part the weights along with X and y.",
)
