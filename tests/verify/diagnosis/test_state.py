"""Functions that keep state, or change their arguments, are caught."""

import math
import time
from itertools import count

import pytest

from exactmdl import recipes
from exactmdl.verify import check

laplace, kt, log2 = recipes.laplace, recipes.kt, math.log2


def sorts(counts):
    counts.sort()
    return kt(counts)


def with_memo():
    memo = {}
    return lambda counts: memo.setdefault(sum(counts), kt(counts))


def test_a_memo_is_named_though_a_slow_call_changes_the_order_of_the_calls():
    function, calls = with_memo(), count()

    def pausing(counts):
        if next(calls) == 160:
            time.sleep(0.25)
        return function(counts)

    assert check(pausing, "kt", max_size=10**4).cause == "state"


def with_inner_memo():
    memo = {}
    return lambda c: (
        laplace(c) - len(c) * log2(sum(c) + 1) + memo.setdefault(sum(c), len(c) * log2(sum(c) + 1))
    )


def with_tally():
    calls = count()
    return lambda counts: kt(counts) + (next(calls) > 0)


@pytest.mark.parametrize(
    ("make", "name", "cause", "words"),
    [
        (lambda: sorts, "kt", "changed argument", "[1, 0] becomes [0, 1]"),
        (with_memo, "kt", "state", "earlier input with the same n"),
        (with_inner_memo, "laplace", "state", "same n, the first is right"),
        (with_tally, "kt", "state", "two answers"),
    ],
)
def test_state_is_named_and_the_line_to_paste_shows_it_afresh(make, name, cause, words):
    function = make()
    function.__name__ = "f"
    report = check(function, name, max_size=10**4)
    assert (report.verdict, report.cause) == ("wrong", cause)
    assert words in report.explanation
    exec(report.counterexample.line, {"f": getattr(recipes, name)})
    with pytest.raises(AssertionError):
        exec(report.counterexample.line, {"f": make()})
