from fractions import Fraction

import sympy
from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl.codes import (
    independence_expansion,
    kt_expansion,
    laplace_expansion,
    stirling,
)
from exactmdl.exact import LN2, LOG_PI
from tests.codes.samples import TABLE, pairs


def misses(expand, scale, order, tolerance, multiples):
    return [t for t in multiples if abs(expand(scale(t), order).error.nats) > tolerance]


@given(pairs, st.sampled_from([0, 1, 2, 3]), st.integers(1, 300))
@example([1, 1], 2, 300)
def test_good_from_is_the_least_such_n(counts, order, inverse):
    tolerance = Fraction(1, inverse ** (order + 1))
    unit = [c // sympy.igcd(*counts) for c in counts]
    for expand in laplace_expansion, kt_expansion:
        first, rest = divmod(expand(counts, order).good_from(nats=tolerance), sum(unit))
        near = [t for t in (*range(first - 1, first + 4), 2 * first, 100 * first) if t]
        found = misses(expand, lambda t: [t * c for c in unit], order, tolerance, near)
        assert (rest, found) == (0, [first - 1] if first > 1 else [])


def test_good_from_looks_past_an_error_that_changes_sign():
    def scale(t):
        return [t, 14 * t]

    # The errors are 1.44e-4, −2.18e-4, −1.43e-4, …, so n = 15 is good, but not for good.
    tolerance = Fraction("1.5e-4")
    assert misses(laplace_expansion, scale, 1, tolerance, range(1, 100)) == [2]
    assert laplace_expansion([1, 14], 1).good_from(nats=tolerance) == 45


def test_good_from_for_printed_forms():
    # The constant that (5.4) drops from D is −1.30898 nats here.
    printed = independence_expansion(TABLE, "printed")
    assert printed.good_from(nats="1.3089") is None
    first = printed.good_from(nats="1.3090") // 15

    def scale(t):
        return [[t * cell for cell in row] for row in TABLE]

    near = [t for t in (first - 1, first, 10**9) if t]
    assert misses(independence_expansion, scale, "printed", Fraction("1.309"), near) == near[:-2]
    assert laplace_expansion([0, 5], "printed").good_from(bits=1000) is None


def test_good_from_when_the_tolerance_is_the_limit_of_the_error():
    assert laplace_expansion([1, 1], "printed").good_from(nats=(LOG_PI - LN2) / 2) == 2
    # The error comes from the inside at 3 : 7 and 1 : 20, and from the outside at 1 : 5.
    for counts, first in ([3, 7], 10), ([1, 20], 21), ([1, 5], None):
        printed = laplace_expansion(counts, "printed")
        limit = abs(laplace_expansion(counts).value - printed.value).nats
        assert printed.good_from(nats=limit) == first
        multiples = [laplace_expansion([t * c for c in counts], "printed") for t in (1, 2, 10**9)]
        assert [abs(a.error.nats) <= limit for a in multiples] == [first is not None] * 3


def test_good_from_reaches_huge_n():
    assert stirling(1).good_from(nats=Fraction(1, 12 * 10**100)) == 10**100
    assert stirling(7, 100).good_from(bits="1e-9") == stirling(1, 100).good_from(bits="1e-9")
