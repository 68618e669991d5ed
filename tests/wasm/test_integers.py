"""A 32-bit overflow is removed, or leaves the exercise not graded. It never decides a score."""

import pytest
from support import EVALTREE, evaltree_that, losses

pytestmark = pytest.mark.slow

# `argsort` returns int32 in WebAssembly and int64 natively.
PRELUDE = "import numpy as np\nranks = np.argsort(np.zeros(3000), stable=True)\nn = ranks[-1]\n"
CUBE = 2999**3


def grade_statement(grade, statement):
    return grade({"evaltree.py": PRELUDE + evaltree_that(statement)}, ["evaltree"])


@pytest.mark.parametrize(
    "expression",
    [
        "np.arange(3000)",
        "np.bincount(ranks * 0)",
        "np.unique(ranks * 0, return_counts=True)[1]",
        "np.sum(ranks >= 0)",
        "(ranks >= 0).sum()",
        "np.cumsum(ranks >= 0)",
        "np.count_nonzero(ranks)",
        "np.array([[len(ranks)]])",
        "np.asarray([len(ranks)])",
        "np.full(2, 3000, dtype=int)",
        "ranks.astype(int)",
        "np.random.randint(3000, 4000, 2)",
        "np.einsum('i,i', ranks[-1:], ranks[-1:] * 0 + 1)",
    ],
)
def test_default_integers_have_64_bits(grade_in_wasm, expression):
    statement = f"counts = {expression}; assert counts.dtype == int and (counts**3).max() >= {CUBE}"
    assert grade_statement(grade_in_wasm, statement).score == 5


@pytest.mark.parametrize(
    "statement",
    [
        "assert np.arange(3, dtype=np.int32).itemsize == np.array(np.ones(3, 'int32')).itemsize == 4",
        "assert np.issubdtype(np.arange(3).dtype, int) and np.iinfo(int).max == 2**63 - 1",
        "a = np.arange(3); a.repeat(a), a.take(a), a.choose([a] * 3), np.add.reduceat(a, a)",
        "assert np.array([2**31], np.uint32) * np.uint32(2) == np.array([2**40]).astype(np.uint32) == 0",
        "assert (ranks * ranks).max() == n**2 and ranks[:99] @ ranks[:99] == 318549 and (-n << 19) < 0",
        "np.array([np.nan, np.inf]).astype(np.intp)",
    ],
)
def test_code_without_overflow_passes(grade_in_wasm, statement):
    assert grade_statement(grade_in_wasm, statement).score == 5


@pytest.mark.parametrize(
    "expression",
    [
        "ranks * ranks * ranks",
        "ranks[::-1] ** 3",
        "np.square(ranks * ranks)",
        "ranks << 25",
        "ranks + (2**31 - 9)",
        "(2**31 - 9) - -ranks",
        "np.add.reduce(ranks * ranks)",
        "np.add.accumulate(ranks * ranks)",
        "np.multiply.reduce(ranks[-3:])",
        "ranks @ ranks",
        "np.dot(ranks, ranks)",
        "np.vecdot(ranks, ranks)",
        "np.stack([ranks * 0, ranks]) @ np.stack([ranks * 0, ranks]).T",
        "np.matvec(np.stack([ranks * 0, ranks]), ranks)",
        "np.vecmat(ranks, np.stack([ranks * 0, ranks]).T)",
        "n * n * n",
        "n**3",
        "(ranks**1)[-1] * n * n",
        "2**30 + n * 700_000",
        "(ranks**3.0).astype(np.intp)",
        "(np.arange(3000) ** 3)[::2].astype(np.intp)",
        "np.add(ranks, np.arange(3000) ** 3, out=ranks.copy())",
    ],
)
def test_an_overflow_leaves_the_exercise_not_graded(grade, grade_in_wasm, expression):
    statement = f"assert np.max({expression}) >= 2**31"
    assert not losses(grade_statement(grade, statement))
    report = grade_statement(grade_in_wasm, statement)
    assert report.score is None
    assert "overflowed" in report["evaltree"].faults[0].text


@pytest.mark.parametrize(
    "source",
    [
        evaltree_that("if (ranks**3).min() >= 0: return None"),
        "IS_WRONG = (ranks**3).min() >= 0" + evaltree_that("if IS_WRONG: return None"),
    ],
    ids=["call", "top level"],
)
def test_an_overflow_does_not_make_incorrect_code_pass(grade, grade_in_wasm, source):
    files = {"evaltree.py": PRELUDE + source}
    assert grade(files, ["evaltree"]).score < 5
    assert grade_in_wasm(files, ["evaltree"]).score is None


def test_a_caught_overflow_error_is_not_charged(grade_in_wasm):
    statement = "try: ranks * 10**10\n    except OverflowError: return None"
    assert grade_statement(grade_in_wasm, statement).score is None


@pytest.mark.parametrize(
    "source",
    [
        EVALTREE.replace("<=", "<"),
        evaltree_that("len(n)"),
        evaltree_that("np.bincount(ranks / 2)"),
    ],
    ids=["incorrect result", "int32 in the message", "invalid cast to int32"],
)
def test_incorrect_code_without_overflow_gets_its_score(grade, grade_in_wasm, source):
    files = {"evaltree.py": PRELUDE + source}
    assert grade_in_wasm(files, ["evaltree"]).score == grade(files, ["evaltree"]).score < 5
