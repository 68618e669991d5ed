"""How many planted copies are flagged, and how many others, beside copydetect; and how the time grows.

usage: pip install '.[benchmarks]' && python benchmarks/copying.py [SIZE ...]

Each class is the solutions in solutions/. In each, three are replaced by disguised copies of others.
"""

import ast
import io
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path
from random import Random

from copydetect import CodeFingerprint, compare_files
from disguises import as_notebook, disguised

from treegrade.staff.copying.code import code_of
from treegrade.staff.copying.search import Work, search
from treegrade.staff.copying.sources import library
from treegrade.staff.course.definition import Course

Files = dict[str, str]
Pairs = set[frozenset[str]]

LIBRARY = library(Course(), "ensembles")
SOLUTIONS = {
    folder.name: {path.name: path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.py"))}
    for folder in sorted(Path(__file__).with_name("solutions").iterdir())
}
CLASSES, COPIERS = 20, 3  # For each kind of copy.
HARDEST = ("id3tree.py", "prunetree.py")
PEER_K, PEER_THRESHOLD = 25, 0.33  # copydetect's defaults.


def partly(original: Files, own: Files, random: Random) -> Files:
    return own | disguised({path: original[path] for path in HARDEST}, random)


KINDS: dict[str, Callable[[Files, Files, Random], Files]] = {
    "renamed, reordered, reformatted": lambda original, _, random: disguised(original, random),
    "the same, in one notebook": lambda original, _, random: as_notebook(disguised(original, random), random),
    "the same, two functions of seven": partly,
    "statements rewritten and padded too": lambda original, _, random: disguised(original, random, True),
}


def code(files: Files) -> Files:
    return code_of({path: text.encode() for path, text in files.items()})


def ours(students: dict[str, Files]) -> Pairs:
    works = [Work(name, partial(code, files)) for name, files in students.items()]
    return {frozenset((match.first, match.second)) for match in search(works, LIBRARY).matches}


def peer_scores(students: dict[str, Files]) -> dict[frozenset[str], float]:
    """copydetect's, with each student's code as one file and the template as boilerplate."""

    def prints(files: Files, given: object = ()) -> CodeFingerprint:
        return CodeFingerprint("all.py", PEER_K, 1, given, fp=io.StringIO("\n".join(files.values())))

    template = {path: text for path, text in code_of(LIBRARY.template).items() if path.endswith(".py")}
    given = list(prints(template).hashes)
    everyone = {name: prints(code(files), given) for name, files in students.items()}
    return {
        frozenset((a, b)): max(compare_files(everyone[a], everyone[b])[1])
        for a, b in combinations(everyone, 2)
    }


def planted(kind: str, random: Random) -> tuple[dict[str, Files], Pairs]:
    chosen = random.sample(list(SOLUTIONS), 2 * COPIERS)
    pairs = list(zip(chosen[:COPIERS], chosen[COPIERS:], strict=True))
    copies = {copier: KINDS[kind](SOLUTIONS[author], SOLUTIONS[copier], random) for copier, author in pairs}
    return SOLUTIONS | copies, set(map(frozenset, pairs))


def accuracy() -> None:
    """copydetect also gets the lowest threshold that flags none of these solutions."""
    thresholds = PEER_THRESHOLD, max(peer_scores(SOLUTIONS).values())
    detectors = ["treegrade", *(f"copydetect over {each:.2f}" for each in thresholds)]
    print(f"{len(SOLUTIONS)} students a class".ljust(36) + "".join(f"{each:>26}" for each in detectors))
    print(f"{'copy':36}" + f"{'copies':>13}{'others':>13}" * len(detectors))
    for kind in KINDS:
        random, found, others = Random(kind), Counter[str](), Counter[str]()
        for _ in range(CLASSES):
            students, copies = planted(kind, random)
            scores = peer_scores(students)
            peers = ({pair for pair in scores if scores[pair] > threshold} for threshold in thresholds)
            for detector, flagged in zip(detectors, [ours(students), *peers], strict=True):
                found[detector] += len(flagged & copies)
                others[detector] += len(students.keys() & set().union(*flagged) - set().union(*copies))
        planted_in_all, honest = CLASSES * COPIERS, CLASSES * (len(SOLUTIONS) - 2 * COPIERS)
        cells = (f"{found[each]:9}/{planted_in_all:<3}{others[each]:9}/{honest:<3}" for each in detectors)
        print(f"{kind:36}{''.join(cells)}")


def scrambled(files: Files, random: Random) -> Files:
    """Wrong code that keeps some idioms of the right, but is nobody's copy. It serves only to take time."""
    trees = {path: ast.parse(text) for path, text in files.items()}
    for tree in trees.values():
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        for node in random.sample(names, len(names) // 3):
            node.id = f"{node.id}[{random.randrange(100)}]"
    return {path: ast.unparse(tree) for path, tree in trees.items()}


def timed[T](detector: Callable[[dict[str, Files]], T], students: dict[str, Files]) -> tuple[float, T]:
    start = time.process_time()
    flagged = detector(students)
    return time.process_time() - start, flagged


def growth(sizes: list[int]) -> None:
    print("\nstudents  CPU seconds  ms each  copies found  other pairs  copydetect's seconds")
    for size in sizes:
        random, solutions = Random(size), list(SOLUTIONS.values())
        students = {str(number): scrambled(random.choice(solutions), random) for number in range(size)}
        copies = {frozenset((str(number), str(number + 1))) for number in range(0, size, 50)}
        for number in range(0, size, 50):
            students[str(number + 1)] = disguised(students[str(number)], random)
        seconds, flagged = timed(ours, students)
        peer = f"{timed(peer_scores, students)[0]:.1f}" if size <= 300 else "not run"
        found = f"{len(flagged & copies)}/{len(copies)}"
        times = f"{seconds:12.1f} {1000 * seconds / size:8.1f}"
        print(f"{size:8} {times} {found:>13} {len(flagged - copies):12} {peer:>21}")


if __name__ == "__main__":
    seconds, _ = timed(ours, {"alder": SOLUTIONS["alder"]})
    print(f"Reading the course's sources takes {seconds:.1f} CPU seconds, once.\n")
    accuracy()
    growth([int(size) for size in sys.argv[1:]] or [100, 300, 1000, 3000])
