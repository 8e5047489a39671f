from decimal import Decimal
from fractions import Fraction

import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import (
    CodeLength,
    InvalidInput,
    TooLarge,
    log_star,
    log_star_constant,
    universal_length,
)
from exactmdl.codes import (
    constant,
    decimal_length,
    elias_delta,
    elias_gamma,
    elias_omega,
    kraft_sum,
    universal_density,
)
from exactmdl.exact import log, log2
from tests.oracle import second_opinion
from tests.truth import finely, holds


def literal_log_star(mp, n):
    x = mp.log(n, 2)
    return x + literal_log_star(mp, x) if x > 0 else 0


@pytest.mark.parametrize(
    "n", [3, 5, 15, 17, 65535, 65537, 10**18, 2**65536 - 1, 2**65536 + 1], ids=range(9)
)
def test_log_star_around_the_towers(n):
    assert log_star(n).to_decimal(40) == second_opinion(lambda mp: literal_log_star(mp, n))


def test_log_star_is_exact_at_the_towers():
    towers = [1, 2, 4, 16, 65536, 2**65536]
    assert [log_star(n).as_fraction() for n in towers] == [0, 1, 3, 7, 23, 65559]
    assert log_star(2**65536 - 1) < 65559 < log_star(2**65536 + 1)
    assert log_star(2**100) == 100 + log_star(100)
    assert log_star(3) == log2(3) + log2(log2(3))


def test_the_constant_against_mpmath_summation():
    def summed(mp):
        def summand(j):
            def f(x):
                iterates = [x]
                for _ in range(j - 1):
                    iterates.append(mp.log(iterates[-1]) / mp.ln2)
                return 1 / mp.fprod(iterates)

            return f

        def end(j, x):  # Euler–Maclaurin by numerical differentiation
            taylor = mp.taylor(summand(j), x, 59)
            terms = (mp.bernoulli(k + 1) * taylor[k] / (k + 1) for k in range(1, 60, 2))
            return taylor[0] / 2 + mp.fsum(terms)

        head = mp.fsum(2 ** -mp.mpf(literal_log_star(mp, n)) for n in range(1, 1001))
        integral = mp.ln2**4 * (1 - mp.log(mp.log(mp.log(mp.log(1000, 2), 2), 2), 2))
        ends = end(4, 65536) - end(4, 1000) - end(5, 65536)
        return head + integral + ends + mp.ln2**5 / (1 - mp.ln2)

    assert log_star_constant().to_decimal(120) == second_opinion(summed, 120, 140)


@pytest.mark.parametrize("bits", [1, 20, 60])
def test_euler_maclaurin_holds_a_sum_however_early_it_is_cut(bits):
    def by_formula():
        (start,), (stop,) = (constant._partial_sums((4,), x, bits) for x in (48, 200))
        return stop - start

    def term(n):
        once = arb(n).log_base(2)
        return 1 / (n * once * once.log_base(2) * once.log_base(2).log_base(2))

    assert holds(finely(by_formula), finely(lambda: sum(map(term, range(49, 201)))))


def test_the_constant_has_a_limit():
    with pytest.raises(TooLarge, match="constant c"):
        log_star_constant().to_decimal(20_000)


def test_universal_length():
    assert [f"{universal_length(n).bits:.6f}" for n in (3, 5)] == ["3.768001", "5.337181"]
    assert universal_length(16, 4).bits == 9
    assert universal_length(7) - universal_length(1) == CodeLength(bits=log_star(7))
    assert universal_length(7, log_star_constant()) == universal_length(7)


@given(st.integers(1, 2**200))
def test_elias_lengths_are_those_of_the_code_words(n):
    def gamma(n):
        return "0" * (len(f"{n:b}") - 1) + f"{n:b}"

    def omega(n):
        return "" if n == 1 else omega(len(f"{n:b}") - 1) + f"{n:b}"

    assert elias_gamma(n).bits == len(gamma(n))
    assert elias_delta(n).bits == len(gamma(len(f"{n:b}")) + f"{n:b}"[1:])
    assert elias_omega(n).bits == len(omega(n) + "0")


def test_kraft_sums():
    assert kraft_sum([]) == 0
    assert kraft_sum(elias_delta(n) for n in range(1, 8)) == Fraction(3, 4)
    assert kraft_sum(CodeLength(bits=log_star(n)) for n in (1, 2, 4)) == Fraction(13, 8)
    assert kraft_sum(map(universal_length, range(1, 100))) < 1


def test_decimal_numbers():
    assert decimal_length("275.233") == CodeLength(nats=log(1000)) + universal_length(276)
    assert decimal_length(Decimal("2.50")) - decimal_length(2.5) == CodeLength(nats=log(10))
    assert decimal_length("-3", signed=True) == universal_length(3) + CodeLength(bits=1)
    assert decimal_length(0) == decimal_length("1e0") == universal_length(1)
    assert -log(universal_density("16.5")) == universal_length(17).nats


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: log_star(0), "at least 1"),
        (lambda: elias_gamma("2.5"), "whole"),
        (lambda: universal_length(3, 0), "positive"),
        (lambda: decimal_length("-1"), "sign bit"),
        (lambda: decimal_length("1/3"), "no last decimal"),
        (lambda: decimal_length("0.25", 1), "needs 2 decimals"),
        (lambda: kraft_sum([1, 2]), "unit"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(InvalidInput, match=cause):
        call()
