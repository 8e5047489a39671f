"""What a result shows."""

import pytest
import sympy
from sympy import factorial, log

from exactmdl import prove
from tests.asymptotics.classics import GOSPER, ONE_SYMBOL, TWO_SYMBOLS, a, b, n


def test_a_refutation_tells_where_the_sign_changes():
    lines = str(prove(ONE_SYMBOL["Ramanujan with 1/31"].claim, n >= 1)).splitlines()
    assert lines[0].startswith("False at n = 43: ")
    assert "-1/(44640*n**3)" in lines[-3]
    assert lines[-1] == "So the gap is positive for 1 <= n <= 42 and negative for n >= 43."


def test_a_proof_in_two_symbols_names_its_lines_and_cones():
    text = str(prove(TWO_SYMBOLS["Laplace's regret"].claim))
    assert "For 6 <= a <= -a + b, put x = a and r = (a + b)/x. Then it is log(x)/(2*log(2))" in text
    assert text.endswith("along a = 0 from (a = 0, b = 0) on and b = 0 from (a = 0, b = 0) on.")


def test_a_line_of_zeros_is_told_with_its_start():
    assert "along b = 0 from (a = 10, b = 0) on" in str(prove(sympy.Max(0, 10 - a) + b >= 0))


def test_logarithms_are_taken_only_where_both_sides_are_positive():
    lines = str(prove(factorial(n) >= n - 5)).splitlines()
    assert lines[1] == "The gap factorial(n) - (n - 5) must not be negative."
    assert lines[3].startswith("2. For n >= 16, the difference of the logarithms is n*log(n)")


def test_a_constant_with_no_closed_form_is_named():
    assert "is -polygamma(0, 1)/n," in str(prove(sympy.gamma(1 / n) <= n, n >= 1))


@pytest.mark.parametrize(
    "gap",
    [
        sympy.expand((1 + 10**9 / log(n)) ** 100),
        n**2 + sympy.exp(-(10**30)) * log(n + 1),
    ],
    ids=["many terms", "a tiny bound"],
)
def test_an_expansion_that_cannot_be_shown_is_left_out(gap):
    assert "a sum of terms that is too long to show" in str(prove(gap > 0, n >= 2))


def test_a_notebook_gets_formulas_unless_a_name_could_be_markup():
    assert r"$\frac{1}{144 n^{2}}$" in prove(factorial(n) > GOSPER, n >= 1)._repr_markdown_()
    assert prove(sympy.Symbol("$<b>") + 1 > 0)._repr_markdown_() is None
