# Sample submission by Robin Example, a fictional student.

# 1a. kl_divergence
kl_from_uniform = "log2(K) - H"
kl_example = 0.939
kl_entropy_goal = "minimise"

# 1b. information_gain
information_gain = "H - (n_left * H_left + n_right * H_right) / n"
gain_example = 0.311
gain_fixed_term = "H"

# 1c. split_cost
cost_binary_features = "O(n d)"
cost_rescoring = "O(d n^2)"
cost_sweeping = "O(n*d)"

# 2a. mean_minimises
loss_derivative = "2 * (p - m)"
best_prediction = "sum(y) / n"
loss_second_derivative = "2"
stationary_point = "minimum"

# 2b i and ii. split_definitions
mean_left = "sum_left(y) / i"
mean_right = "sum_right(y) / (n - i)"
loss_left = "sum_left((y - mean_left)^2) / i"
loss_right = "sum_right((y - mean_right)^2) / (n - i)"
cost_one_cut = "O(n)"

# 2b vi. cart_cost
cost_sorted_feature = "O(n)"
cost_all_features = "O(d n log n)"
cost_whole_tree = "O(d n log^2 n)"
cost_versus_entropy = "same"
