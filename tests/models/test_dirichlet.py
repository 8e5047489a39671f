from fractions import Fraction
from math import comb

from exactmdl.models import KT, Dirichlet, Laplace

HALF = Fraction(1, 2)


def test_adaptive_rules_have_their_closed_forms():
    x = "0" * 700 + "1" * 300
    assert Laplace(2).probability(x) == Fraction(1, 1001 * comb(1000, 300))
    kt = Fraction(comb(1400, 700) * comb(600, 300), 4**1000 * comb(1000, 300))
    assert KT(2).probability(x) == kt
    assert Dirichlet({"b": 2, "a": 1}, "ab").predict("a") == {"a": HALF, "b": HALF}
