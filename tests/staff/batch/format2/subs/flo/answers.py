# log2(p_k / q_k) = log2(p_k) + log2(K), and the p_k sum to 1.
kl_from_uniform = "log2(K) - H"  # So KL is at least 0.

# I checked this with a calculator.
kl_example = 0.939
