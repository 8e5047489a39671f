from fractions import Fraction

import pytest

from exactmdl import (
    CodeLength,
    InvalidInput,
    log_star,
    log_star_constant,
    universal_length,
)
from exactmdl.codes import (
    decimal_length,
    elias_delta,
    elias_gamma,
    kraft_sum,
)
from exactmdl.exact import log2
from tests.codes.literal import literal_log_star
from tests.oracle import second_opinion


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


def test_universal_length():
    assert [f"{universal_length(n).bits:.6f}" for n in (3, 5)] == ["3.768001", "5.337181"]
    assert universal_length(16, 4).bits == 9
    assert universal_length(7) - universal_length(1) == CodeLength(bits=log_star(7))
    assert universal_length(7, log_star_constant()) == universal_length(7)


def test_kraft_sums():
    assert kraft_sum([]) == 0
    assert kraft_sum(elias_delta(n) for n in range(1, 8)) == Fraction(3, 4)
    assert kraft_sum(CodeLength(bits=log_star(n)) for n in (1, 2, 4)) == Fraction(13, 8)
    assert kraft_sum(map(universal_length, range(1, 100))) < 1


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
