import math

import pytest
import sympy
from sympy import factorial, log

from exactmdl import prove
from tests.asymptotics.classics import GOSPER, ONE_SYMBOL, b, n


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
