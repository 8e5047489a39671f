"""What a result shows."""

import math

import pytest
import sympy
from sympy import factorial, log

from exactmdl import InvalidInput, prove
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


def test_numbers_that_python_refuses_to_print():
    result = prove(n < 10**5000)
    assert str(result).startswith("False at n = 10^5000: n < (10^5000)")
    assert "10^5000" in result._repr_markdown_()
    with pytest.raises(InvalidInput, match="no finite real value"):
        prove(log(n / sympy.Integer(3) ** 10_000) < n)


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


@pytest.fixture
def ax():
    return pytest.importorskip("matplotlib.figure").Figure().add_subplot()


def test_the_plot_has_the_slope_of_the_first_term(ax):
    [curve] = prove(factorial(n) > GOSPER, n >= 1).plot(ax).lines
    x, y = curve.get_xydata()[-1]
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "log")
    assert (round(x), round(1 / (y * x * x))) == (10**6, 144)


def test_a_plot_past_the_range_of_floats_shows_exponents(ax):
    prove(ONE_SYMBOL["KT with 0.4999"].claim, n >= 1).plot(ax)
    points = ax.lines[1].get_xydata()
    assert int(min(x for x, y in points if not math.isnan(y))) == 524
    assert ax.get_xlabel() == "log10(n)"


def test_a_plot_takes_any_name_and_two_symbols(ax):
    odd = sympy.Symbol(r"$\nonsense{$")
    prove(log(odd + b + 1) <= odd + b).plot(ax).figure.draw_without_rendering()
    assert len(ax.lines) > 1
