import pickle
import random
import subprocess
import sys
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import (
    InvalidInput,
    TooLarge,
    fair_coin_test,
    independence_test,
    kt,
    laplace,
)
from exactmdl.codes import (
    count_approximations,
    fair_coin_expansion,
    independence_expansion,
    kt_expansion,
    laplace_expansion,
    robbins_bounds,
    stirling,
    table_approximations,
)
from exactmdl.exact import Real, log_gamma, read_number
from tests.codes.samples import TABLE, pairs, small, tables


def digits(value, count=25):
    return format(Real(value), f".{count}e")


def shifted_series(x, a, order):
    """ln Γ(x + a) − ln Γ(a) by DLMF 5.11.8, which the library does not use."""
    value = (x + a - 0.5) * mpmath.log(x) - x + mpmath.log(2 * mpmath.pi) / 2 - mpmath.loggamma(a)
    terms = (
        (-1) ** k * mpmath.bernpoly(k, a) / (k * (k - 1) * mpmath.mpf(x) ** (k - 1))
        for k in range(2, order + 2)
    )
    return value + mpmath.fsum(terms)


@given(
    st.lists(small | st.integers(0, 3000) | st.integers(0, 10**12), min_size=2, max_size=7).filter(
        any
    ),
    small,
)
def test_values_match_the_series_in_bernoulli_polynomials(counts, order):
    for expand, exact, alpha in (laplace_expansion, laplace, 1), (kt_expansion, kt, 0.5):
        with mpmath.workdps(120):
            alpha = mpmath.mpf(alpha)
            value = shifted_series(sum(counts), alpha * len(counts), order)
            value -= mpmath.fsum(shifted_series(x, alpha, order) for x in counts if x)
        approximation = expand(counts, order)
        assert digits(approximation.value.nats) == digits(read_number(value))
        assert approximation.exact == exact(counts)
        for bits in 53, 300, 1000:
            lower, upper = approximation.error.nats.enclosure(bits)
            assert lower <= (exact(counts) - approximation.value).nats <= upper


@given(pairs, tables)
def test_exact_values_are_the_statistics(counts, table):
    assert fair_coin_expansion(counts).exact == fair_coin_test(counts).statistic
    assert independence_expansion(table).exact == independence_test(table).statistic


def test_bounds_are_close_to_errors():
    for a in laplace_expansion([300, 700], 1), independence_expansion([[30, 70], [60, 40]], 1):
        assert abs(a.error) <= a.bound < 8 * abs(a.error)


def test_terms_that_cancel_leave_no_error():
    for a in (*table_approximations([[1, 2, 3]]), *count_approximations([5])):
        assert a.value == a.error == a.bound == 0
        assert a.good_from(nats="1e-100") in (1, 6)


def test_errors_far_below_the_value_keep_their_digits():
    error = stirling(10**1000, 20).error.nats
    assert digits(error) == digits(Fraction(77683, 5796 * 10**21000))
    largest = stirling(10**9000, 200)
    assert digits(largest.error.nats) == digits(largest.bound.nats)
    assert stirling(10**1000, 20).exact.nats == log_gamma(10**1000 + 1)


def test_a_large_table_keeps_its_bound():
    generator = random.Random(1)
    table = [[generator.randrange(10**6) for _ in range(50)] for _ in range(50)]
    a = independence_expansion(table, 3)
    assert abs(a.error) <= a.bound < independence_expansion(table, 1).bound
    assert digits(a.bound.nats) == digits(a.bound.nats.as_fraction())
    assert pickle.loads(pickle.dumps(a)).bound == a.bound


def test_the_lists_hold_what_applies():
    assert count_approximations([0, 0]) == table_approximations([[0, 0]]) == ()
    assert [a.name for a in count_approximations([1, 2, 3], 1)] == [
        "Laplace, order 0",
        "Laplace, order 1",
        "KT, order 0",
        "KT, order 1",
    ]
    assert [a.order for a in table_approximations(TABLE)] == ["printed", 0, 1, 2]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: stirling(0), "n is 0"),
        (lambda: robbins_bounds("2.5"), "whole number"),
        (lambda: stirling(3, -1), "order is -1"),
        (lambda: stirling(3, "printed"), "prints only"),
        (lambda: laplace_expansion([1, 2], "Printed"), "Choose from: printed"),
        (lambda: kt_expansion([1, 2], "printed"), "prints only"),
        (lambda: laplace_expansion([1, 2, 3], "printed"), "prints only"),
        (lambda: laplace_expansion([0, 0]), "all counts are 0"),
        (lambda: fair_coin_expansion([1, 2, 3]), "two counts"),
        (lambda: independence_expansion([[1, 2], [3]]), r"table\[1\]"),
        (lambda: stirling(3).good_from(), "either bits or nats"),
        (lambda: stirling(3).good_from(bits=0), "positive"),
        (lambda: stirling(3).good_from(bits=float("inf")), "finite"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: stirling(3, 10**9),
        lambda: count_approximations([1, 2], 10**9),
        lambda: stirling(3).good_from(bits="1e-9000"),
        lambda: laplace_expansion([1] * 20_000).expression,
    ],
)
def test_limits(call):
    with pytest.raises(TooLarge):
        call()


def test_values_do_not_load_sympy():
    script = (
        "import sys; from exactmdl.codes import *; "
        "[(repr(a), a.error, a.good_from(bits=1)) for a in count_approximations([3, 7])]; "
        "sys.exit('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
