"""The references of log-gamma and log-beta, against mpmath."""

from fractions import Fraction

import mpmath
import pytest

from exactmdl import verify
from tests.verify.budgets import small_budgets  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_budgets")


@pytest.mark.parametrize(
    ("name", "arguments", "function"),
    [
        ("log_gamma", (0.1,), mpmath.loggamma),
        ("log_gamma", (1e-300,), mpmath.loggamma),
        ("log_beta", (0.1, 0.7), lambda a, b: mpmath.log(mpmath.beta(a, b))),
        ("log_beta", (1.0, 900001.0), lambda a, b: -mpmath.log(b)),
    ],
)
def test_the_gammas_take_any_float_as_the_number_that_it_stores(name, arguments, function):
    with mpmath.workdps(60):
        expected = Fraction(mpmath.nstr(function(*map(mpmath.mpf, arguments)), 30))
    assert Fraction(f"{verify.find(name).reference(*arguments):.29e}") == expected
