import pytest
from flint import fmpq

from exactmdl.complexity.denominators import common_denominator, exact_sum
from exactmdl.exact import TooLarge, limits


def test_a_sum_telescopes_exactly():
    assert exact_sum([fmpq(1, k * (k + 1)) for k in range(1, 100)]) == fmpq(99, 100)
    assert exact_sum([]) == 0


def test_the_common_denominator_is_the_least_and_its_final_size_is_checked():
    sizes = []
    assert common_denominator([4, 6, 6, 10, 7], sizes.append) == 420
    assert sizes == sorted(sizes)
    assert sizes[-1] == 9


def test_a_common_denominator_is_refused_while_it_grows():
    sizes = []

    def check(bits):
        sizes.append(bits)
        limits.Limit("bits", 100).check(bits)

    with pytest.raises(TooLarge):
        common_denominator(range(1, 1000), check)
    assert sizes[-1] <= 110  # Each denominator adds at most 10 bits.
