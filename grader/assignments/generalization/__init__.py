"""How well a tree generalizes, on a distribution small enough to know every error exactly."""
