"""`id3tree` and `cart`: growing one tree."""
