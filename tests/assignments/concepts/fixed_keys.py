from treegrade.assignments.concepts.sheet import QUESTIONS
from treegrade.assignments.concepts.staff.keys import key_for

KEYS = {name: key_for(name, question) for name, question in QUESTIONS.items()}
