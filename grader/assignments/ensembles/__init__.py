"""ID3, pruning, bagging, AdaBoost and CART. Workers import harnesses from here, so this file stays empty."""
