"""Make every small mechanical change to the reference, and see that each one loses points.

Run with `python benchmarks/mutants.py [FILE ...]`, naming files such as `cart.py` to mutate only those.
A mutant that keeps full marks must be explained in equivalent_mutants.toml, and nothing else may be there.
"""

import ast
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from treegrade.engine.grading.grader import Grader
from treegrade.engine.limits import Limits
from treegrade.engine.submission import Submission
from treegrade.staff.audit.mutation import mutations
from treegrade.staff.course.definition import Course

REFERENCE = Path(__file__).parents[1] / "reference" / "ensembles"
EXPLANATIONS = Path(__file__).with_name("equivalent_mutants.toml")

# The exercises that each file serves. Grading stops at the first that loses points.
EXERCISES = {
    "boosttree.py": ("boosttree", "multiclass"),
    "cart.py": ("cart_update", "cart_split", "cart_tree"),
    "evalboost.py": ("evalboost",),
    "evalforest.py": ("evalforest",),
    "evaltree.py": ("evaltree",),
    "forest.py": ("forest",),
    "grow.py": ("id3tree", "cart_tree"),
    "id3tree.py": ("id3tree",),
    "prunetree.py": ("prunetree",),
    "vote.py": ("evalforest", "evalboost", "multiclass"),
}
CART_EXERCISES = {"update": ("cart_update",), "bestsplit": ("cart_split",), "cart": ("cart_tree",)}


@dataclass(frozen=True)
class Mutant:
    key: str  # The changed line, which stays the same when lines move.
    source: str
    exercises: tuple[str, ...]


def mutants(file: str, source: bytes) -> Iterator[Mutant]:
    body = ast.parse(source).body
    texts = list(map(ast.unparse, body))
    seen: Counter[str] = Counter()
    for index, statement in enumerate(body):
        exercises = CART_EXERCISES.get(getattr(statement, "name", ""), EXERCISES[file])
        for change in mutations(statement):
            key = f"drop: {change.old}" if change.new == "pass" else change.new
            seen[key] += 1
            text = "\n".join([*texts[:index], change.source, *texts[index + 1 :]])
            yield Mutant(key if seen[key] == 1 else f"{key} #{seen[key]}", text, exercises)


def has_full_marks(grader: Grader, files: dict[str, bytes], exercises: tuple[str, ...]) -> bool:
    for name in exercises:
        (result,) = grader.grade(Submission("mutant", files), only=[name]).exercises
        if result.score is None:
            sys.exit(f"The grader failed on {name}: {result}")
        if result.score < result.points:
            return False
    return True


def main(chosen: list[str]) -> int:
    if unknown := set(chosen) - set(EXERCISES):
        sys.exit(f"Cannot mutate {min(unknown)}. Choose from: {', '.join(EXERCISES)}.")
    files = {path.name: path.read_bytes() for path in REFERENCE.glob("*.py")}
    explanations = tomllib.loads(EXPLANATIONS.read_text("utf-8"))
    problems = [f"stale: {file}" for file in explanations if file not in EXERCISES]
    total = survived = 0
    with Course(extra_credit=True, limits=Limits(call_seconds=0.5)).grader() as grader:
        for file in chosen or EXERCISES:
            if not has_full_marks(grader, files, EXERCISES[file]):
                sys.exit(f"{file} loses points unchanged, so its mutants would show nothing.")
            candidates = list(mutants(file, files[file]))
            survivors = {
                mutant.key
                for mutant in candidates
                if has_full_marks(grader, files | {file: mutant.source.encode()}, mutant.exercises)
            }
            explained = {key for key, reason in explanations.get(file, {}).items() if reason}
            problems += [f"unexplained: {file}: {key}" for key in sorted(survivors - explained)]
            problems += [f"stale: {file}: {key}" for key in sorted(explained - survivors)]
            total, survived = total + len(candidates), survived + len(survivors)
            print(f"{file:14} {len(candidates):4} mutants {len(survivors):3} survive", flush=True)
    print(f"{total} mutants: {total - survived} lose points, {survived} survive", *problems, sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
