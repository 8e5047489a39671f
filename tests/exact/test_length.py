import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import CodeLength, InvalidInput, TooLarge, code_length, kt, laplace, universal_length
from exactmdl.exact import LN2, exp, log_gamma, sqrt

PROBABILITIES = st.fractions(min_value=0, max_value=1)


@given(PROBABILITIES, PROBABILITIES)
def test_lengths_add_and_compare_as_probabilities_multiply_and_compare(p, q):
    a, b = code_length(p), code_length(q)
    assert (a + b).probability == p * q
    assert sum([a, b]) == code_length(p * q)
    assert [a < b, a <= b, a == b, a >= b, a > b] == [p > q, p >= q, p == q, p <= q, p < q]


def test_units():
    assert CodeLength(bits=3) == CodeLength(nats=3 * LN2) == code_length(0.125)
    assert code_length(0).bits == code_length(0).nats == math.inf == code_length(0)
    assert code_length(1 / sqrt(2)).bits == Fraction(1, 2)
    assert (2 * code_length("1/3") - code_length("1/3") / 1).probability == Fraction(1, 3)
    assert (code_length("1/9") / 2).probability == Fraction(1, 3)
    assert 0 - code_length("1/2") < 0 < abs(-code_length("1/2"))


def test_the_ratio_of_two_lengths_has_no_unit():
    a, b = laplace([3, 7]), kt([3, 7])
    assert a / b == a.bits / b.bits == a.nats / b.nats
    assert b * (a / b) == a
    assert (code_length("1/27") / code_length("1/9")).as_fraction() == Fraction(3, 2)
    assert (code_length(0) / a, a / code_length(0)) == (math.inf, 0)
    with pytest.raises(ZeroDivisionError):
        a / code_length(1)


def test_a_length_never_takes_a_unit_for_granted():
    length = CodeLength(bits=3)
    for ambiguous in [lambda: float(length), lambda: length < 4]:
        with pytest.raises(TypeError, match=r"Take \.bits or \.nats"):
            ambiguous()
    with pytest.raises(TypeError):
        length + 1
    for bad in [CodeLength, lambda: code_length(2), lambda: code_length(0.3)]:
        with pytest.raises(InvalidInput):
            bad()


def test_an_irrational_probability_is_no_fraction():
    for length in (
        universal_length(5),
        CodeLength(bits="1/2"),
        CodeLength(nats=1),
        CodeLength(nats=log_gamma(0.5)),
    ):
        with pytest.raises(InvalidInput, match="not known to be rational"):
            _ = length.probability


def test_a_probability_too_long_to_build_can_be_rounded():
    for length in laplace([10**18, 10**18]), kt([10**18, 0]), CodeLength(bits=10**12):
        with pytest.raises(TooLarge, match="exact fraction"):
            _ = length.probability
        assert exp(-length.nats).short_fraction() is None
    assert f"{exp(-kt([10**18, 0]).nats):.5e}" == "5.64190e-10"  # 1/√(πn)
