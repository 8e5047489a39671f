"""A law is broken only by answers that break it where the exact values do not."""

from fractions import Fraction

from exactmdl.exact import Real
from exactmdl.verify import Probe
from exactmdl.verify.quantities.laws import equal_sums, kraft_of_integers, kraft_of_strings


def probe(given, exact):
    return Probe(lambda a: (Real(given(*a)),), lambda a: (Real(exact(*a)),), [])


def test_a_fixed_length_of_3_bits_runs_out_at_the_ninth_integer():
    # 20 < e³ < 21.
    assert kraft_of_integers(probe(lambda n: 3, lambda n: n)) == (
        "Kraft's inequality: the sum of 2^-length passes 1 at n = 9,"
        " and even that of e^-length does at n = 21"
    )
    assert kraft_of_integers(probe(lambda n: 3, lambda n: 3)) is None


def test_a_fixed_length_of_3_bits_runs_out_at_strings_of_4():
    law = kraft_of_strings(lambda bits: (bits,))
    assert "over 4-bit strings" in law(probe(lambda bits: 3, len))
    assert law(probe(len, len)) is None


def test_sums_that_must_be_equal_may_differ_only_by_rounding():
    law = equal_sums("1 + 4 is 2 + 3", [(1,), (4,)], [(2,), (3,)])
    assert law(probe(lambda n: n * n, abs)) == "1 + 4 is 2 + 3, but they differ by 4 bits"
    assert law(probe(lambda n: n + Fraction(n * n, 10**9), abs)) is None
