"""What students must not see: the keys, and the checks that use them."""
