"""Parts 1 and 2: the written answers.

Replace each None with your answer, in quotes: "(a + b)^2 / 2". Only a plain number, such as 0.25, needs none.

Formulas       Use only the symbols that the question lists, with + - * / ^, brackets, sqrt, abs
               and logarithms. Any exactly equal formula is right. "2a" is a product, and "1/2a"
               reads from left to right, as (1/2) * a.
Logarithms     log2 and lg have base 2; ln, np.log and math.log have base e. A bare log is read
               in whichever base, 2 or e, makes your answer right.
Growth rates   Give the tight bound, such as "O(a^3 b)", in every size that matters. Constant
               factors and lower-order terms make no difference. One comparison or arithmetic
               operation is one step, and sorting is by comparisons.
Choices        Give one of the words offered.

The checks in your pack tell you whether an answer can be read, not whether it is right.
"""

# ---- 1a. kl_divergence (5 points) ----
# A distribution p gives K classes the probabilities p_1, ..., p_K, and has entropy H, in bits.
# q is the uniform distribution on the same classes. In bits, and with 0 * log2(0) = 0,
#     KL(p || q) = the sum over k of p_k * log2(p_k / q_k).

# KL(p || q) as a formula in K and H. (3 points)
kl_from_uniform = "log2(K) - H"

# KL(p || q) for K = 4 and p = (3/4, 1/8, 1/8, 0): a number, to within 0.001. (1.5 points)
kl_example = 0.939

# With K fixed, to make KL(p || q) as large as possible, do you "maximise" or "minimise" H? (0.5 points)
kl_entropy_goal = "minimise"


# ---- 1b. information_gain (5 points) ----
# A node holds n points, whose labels have entropy H. A split sends n_left of them, with entropy
# H_left, to the left, and the other n_right, with entropy H_right, to the right. All are in bits.

# The split's information gain, as a formula in H, H_left, H_right, n, n_left and n_right. (3 points)
information_gain = "H - (n_left * H_left + n_right * H_right) / n"

# The gain when a node with 4 red and 4 blue points sends 2 red points left and the rest right:
# a number, to within 0.001. (1.5 points)
gain_example = 0.311

# Which entropy is the same for every split of the node: "H", "H_left" or "H_right"? (0.5 points)
gain_fixed_term = "H"


# ---- 1c. split_cost (5 points) ----
# Find the split of lowest entropy at one node, among n points with d features, given in no
# particular order. The number of classes is a constant. Give growth rates in n and d.

# Every feature is 0 or 1. (1.5 points)
cost_binary_features = "O(n d)"

# The features are continuous, and each possible cut is scored afresh from all the points. (1.75 points)
cost_rescoring = "O(d n^2)"

# The features are continuous, and each one's cuts are visited from lowest to highest, with the
# class counts carried from one cut to the next. Include any preparation this needs. (1.75 points)
cost_sweeping = "O(d n log n)"


# ---- 2a. mean_minimises (5 points) ----
# A leaf holds n labels and predicts the number p for all of them. Its loss is
#     L(p) = sum((y - p)^2) / n,
# where sum(...) adds up its contents over the labels y: sum(y^2) adds the squares, and sum(y)^2
# squares the total. Answers may use n, sum(...), the labels' mean m, and s = sum(y^2).

# The derivative of L with respect to p, as a formula that may also use p. (2.5 points)
loss_derivative = "2 * (p - m)"

# The value of p at which that derivative is zero, as a formula without p. (1.25 points)
best_prediction = "sum(y) / n"

# The second derivative of L with respect to p, as a formula that may also use p. (1 point)
loss_second_derivative = "2"

# Its sign shows what kind of point you found: a "minimum", a "maximum" or "neither"? (0.25 points)
stationary_point = "minimum"


# ---- 2b i and ii. split_definitions (6 points) ----
# n labels stand in the order of one feature. A cut puts the first i on the left and the rest on
# the right, 1 <= i <= n - 1. Each side predicts its own mean, and its loss is the mean squared
# deviation of its labels from that prediction.
# sum_left(...), sum_right(...) and sum(...) add up their contents over the labels y on the left, on
# the right and on both sides: sum_left(y^2) adds the squares, and sum_left(y)^2 squares the total.
# Answers may use these sums, n, i, the sides' sizes n_left and n_right, s = sum_left(y^2) and
# r = sum_right(y^2).

# The mean of each side, as a formula. (1 point each)
mean_left = "sum_left(y) / i"
mean_right = "sum_right(y) / (n - i)"

# The loss of each side, as a formula that may also use mean_left and mean_right. (1.5 points each)
loss_left = "sum_left((y - mean_left)^2) / i"
loss_right = "sum_right((y - mean_right)^2) / (n - i)"

# The cost of computing all four from the labels, for one cut: a growth rate in n. (1 point)
cost_one_cut = "O(n)"


# ---- 2b vi. cart_cost (4 points) ----
# A regression tree is grown on n points with d continuous features, and each cut's losses come
# from the cut before it, by `update` in cart.py. Give growth rates in n and d.

# Finding the best cut on one feature whose values are already in order. (0.75 points)
cost_sorted_feature = "O(n)"

# Finding the best split of the root over all features, from points in no order. (1 point)
cost_all_features = "O(d n log n)"

# Growing the whole tree, if every split halves its node's points, down to depth log2(n), and
# every node starts afresh from points in no order. (2 points)
cost_whole_tree = "O(d n log^2 n)"

# For large n and d, does the cost of the root's best split grow "faster" than, "slower" than, or
# the "same" as that of the entropy split which carries its counts, in 1c? (0.25 points)
cost_versus_entropy = "same"
