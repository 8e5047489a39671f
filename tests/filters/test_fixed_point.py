"""Scaled integers are less than one unit off, and the recurrence holds its exact sums."""

import random
from itertools import accumulate, product
from operator import mul

import pytest
from flint import arb, fmpq

from exactmdl.filters.fixed_point import fixed_log, in_fixed_point, recurrence_sums
from tests.truth import ends, finely, holds


@pytest.mark.parametrize("places", [0, 5])
def test_an_integer_is_less_than_one_unit_from_all_of_its_ball(places):
    unit = 2.0**-places
    for sixteenths, radius in product(range(-32, 33), [0, 0.4, 0.9, 3]):
        ball = arb(sixteenths / 16 * unit, radius * unit)
        if (found := in_fixed_point(ball, places)) is None:
            assert radius > 0.5
        else:
            assert all(abs(found - end * 2**places) < 1 for end in ends(ball))


@pytest.mark.parametrize("places", [0, 40, 80, 200])
def test_logarithms(places):
    for n in 1, 2, 3, 10**18, 3**2000:
        truth = finely(lambda n: arb(n).log() * 2**places, n)
        assert all(abs(fixed_log(n, places) - end) < 1 for end in ends(truth))


@pytest.mark.parametrize("bits", [12, 100])
@pytest.mark.parametrize("seed", range(3))
def test_the_recurrence_holds_what_its_floors_lose(bits, seed):
    rng = random.Random(seed)
    steps = [(rng.randint(90, 110), rng.randint(90, 110), rng.randrange(2)) for _ in range(40)]
    f = list(accumulate((fmpq(p, q) for p, q, _ in steps), mul, initial=fmpq(1, 3)))
    marked = [term * mark for term, (_, _, mark) in zip(f[1:], steps, strict=True)]
    found = finely(lambda: recurrence_sums(arb(f[0]), arb(f[-1]), steps, bits))
    for sums, terms in zip(found, [f[:-1], marked], strict=True):
        assert holds(sums.once, sum(terms))
        assert holds(sums.twice, sum(accumulate(terms[:-1])))
