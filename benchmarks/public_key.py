"""What the package's answers to the fixed problems earn in courses that have problems of their own."""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from statistics import fmean

from treegrade.assignments.by_hand.form import CLASSES, READERS
from treegrade.assignments.by_hand.instance import DEFAULT, FEATURES
from treegrade.assignments.concepts.question import LETTERS
from treegrade.assignments.concepts.sheet import QUESTIONS
from treegrade.assignments.concepts.staff.questions import versions
from treegrade.engine.submission import Submission
from treegrade.staff.course.definition import Course


def sheets(name: str, rng: Random) -> Iterator[tuple[str, str]]:
    def answers(course: Course) -> str:
        return course.reference(name)["answers.txt"].decode()

    yield "the public answers", answers(Course())
    yield "another course's answers", answers(Course(seed=str(rng.random()), own_problems=True))
    if name == "by-hand":
        options = {"split": FEATURES, "class": CLASSES, "prune": list(DEFAULT.pruning.named)}
        lines = ((key, options[word]) for key in READERS if (word := key.split()[-1]) in options)
        yield "random choices", "".join(f"{key} = {rng.choice(each)}\n" for key, each in lines)
    else:
        choices = {key: versions(key)[each.text] for key, each in QUESTIONS.items() if each.options}
        yield "random choices", "".join(f"{key} = {rng.choice(LETTERS)}\n" for key in choices)
        yield (
            "the public options' words",
            "".join(f"{key} = {each.answer}\n" for key, each in choices.items()),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100)
    seeds, rng = parser.parse_args().seeds, Random(0)
    for name in ("by-hand", "concepts"):
        scores = defaultdict(list)
        for seed in range(seeds):
            with Course(seed=f"benchmark {seed}", own_problems=True).grader(name, trusted=True) as grader:
                for label, sheet in sheets(name, rng):
                    score = grader.grade(Submission(label, {"answers.txt": sheet.encode()})).score
                    assert score is not None
                    scores[label].append(score)
        for label, each in scores.items():
            print(f"{name:9} {label:26} mean {fmean(each):4.1f}, most {max(each):g}")


if __name__ == "__main__":
    main()
