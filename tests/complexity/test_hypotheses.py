from fractions import Fraction
from itertools import product
from math import comb, factorial, prod

import pytest

from exactmdl.codes import fair_coin_test, independence_test, universal_length
from exactmdl.complexity import (
    fair_coin_power,
    fair_coin_size,
    hypothesis_test,
    independence_power,
    independence_size,
    markov_complexity,
    subset_complexity,
)
from exactmdl.exact import CodeLength, InvalidInput, TooLarge


def test_example_3_is_a_case_of_the_general_test():
    c = markov_complexity("0111011111", 2, 0)
    assert hypothesis_test(c.among([None]), c.among([0])) == fair_coin_test([2, 8])
    assert hypothesis_test(CodeLength(bits=10), c.among([0])) == fair_coin_test([2, 8])


def test_a_class_of_several_sizes_pays_for_its_choice():
    c = markov_complexity("011" * 10, "01", 3)
    test = hypothesis_test(c.among([0]), c.among([1, 2, 3]))
    assert test.statistic == c.lengths[2] + universal_length(4) - c.lengths[0]
    assert not test.accepts_null


def test_a_class_of_one_size_names_its_model():
    c = subset_complexity([1, 2, 3, 5], [[1, 0], [2, 1], [3, 0], [4, 1]])
    test = hypothesis_test(c.among([()]), c.among([(0,), (1,)]))
    assert test.alternative == c.lengths[(0,)] + CodeLength(bits=1)


@pytest.mark.parametrize("theta", ["0", "1/2", "3/10", "9/10", "1"])
def test_fair_coin_power_is_the_sum_over_rejected_counts(theta):
    p = Fraction(theta)
    for n in [*range(16), 101, 500]:
        rejected = [k for k in range(n + 1) if (n + 1) * comb(n, k) < 2**n]
        power = sum(comb(n, k) * p**k * (1 - p) ** (n - k) for k in rejected)
        assert float(fair_coin_power(n, theta)) == float(power)
        assert fair_coin_power(n, theta).as_fraction() == power


def test_the_size_of_the_fair_coin_test_falls_with_n():
    sizes = [f"{fair_coin_size(n):.4f}" for n in (10, 50, 100, 1000, 10_000)]
    assert sizes == ["0.1094", "0.0649", "0.0352", "0.0104", "0.0032"]


@pytest.mark.parametrize(
    ("n", "weights"),
    [
        (0, [[1, 2], [3, 4]]),
        (7, [[1, 2], [3, 4]]),  # [[0, 1], [4, 2]] is an exact tie.
        (4, [[1, 0, 2], [5, 1, 1]]),
        (4, [[1, 2], [0, 0], [3, 1]]),
        (2, [[1, 2, 3], [3, 1, 2], [1, 1, 7]]),
        (3, [[1, 2, 3]]),
    ],
)
def test_independence_power_is_the_sum_over_rejected_tables(n, weights):
    whole, s = sum(map(sum, weights)), len(weights[0])
    cells = [[Fraction(w, whole) for w in row] for row in weights]
    flat, power = [p for row in cells for p in row], 0
    for counts in product(range(n + 1), repeat=len(flat)):
        table = [counts[i : i + s] for i in range(0, len(flat), s)]
        if sum(counts) == n and not independence_test(table).accepts_null:
            power += factorial(n) // prod(map(factorial, counts)) * prod(map(pow, flat, counts))
    assert independence_power(n, cells) == power


def test_the_size_is_the_power_under_independence():
    cells = [["1/12", "1/4"], ["1/6", "1/2"]]
    assert independence_size(9, ["1/3", "2/3"], ["1/4", "3/4"]) == independence_power(9, cells)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hypothesis_test(1, CodeLength(bits=1)), "null is 1"),
        (lambda: hypothesis_test(*(markov_complexity(x, 2, 1) for x in ("0", "01"))), "same data"),
        (lambda: fair_coin_power(10, 2), "theta"),
        (lambda: independence_power(3, []), "sum to 1"),
        (lambda: independence_power(3, [["1/2"], ["1/4", "1/4"]]), "equally long"),
        (lambda: independence_size(3, [1], ["1/2"]), "columns must sum to 1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: fair_coin_size(10**30),
        lambda: fair_coin_size(10**9).as_fraction(),
        lambda: independence_size(10**100, ["1/2"] * 2, ["1/2"] * 2),
        lambda: independence_size(40, ["1/3"] * 3, ["1/3"] * 3),
        lambda: independence_size(100, ["1e-3000", 1 - Fraction(1, 10**3000)], ["1/2"] * 2),
        lambda: independence_size(1, ["1e-4"] * 10**4, ["1e-4"] * 10**4),
    ],
)
def test_limits_are_checked_before_the_work(call):
    with pytest.raises(TooLarge):
        call()
