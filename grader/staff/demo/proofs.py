"""The demo's course, which adds two proofs, and its students' answers. Most of them are marked already."""

from collections.abc import Iterable

COURSE = r"""# A fictional course. Its seed is the public one.
[assignments.ensembles]
title = "A fictional class"

[assignments.ensembles.essays.entropy_bound]
title = "Entropy is at most log K"
points = 5
prompt = 'Prove that a distribution over $K$ classes has $H(p) \le \log_2 K$, and say when they are equal.'

[assignments.ensembles.essays.left_out]
title = "What a bootstrap leaves out"
points = 5
prompt = 'A bootstrap draws $n$ of $n$ points. Show that it leaves out about $1/e$ of them, if $n$ is large.'

[assignments.ensembles.model_answers]
entropy_bound = '''As $\log$ is concave, Jensen's inequality gives
$$H(p) = \sum_k p_k \log_2 \frac{1}{p_k} \le \log_2 \sum_{k : p_k > 0} \frac{p_k}{p_k} \le \log_2 K.$$
Both are equalities only if every $p_k$ is $1/K$.'''
left_out = '''Each draw misses a given point with probability $1 - 1/n$, and the draws are independent.
So the expected share that is left out is $(1 - 1/n)^n$, which tends to $e^{-1}$.'''

[assignments.ensembles.rubric.entropy_bound]
equality = { points = -1, comment = "Say when the two are equal" }
direction = { points = -2, comment = "The logarithm is concave, so Jensen's inequality goes the other way" }
example = { points = -4, comment = "An example is no proof" }

[assignments.ensembles.rubric.left_out]
independent = { points = -1, comment = "Say why the probabilities multiply" }
limit = { points = -2, comment = "The limit is not taken" }
"""
# By proof, each answer with the rubric items that it was given.
MARKED = {
    "entropy_bound": [
        (r"$0 \le KL(p \| u) = \log_2 K - H(p)$, with equality just when $p$ is the uniform $u$.", ""),
        (r"By Jensen, $H = E[\log_2 (1/p)] \le \log_2 E[1/p] \le \log_2 K$.", "equality"),
        ("For two classes, H(0.5, 0.5) = 1 = log2(2), and H(0.9, 0.1) = 0.47 is less.", "example"),
    ],
    "left_out": [
        (r"The draws are independent, so a point is missed with probability $(1 - 1/n)^n \to 1/e$.", ""),
        ("P(missed) = (1 - 1/n)**n, which goes to 1/e = 0.368.", "independent"),
    ],
}
# The answers to both proofs of every fourth student.
UNMARKED = [
    (
        "We use $\\ln x \\le x - 1$:\n$$H - \\log_2 K = \\frac{1}{\\ln 2} \\sum_k p_k \\ln \\frac{1}{K p_k} "
        "\\le \\frac{1}{\\ln 2} \\left(\\sum_k \\frac{1}{K} - 1\\right) = 0.$$\n"
        "It is **tight** if $K p_k = 1$.",
        r"$n \ln(1 - 1/n) \to -1$, and $n$ independent draws all miss with probability $(1 - 1/n)^n$.",
    ),
    (r"$\log$ is convex, so $E[\log (1/p)] \le \log E[1/p] = \log K$.", "It is $(1 - 1/n)^n$."),
    ("1. The uniform distribution has H = log2(K).\n2. It is the most uncertain.", "I simulated it: 0.367."),
    (
        r"With a multiplier, $-\log_2 p_k - 1/\ln 2 = \lambda$ for all $k$, so the best is $p_k = 1/K$.",
        "It is $(1 - 1/n)^n$.",
    ),
]


def written(number: int) -> bytes:
    """The proofs of the student at this place on the roster."""
    marked = [text for text, _ in _marked(number).values()]
    texts = marked or UNMARKED[number // 4 % len(UNMARKED)]
    return "".join(f"## {name}\n\n{text}\n\n" for name, text in zip(MARKED, texts, strict=True)).encode()


def sheet(students: Iterable[tuple[int, str]]) -> str:
    """The marks of these students, each given by place and login."""
    rows = (
        f"{login},{name},{'' if items else 5},5,{items},\n"
        for number, login in students
        for name, (_, items) in _marked(number).items()
    )
    return "".join(["student,exercise,mark,out of,items,replaces\n", *rows])


def _marked(number: int) -> dict[str, tuple[str, str]]:
    return {name: answers[number % len(answers)] for name, answers in MARKED.items() if number % 4 != 3}
