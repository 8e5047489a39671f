"""A test of a hypothesis is judged on its statistic or on its decision."""

import math
from functools import partial

import pytest

from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.quantities.verdicts import found

pytestmark = pytest.mark.usefixtures("small_budgets")


def test_a_test_that_returns_a_bool_is_judged_on_its_decision():
    def excess(counts):
        n = sum(counts)
        return (n + 1) * math.comb(n, counts[0]) - 2**n

    check_coin = partial(found, quantity="fair_coin_test", max_size=3000)
    assert check_coin(lambda counts: excess(counts) >= 0) == ("correct", "", None)
    assert check_coin(lambda counts: excess(counts) > 0) == ("convention", "ties reject", None)
    assert check_coin(lambda counts: excess(counts) >= 0 or counts[0] == 0)[0] == "wrong"
