import mpmath
import numpy as np
import pytest

from exactmdl import definitions, exact
from exactmdl.codes import decimal_length, log_star_constant, universal_length
from exactmdl.complexity import (
    SquaredError,
    information,
    likelihood_information,
    neutral_length,
    prior_information,
    regression_complexity,
    useful_information,
)
from exactmdl.exact import CodeLength, InvalidInput, TooLarge
from tests.complexity.digits import digits

X = ["3.5", "4.0", "0.0", "-2.1", "3.9"]


def test_the_neutral_length_adds_each_values_cost(precise):
    assert neutral_length(X, decimals=1, signed=True) == sum(
        decimal_length(x, signed=True) for x in X
    )
    # The cells are 4, 4, 1, 3 and 4, and log* 4 = 3.
    log_star_3 = mpmath.log(3, 2) + mpmath.log(mpmath.log(3, 2), 2)
    beyond_c = neutral_length(X, signed=True) - 5 * universal_length(1)
    assert digits(beyond_c.bits) == digits(9 + log_star_3 + 5)


@pytest.mark.parametrize("k", [0, 1, 3])
def test_useful_information_is_the_priors_and_the_likelihoods(k):
    length, guess = regression_complexity(X, range(5)).predictive, SquaredError(9).length(X)
    useful = useful_information(X, length, signed=True)
    prior = prior_information(X, guess, k, signed=True)
    assert useful == neutral_length(X, signed=True) - length
    assert prior == neutral_length(X, signed=True) - guess - (universal_length(k) if k else 0)
    assert likelihood_information(length, guess, k) == useful - prior


def test_each_information_follows_its_definition():
    x, c, length, guess = [1, 2.5, 17], log_star_constant(), CodeLength(bits=9), CodeLength(bits=14)
    assert useful_information(x, length).bits == definitions.useful_information(x, 9, c, exact)
    assert prior_information(x, guess, 3).bits == definitions.prior_information(x, 14, 3, c, exact)
    expected = definitions.likelihood_information(9, 14, 3, c, exact)
    assert likelihood_information(length, guess, 3).bits == expected


def test_the_precision_cancels_when_both_sides_have_it():
    length = CodeLength(bits=10)
    places = 5 * (decimal_length(1, 2) - decimal_length(1, 0))
    rounded = useful_information(X, length + places, decimals=2, signed=True)
    assert rounded == useful_information(X, length, signed=True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: neutral_length(X), r"x\[3\] is -21/10.*signed=True"),
        (lambda: neutral_length([1, 0.1], decimals=1), r"x\[1\].*more than 1 decimals"),
        (lambda: useful_information([1], 3.0), "length is 3.0"),
        (lambda: prior_information([1], CodeLength(bits=1), -1), "parameters"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()


def test_many_cells_give_the_same_digits_without_being_kept(monkeypatch):
    x = [*range(70), 3, 65537]
    expected = digits(neutral_length(x).bits)
    monkeypatch.setattr(information, "_MANY_CELLS", 0)
    assert digits(neutral_length(x).bits) == expected
    assert neutral_length(x) == neutral_length(x[::-1])


def test_a_huge_array_is_refused_before_it_is_listed():
    with pytest.raises(TooLarge, match="list of observations"):
        neutral_length(np.broadcast_to(0, 10**12))
