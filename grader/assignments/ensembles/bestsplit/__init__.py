"""`bestsplit`: the best cut of one sorted feature, in linear time."""
