"""The assignment as students can check it: whether each answer is there and can be read, and no more."""

from ...engine.checks import Assignment
from ...engine.results import Fault, Note
from .exercises import Marked, exercises
from .form import LEAF, node_name
from .instance import FEATURES, PRUNING_STEPS, CountTable, Instance
from .parts import Keys, Path, Shape, line_keys, shapes, tree_keys
from .reading import Answers


def _form(exercise: str, answers: Answers, instance: Instance) -> Marked:
    faults = answers.faults | _uneven_lists(answers)

    def found(keys: Keys) -> dict[str, Fault]:
        return {part: faults[key] for part, own in keys.items() for key in reversed(own) if key in faults}

    def options(node: CountTable, path: Path, used: tuple[str, ...]) -> list[str]:
        """Where a split cannot be read, the other lines may fit any."""
        own = answers.values.get(f"{node_name(*path)} split")
        return [own] if own else [each for each in FEATURES if each not in used]

    def of_tree(shape: Shape) -> dict[str, Fault]:
        return found(tree_keys(instance.table, shape, lambda path: shape[path] != LEAF))

    if exercise == "induction":
        return Marked(min(map(of_tree, shapes(instance.table, options)), key=len), _ties(answers))
    return Marked(found(line_keys(exercise)))


def _ties(answers: Answers) -> tuple[Note, ...]:
    """Whether choices tie is part of the key, so the pack can only warn."""
    message = "'{key}' names several choices. That is right only if they all tie, and the first is followed."
    return tuple(
        Note(message, code="several-choices", params={"key": key})
        for key, also in answers.also.items()
        if also
    )


def _uneven_lists(answers: Answers) -> dict[str, Fault]:
    faults = {}
    for step in PRUNING_STEPS:
        key = f"step {step} errors"
        names, errors = answers.values.get(f"step {step} candidates"), answers.values.get(key)
        if fault := answers.mislabelled(step):
            faults[key] = fault
        elif names and errors and len(names) != len(errors):
            faults[key] = answers.fault(
                key, "wrong-length", "needs one number for each of your candidates, with ; between"
            )
    return faults


ASSIGNMENT = Assignment("by-hand", "Decision trees by hand", exercises(_form, "is given in the right form"))
