from fractions import Fraction

import pytest

from exactmdl import TooLarge
from exactmdl.exact import limits, log_gamma, total
from exactmdl.exact.limits import Limit


def test_a_long_sum_times_a_long_integer_meets_the_limit():
    long = total(map(log_gamma, range(3, 2003)))
    for product in lambda: long * 3**10**6, lambda: long / Fraction(1, 1 << 10**7):
        with pytest.raises(TooLarge, match="terms of a value"):
            product()


def test_a_sum_of_fractions_meets_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "FRACTION_DIGITS", Limit("digits", 2000))
    with pytest.raises(TooLarge):
        total(Fraction(1, p**1000) for p in (3, 5, 7, 11))
