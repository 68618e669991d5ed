"""How deep a tree a learner may fairly be asked for."""

from .tree import Tree

FIRST_DEPTH = 12
MAX_DEPTH = 60
MAX_HEAP_DEPTH = 19  # Heap order takes 2^(depth + 1) columns, so a deeper tree would be too large.


def fair_depth(first: Tree) -> int:
    """Given the learner's tree of FIRST_DEPTH, the depth to ask for next."""
    is_heap = max(node.column for node in first.nodes) >= 2 ** (FIRST_DEPTH - 1)
    return MAX_HEAP_DEPTH if is_heap else MAX_DEPTH
