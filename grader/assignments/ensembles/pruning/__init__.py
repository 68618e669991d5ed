"""`prunetree`: reduced-error pruning."""
