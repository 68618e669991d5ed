"""The judge's side of a worker: starting it, talking to it, and holding it to its limits."""
