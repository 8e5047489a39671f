"""The variants of context trees and Markov chains get their verdicts and their names."""

import math
from functools import partial

import pytest

import exactmdl
from exactmdl.verify import check
from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.implementations import LN2, precisely
from tests.verify.quantities.verdicts import found

pytestmark = pytest.mark.usefixtures("small_budgets")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ("correct", "", None)),
        ({"weight": 0.25}, ("convention", "node weight 1/4", None)),
        ({"update_deepest": False}, ("wrong", "", "deepest level never updated")),
    ],
)
def test_variants_of_context_trees(options, expected):
    assert found(precisely(partial(field.ctw, **options)), "ctw", max_size=100) == expected


def test_a_context_tree_that_never_updates_its_leaves_breaks_kraft():
    function = precisely(partial(field.ctw, update_deepest=False))
    assert "Kraft" in check(function, "ctw", max_size=20).broken_laws[0]


def test_markov_lengths_one_at_a_time_or_all_at_once():
    def lengths(sequence, alphabet, most):
        return [field.markov(sequence, alphabet, order) * LN2 for order in range(most + 1)]

    def uncoded(sequence, alphabet, order):
        start = len(sequence[:order]) * math.log2(len(alphabet))
        return field.markov(sequence, alphabet, order) - start

    check_markov = partial(found, quantity=exactmdl.complexity.markov_complexity, abs_tol=1e-9)
    assert check_markov(field.markov) == ("correct", "", None)
    assert check_markov(lengths) == ("convention", "nats", None)
    assert check_markov(uncoded) == ("convention", "first symbols uncoded", None)
