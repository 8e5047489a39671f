"""Small regressions, and what the definitions say of them."""

import random
from fractions import Fraction

from hypothesis import strategies as st

from exactmdl import definitions

Y, U = [1, 3, 2, 7, 6, 12], [[u, u * u] for u in (0, 1, 1, 3, 2, 4)]


@st.composite
def tables(draw, most=8):
    """Rows (y, 1, u1, …) from few values, so that ties and singular starts are common."""
    pool = draw(
        st.sampled_from(
            [
                [0, 1],
                [-2, -1, 0, 1, 2, 3],
                [Fraction(1, 3), Fraction(-5, 7), 0, 10**20],
                [10**30, 10**30 + 1, 10**30 - 1, 10**30 + 2],
                [Fraction(1, 10**400), 1, 2, Fraction(0.1)],
            ]
        )
    )
    rng = random.Random(draw(st.integers(0, 10**6)))
    width, n = draw(st.integers(0, 3)), most - draw(st.integers(0, most - 1))
    return [(rng.choice(pool), 1, *rng.choices(pool, k=width)) for _ in range(n)]


def split(rows, intercept=True):
    """y and the regressors. Without an intercept, the ones are a regressor like any other."""
    return [row[0] for row in rows], [row[1 + intercept :] for row in rows]


def errors_of(rows, k, start=0):
    kept = definitions.independent(rows, k)
    return definitions.one_step_errors(kept, len(kept[0]) - 1)[start:]


def check_predictive_code(c, rows, start=0):
    """`rows` are in the order of the predictive code."""
    errors, times = {k: errors_of(rows, k, start) for k in c.parameters}, range(c.observations)
    keys = [min(errors, key=lambda k: sum(e * e for e in errors[k][:t])) for t in times]
    assert [step.key for step in c.trace()] == keys
    chosen = sum(errors[k][t] ** 2 for t, k in enumerate(keys))
    assert (c.predictive - c.lengths[0]).nats == Fraction(chosen - sum(e * e for e in errors[0]), 2)


@st.composite
def problems(draw, most=8):
    """Rows, whether the first column is an intercept, and how many rows are not charged."""
    rows, intercept = draw(tables(most)), draw(st.booleans())
    if not intercept and draw(st.booleans()):
        rows = [(y, *u) for y, _, *u in rows]
    return rows, intercept, draw(st.just(0) | st.integers(0, len(rows) - 1))
