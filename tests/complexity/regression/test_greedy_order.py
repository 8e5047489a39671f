import random
from fractions import Fraction

import pytest
from hypothesis import given

from exactmdl import definitions
from exactmdl.complexity import regression_complexity
from tests.complexity.regression.tables import check_predictive_code, errors_of, problems, split


def greedy_rows(rows, sizes, start):
    """`definitions.greedy_rows`, with given first rows and without the dependent columns."""
    kept = {k: dict(zip(rows, definitions.independent(rows, k), strict=True)) for k in sizes}

    def errors(k, taken):
        cut = [kept[k][row] for row in [*rows[:start], *taken]]
        return definitions.one_step_errors(cut, len(kept[k][rows[0]]) - 1)[start:]

    def cost(seen, row):
        leader = min(sizes, key=lambda k: sum(e * e for e in errors(k, seen)))
        return abs(errors(leader, [*seen, row])[-1])

    return rows[:start] + definitions.greedy_order(rows[start:], cost)


@given(problems(6))
def test_greedy_order_follows_the_definition(problem):
    rows, intercept, start = problem
    c = regression_complexity(
        *split(rows, intercept), order="greedy", intercept=intercept, start=start
    )
    for k in c.parameters:
        ordered = greedy_rows(rows, [k], start)
        assert [rows[i] for i in c.order(k)] == ordered[start:]
        assert list(c.errors(k)) == errors_of(ordered, k, start)
    check_predictive_code(c, greedy_rows(rows, c.parameters, start), start)


@pytest.mark.parametrize(
    "row",
    [
        lambda rng, u: (2.3 * u + 1, u),
        lambda rng, u: (3 * u, u),
        lambda rng, u: (10**20 + rng.randrange(9), u),
        lambda rng, u: (rng.randrange(9), 10**400 + u),
        lambda rng, u: (10**400 if u == 7 else rng.randrange(9), u),
        lambda rng, u: (rng.randrange(2), u % 2),
    ],
    ids=["a line in floats", "a line", "offset y", "offset u", "an outlier", "repeated rows"],
)
def test_the_greedy_order_is_exact_where_floats_cannot_tell(row):
    rng = random.Random(0)
    y, u = zip(*(row(rng, u) for u in rng.sample(range(28), 28)), strict=True)
    rows = [(Fraction(a), 1, b) for a, b in zip(y, u, strict=True)]
    c = regression_complexity(y, u, order="greedy")
    for k in range(3):
        assert [rows[i] for i in c.order(k)] == definitions.greedy_rows(rows, [k])
