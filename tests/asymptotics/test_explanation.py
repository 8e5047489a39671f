"""What a result shows."""

import math

import pytest
import sympy
from sympy import factorial, log

from exactmdl import prove
from tests.asymptotics.classics import GOSPER, ONE_SYMBOL, TWO_SYMBOLS, n


def test_a_refutation_tells_where_the_sign_changes():
    lines = str(prove(ONE_SYMBOL["Ramanujan with 1/31"].claim, n >= 1)).splitlines()
    assert lines[0].startswith("False at n = 43: ")
    assert "-1/(44640*n**3)" in lines[-3]
    assert lines[-1] == "So the gap is positive for 1 <= n <= 42 and negative for n >= 43."


def test_a_proof_in_two_symbols_names_its_lines_and_cones():
    text = str(prove(TWO_SYMBOLS["Laplace's regret"].claim))
    assert "For 6 <= a <= -a + b, put x = a and r = (a + b)/x. It is log(x)/(2*log(2))" in text
    assert text.endswith("The gap is 0 along a = 0 and b = 0.")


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
    a, b = sympy.Symbol(r"$\nonsense{$"), sympy.Symbol("b")
    prove(log(a + b + 1) <= a + b).plot(ax).figure.draw_without_rendering()
    assert len(ax.lines) > 1
