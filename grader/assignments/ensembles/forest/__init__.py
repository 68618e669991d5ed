"""`forest`: bagging."""
