"""Formulas, once `typed` has made their text plain.

`notation`, `tokens`, `parser` and `printing` turn text into a tree and back, so the judge may call them.
`identity` and `growth` need SymPy, which a short formula can keep busy forever, and `numeric` takes long on
nested sums. They belong behind `Student.compute`. Without sums, `numeric.evaluate` takes one step a node.
"""
