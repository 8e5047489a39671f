from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl.codes import gaussian_length, universal_length
from exactmdl.complexity import (
    least_squares,
    polynomial_complexity,
    regression_complexity,
    subset_complexity,
)
from exactmdl.exact import code_length
from tests.complexity.digits import digits, mp
from tests.complexity.regression.tables import U, Y, split, tables


def test_the_three_complexities_with_a_chosen_variance(precise):
    c = regression_complexity(Y, U, variance="2.5")

    def gaussian(squares):
        return mp(squares) / 5 + 3 * mpmath.log(5 * mpmath.pi)

    assert digits(c.lengths[2].nats) == digits(gaussian("11527/722"))
    assert sum(c.steps(2)) == c.lengths[2]
    assert c.semi_predictive == c.lengths[2] + universal_length(2)
    assert (c.nonpredictive_key, c.residual(2)) == (2, Fraction(56, 13))
    assert digits(c.nonpredictive.nats) == digits(gaussian("56/13") + mpmath.log(6))


def test_only_the_penalized_choices_depend_on_the_scale():
    c = regression_complexity([Fraction(y, 10**50) for y in Y], U)
    assert (c.best, c.semi_predictive_key, c.nonpredictive_key) == (2, 1, 0)
    assert [s.key for s in c.trace()] == [s.key for s in regression_complexity(Y, U).trace()]


def test_a_fitted_variance_is_the_one_that_makes_each_code_shortest(precise):
    c = regression_complexity(Y, U, variance="fitted")
    squares = Fraction(11527, 722)
    shortest = 3 * mpmath.log(2 * mpmath.pi * mpmath.e * mp(squares) / 6)
    assert digits(c.lengths[2].nats) == digits(shortest)
    assert list(c.steps(2)) == list(regression_complexity(Y, U, variance=squares / 6).steps(2))
    assert sum(c.steps(2)) == c.lengths[2]
    assert sum(step.length for step in c.trace()) == c.predictive
    assert c.nonpredictive_lengths[1] == gaussian_length(Y) + code_length("1/6") / 2


@given(tables(), st.sampled_from(["given", "greedy"]), st.sampled_from(["1e-30", "1/7", 1000]))
def test_no_choice_depends_on_the_unit_when_the_variance_is_fitted(rows, order, unit):
    def choices(y):
        c = subset_complexity(y, split(rows)[1], order=order, variance="fitted")
        leaders = [step.key for step in c.trace()]
        return c.ties, c.ranking, c.semi_predictive_key, c.nonpredictive_key, leaders

    y = split(rows)[0]
    assert choices(y) == choices([value * Fraction(unit) for value in y])


def test_exact_fits_are_infinitely_short_and_the_smallest_wins():
    line = [3 * u + 1 for u in range(9)]
    c = polynomial_complexity(line, range(9), 3, variance="fitted")
    assert (c.nonpredictive_key, c.nonpredictive, c.bic(1)) == (1, -code_length(0), -float("inf"))
    assert not c.semi_predictive.nats.is_infinite
    c = polynomial_complexity(line, range(9), 3, variance="fitted", start=2)
    assert (c.ties, c.semi_predictive_key, c.semi_predictive) == ((1, 2, 3), 1, -code_length(0))
    c = regression_complexity([0] * 4, range(4), variance="fitted")
    assert (c.best, c.nonpredictive_key, c.predictive) == (0, 0, -code_length(0))


def test_the_likelihood_is_that_of_the_rows_charged():
    late = regression_complexity(Y, U, variance="fitted", start=2)
    alone = regression_complexity(Y[2:], U[2:], variance="fitted")
    assert late.nonpredictive_lengths == alone.nonpredictive_lengths
    assert (late.bic(2), late.estimate_at(2)) == (alone.bic(2), least_squares(Y, [u for u, _ in U]))


def test_the_nile_gets_one_degree_in_any_unit():
    nile = pytest.importorskip("statsmodels.datasets.nile").load().data
    for unit in 1, 1024:
        c = polynomial_complexity(nile.volume / unit, nile.year, 6, variance="fitted")
        assert (c.best, c.semi_predictive_key, c.nonpredictive_key) == (1, 1, 2)
