"""Reads an answer as people type it: the one reader of every assignment.

`text` makes the characters plain, and `prose` parts an answer from the words around it. `numbers`, `lists`,
`choices` and `formulas` each read one kind of answer, and raise `UnreadableAnswer` with the cause if they
cannot.

The text is untrusted, and is read in the judge. It is never run, its length is limited, and its arithmetic
is done in floats, where no operation can take long. Nothing here knows a key.
"""
