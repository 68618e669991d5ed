# ---- 1a. kl_divergence (5 points) ----
# A distribution p gives K classes the probabilities p_1, ..., p_K, and has entropy H, in bits.
# q is the uniform distribution on the same classes. In bits, and with 0 * log2(0) = 0,
#     KL(p || q) = the sum over k of p_k * log2(p_k / q_k).

# KL(p || q) as a formula in K and H.
kl_from_uniform = "log2(K) - H"

# KL(p || q) for K = 4 and p = (3/4, 1/8, 1/8, 0): a number, to within 0.001.
kl_example = None

# With K fixed, to make KL(p || q) as large as possible, do you "maximise" or "minimise" H?
kl_entropy_goal = None
