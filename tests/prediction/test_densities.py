import pickle
from fractions import Fraction

import pandas as pd
import pytest

from exactmdl.exact import INFINITY, LN2, InvalidInput, sqrt
from exactmdl.prediction.densities import StepDensity, density_distance


@pytest.mark.parametrize("n", [1, 9, 10**30])
def test_square_distance_depends_on_the_scale_and_the_others_do_not(n):
    edges, low = [Fraction(-1, n), 0, Fraction(1, n)], Fraction(n, 3)
    f, g = StepDensity(edges, [low, 2 * low]), StepDensity(edges, [2 * low, low])
    assert density_distance(f, g, "square") == Fraction(2 * n, 9)
    assert density_distance(f, g, "kl") == LN2 / 3
    assert density_distance(f, g) == 2 - 4 * sqrt(2) / 3


def test_densities_on_different_grids():
    f, g = StepDensity.uniform(0, 1), StepDensity([-1, "1/3", 2, 3], [0, "3/5", 0])
    assert pickle.loads(pickle.dumps(g)) == StepDensity.uniform("1/3", 2)
    assert density_distance(f, g, "absolute") == Fraction(6, 5)
    assert density_distance(f, g, "kl") == INFINITY


def test_heights_with_labels_are_refused():
    with pytest.raises(InvalidInput, match="heights has the labels"):
        StepDensity([0, 1, 2], pd.cut(pd.Series([0.5, 1.5, 1.5, 1.5]), [0, 1, 2]).value_counts())
