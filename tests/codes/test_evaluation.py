import random
from fractions import Fraction

import pytest
from flint import fmpq

from exactmdl.codes import formulas
from exactmdl.codes.evaluation import real
from exactmdl.exact import log, log_gamma, total


@pytest.mark.parametrize("symbols", [2, 32, 33, 200])
@pytest.mark.parametrize("most", [5, 20_000, 10**20])
@pytest.mark.parametrize("alphas", [["1/2"], ["1/3", "2"]])
def test_the_first_ball_and_the_form_are_both_the_definition(symbols, most, alphas):
    draw = random.Random(symbols + most)
    counts = [draw.randint(0, most) for _ in range(symbols)]
    alpha = [Fraction(draw.choice(alphas)) for _ in counts]
    n, pairs = sum(counts), zip(alpha, counts, strict=True)
    cells = total(log_gamma(a + k) - log_gamma(a) for a, k in pairs)
    for formula, expected in [
        (
            formulas.dirichlet(counts, [fmpq(*a.as_integer_ratio()) for a in alpha]),
            log_gamma(sum(alpha) + n) - log_gamma(sum(alpha)) - cells,
        ),
        (formulas.maximum_likelihood(counts), n * log(n) - total(k * log(k) for k in counts if k)),
    ]:
        value = real(formula)
        assert float(value) == float(expected)
        assert value == expected


@pytest.mark.parametrize("rows", [16, 17])
def test_a_formula_of_many_terms_is_the_sum_of_its_parts(rows):
    table = [[k % 3, k * k] for k in range(rows)]
    expected = total(log_gamma(a + b + 2) - log_gamma(a + 1) - log_gamma(b + 1) for a, b in table)
    assert float(real(formulas.k2(table))) == float(expected)
    assert real(formulas.k2(table)) == expected


def test_a_value_does_not_follow_the_list_that_it_came_from():
    for counts in [3, 7], [3, 7] * 50:
        value, expected = real(formulas.laplace(counts)), real(formulas.laplace(tuple(counts)))
        counts[0] += 1
        assert value == expected
