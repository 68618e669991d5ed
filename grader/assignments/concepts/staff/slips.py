"""The misconceptions that a wrong answer to a question can show."""

from ....engine.results import Diagnosis

LEVELS = Diagnosis("levels-for-depth", "The level of the leaves holds no test: depth d means d + 1 levels.")
NATURAL_LOG = Diagnosis("natural-log", "That is in nats. Bits need the logarithm to base 2.")
UNWEIGHTED = Diagnosis("unweighted-children", "Weight each child by its share of the rows.")
PLAIN_GAIN = Diagnosis("gain-for-ratio", "That is the gain. Divide it by the split information.")
REMAINDER = Diagnosis(
    "impurity-for-gain",
    "That goes by the impurity left in the children. The gain is the parent's, less that.",
)
SAMPLE_VARIANCE = Diagnosis("sample-variance", "That divides by n - 1. An impurity divides by n.")
VARIANCE_FOR_GINI = Diagnosis(
    "variance-for-gini", "That is the root of the variance. Gini is twice as large."
)
TARGET_FOR_RESIDUAL = Diagnosis(
    "target-for-residual", "The new tree predicts what is missing, not the target."
)
OUTER_MAJORITY = Diagnosis("outer-majority", "Only a node with no rows takes its label from further up.")
BIASES = Diagnosis(
    "biases-swapped", "A restriction limits what can be output. A preference orders the search."
)
TRAINING_ERROR = Diagnosis(
    "training-error", "Training rows always favour the larger tree. Judge on other rows."
)
ACCURACY = Diagnosis("accuracy-for-recall", "Accuracy over all rows says little about a rare class.")
BALANCE = Diagnosis("assumes-balance", "The depth is logarithmic only if the tree is balanced.")
