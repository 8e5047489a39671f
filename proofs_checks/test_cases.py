"""The generators reach the awkward cases in at least one draw in fifty."""

import pytest
from hypothesis import given, settings

from exactmdl import definitions as d
from proofs_checks.cases import (
    cases,
    row,
)


def possible(case):
    return [x for x in case.past if case.truth.probability(x)]


def tied_rows(case, x):
    return {tuple(row(case.models.models[i], x)) for i in case.models.ties(x)}


def tied_weights(case, x):
    return {case.models.weights[i] for i in case.models.ties(x)}


def row_sum(case, x, rule):
    return sum(case.models.predict(x, rule).values())


# Each must happen on a history that has positive probability.
AWKWARD = {
    "a tie between models that disagree": lambda case, x: len(tied_rows(case, x)) > 1,
    "a tie between different weights": lambda case, x: len(tied_weights(case, x)) > 1,
    "a leak in the mixture": lambda case, x: d.leak(case.models.mixture, case.alphabet, x) > 0,
    "a selected model that leaks": lambda case, x: row_sum(case, x, "static") < 1,
    "a dynamic row above 1": lambda case, x: row_sum(case, x, "dynamic") > 1,
    "a hybrid entry above 1": lambda case, x: max(case.models.predict(x, "hybrid").values()) > 1,
    "a model that has died": lambda case, x: 0 in case.models.posterior(x),
    "a zero in the truth": lambda case, x: 0 in row(case.truth, x),
    "a mass below 1": lambda case, x: any(nu.probability(()) < 1 for nu in case.models.models),
    "weights that sum to less than 1": lambda case, x: sum(case.models.weights) < 1,
    "three symbols": lambda case, x: len(case.alphabet) == 3,
}


@pytest.fixture(scope="module")
def drawn():
    found = []

    @settings(settings.get_profile("quick"), max_examples=200)
    @given(cases())
    def collect(case):
        found.append(case)

    collect()
    return found


@pytest.mark.parametrize("name", AWKWARD)
def test_cases_reach(drawn, name):
    assert sum(any(AWKWARD[name](case, x) for x in possible(case)) for case in drawn) >= 4
