"""Shrinking finds the smallest failing input, where that is known."""

from fractions import Fraction

import pytest

from exactmdl.verify.inputs.shrinking import MOST_TRIES, shrink, weight


@pytest.mark.parametrize(
    ("start", "fails", "smallest"),
    [
        ((10**9,), lambda n: n >= 12345, (12345,)),
        ((-(10**6),), lambda n: n < -70, (-71,)),
        (("abracadabra", 0.37), lambda text, x: "cad" in text, ("cad", 1.0)),
        # Lists of one length are cut together.
        (((5, 9, 4), (1, 2, 3)), lambda y, x: len(y) == len(x) and 9 in y, ((9,), (0,))),
    ],
)
def test_the_smallest_failing_input_is_found(start, fails, smallest):
    assert shrink(start, lambda arguments: fails(*arguments)) == smallest


def test_an_input_that_cannot_be_shrunk_takes_a_limited_number_of_calls():
    start, tried = (tuple(range(100, 200)),), []
    assert shrink(start, tried.append) == start
    assert len(set(tried)) == len(tried) == MOST_TRIES


def test_the_weight_counts_entries_and_then_numerators_and_denominators():
    assert weight(("abc", (-2, 0.5), Fraction(3, 7))) == (6, (2 + 1) + (1 + 2) + (3 + 7))
