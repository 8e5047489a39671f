"""The entropies and the Gaussian length, against their definitions in mpmath."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import InvalidInput, codes
from tests.oracle import second_opinion

rows = st.lists(st.integers(0, 10**12) | st.integers(0, 3), min_size=3, max_size=3)
tables = st.lists(rows, min_size=1, max_size=3).map(lambda t: [*t, [1, 2, 0], [0, 5, 1]])


def entropy(mp, weights):
    ps = [mp.mpf(w) / mp.fsum(weights) for w in weights if w]
    return -mp.fsum(p * mp.log(p) for p in ps)


@given(tables)
def test_entropies_of_a_table(table):
    cells = [cell for row in table for cell in row]
    sums, columns = list(map(sum, table)), list(map(sum, zip(*table, strict=True)))

    def information(mp):
        return entropy(mp, sums) + entropy(mp, columns) - entropy(mp, cells)

    for length, definition in [
        (codes.entropy(cells), lambda mp: entropy(mp, cells)),
        (codes.conditional_entropy(table), lambda mp: entropy(mp, cells) - entropy(mp, sums)),
        (codes.mutual_information(table), information),
    ]:
        assert length.nats.to_decimal(30) == second_opinion(definition, 30, 120)
    strata = [table, [], [[0, 0], [0, 0]], table]
    expected = second_opinion(lambda mp: 4 * sum(cells) * information(mp), 30, 120)
    assert codes.conditional_g_statistic(strata).to_decimal(30) == expected


@pytest.mark.parametrize("weights", [[0.1, 0.2, 0.7], [1, 1e-100], [5e-324, 1e-300, 0]])
def test_a_float_weight_means_its_stored_value(weights):
    expected = second_opinion(lambda mp: entropy(mp, weights), 30, 400)
    assert codes.entropy(weights).nats.to_decimal(30) == expected


def test_weights_are_divided_by_their_sum():
    assert codes.entropy(["1/6", "1/3", "0.5"]) == codes.entropy([1, 2, 3])
    assert codes.entropy([7, 0]) == 0


@pytest.mark.parametrize("values", [[1, 2], [0.1, -3.5, 2.25], [1.7e9 + k / 64 for k in range(9)]])
def test_the_gaussian_length_is_that_of_the_fitted_density(values):
    def definition(mp):
        mean = mp.fsum(values) / len(values)
        deviation = mp.sqrt(mp.fsum((x - mean) ** 2 for x in values) / len(values))
        return -mp.fsum(mp.log(mp.npdf(x, mean, deviation)) for x in values)

    assert codes.gaussian_length(values).nats.to_decimal(30) == second_opinion(definition, 30, 120)


def test_edges():
    assert codes.gaussian_length([3, 3]).nats == -math.inf
    assert codes.conditional_g_statistic([]) == 0
    for call, cause in [
        (lambda: codes.gaussian_length([]), "empty"),
        (lambda: codes.entropy([0, 0]), "All weights are 0"),
        (lambda: codes.entropy([1, -1]), "negative"),
        (lambda: codes.entropy([math.nan]), "finite"),
        (lambda: codes.mutual_information([[0, 0]]), "All weights are 0"),
    ]:
        with pytest.raises(InvalidInput, match=cause):
            call()
