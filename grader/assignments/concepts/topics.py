"""The topics, which name both the graded exercises and the rounds of practice."""

TOPICS = {
    "parts": "Parts of a tree, and kinds of learner",
    "sizes": "How large trees get",
    "impurity": "Measures of impurity",
    "attributes": "Gain ratio and repeated attributes",
    "search": "How ID3 searches",
    "overfitting": "Overfitting and imbalance",
    "costs": "Strengths, weaknesses and costs",
}
