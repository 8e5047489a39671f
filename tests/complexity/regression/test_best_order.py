from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.complexity import regression_complexity
from tests.complexity.regression.tables import errors_of, problems, split


@given(problems(5), st.integers(0, 3))
def test_best_order_is_the_least_over_all_permutations(problem, k):
    rows, intercept, start = problem
    k = min(k, len(rows[0]) - 1)
    least, ordered = min(
        (sum(e * e for e in errors_of([*rows[:start], *p], k, start)), p)
        for p in set(permutations(rows[start:]))
    )
    c = regression_complexity(
        *split(rows, intercept), order="best", intercept=intercept, start=start
    )
    assert c.squared_error(k) == least
    assert tuple(rows[i] for i in c.order(k)) == ordered
    if not start and len(definitions.independent(rows, k)[0]) == k + 1:
        assert least == definitions.best_squared_error(rows, k)
