"""`update`: moving one label across a cut in constant time."""
