from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest

from exactmdl.complexity import ARMA, prediction_error_bound
from exactmdl.exact import InvalidInput, TooLarge, log
from tests.complexity.digits import digits

BACKWARDS = pd.Series([1, 2], pd.period_range("2020", periods=2, freq="Y"))[::-1]


@pytest.mark.parametrize(
    ("ar", "ma"), [(["0.5"], ["0.3"]), (["0.9", "-0.4"], []), ([], ["0.6", "0.2", "-0.1"])]
)
def test_statsmodels_agrees_on_the_nile_flows(ar, ma):
    # Its Kalman filter runs in doubles and stops updating near the steady state, so this is the
    # one comparison with a tolerance: a relative 1e-9.
    arima = pytest.importorskip("statsmodels.tsa.arima.model")
    x = pytest.importorskip("statsmodels.datasets.nile").load().data["volume"].to_numpy()
    model = arima.ARIMA(x, order=(len(ar), 0, len(ma)), trend="c")
    theirs = model.filter([919, *map(float, ar + ma), 20_000])
    ours = ARMA(ar, ma, variance=20_000, mean=919)
    assert -theirs.llf == pytest.approx(float(ours.code_length(x).nats), rel=1e-9)
    assert theirs.fittedvalues == pytest.approx(np.array(ours.predictions(x), float), rel=1e-9)


def test_theorem_2s_bound(precise):
    bound = prediction_error_bound(2, 1, 500, epsilon="1/4", variance=3)
    assert digits(bound) == digits(3 + 33 * mpmath.log(500) / 2000)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ARMA([0.3]), r"ar\[0\] is the float"),
        (lambda: ARMA(ma="1/2"), "must be a list"),
        (lambda: ARMA(pd.Series({12: "0.5"})), "has the labels"),
        (lambda: ARMA().code_length(BACKWARDS), "do not run forwards"),
        (lambda: ARMA().predict(BACKWARDS), "do not run forwards"),
        (lambda: ARMA(variance=0), "variance"),
        (lambda: ARMA().code_length([float("inf")]), r"series\[0\]"),
        (lambda: prediction_error_bound(1, 1, 0), "n is 0"),
        (lambda: prediction_error_bound(1, 1, 5, epsilon=-1), "epsilon"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: ARMA([0] * 101),
        lambda: ARMA([Fraction(1, 10**300 + i) for i in range(100)]),
        lambda: ARMA(ma=["0.3"]).predictions([Fraction(1, 10**999 + i) for i in range(3000)]),
        lambda: ARMA(["0.3"]).predictions([10**100_000] * 3000),
        lambda: ARMA(["0.5"]).autocovariances(10**6),
        lambda: ARMA().autocovariances(10**8),
        lambda: ARMA().error_variances(10**8),
        lambda: ARMA(ma=["0.37"]).predictions([0] * 10**4),
        lambda: ARMA(ma=[1] * 100).code_length([0] * 10**4),
    ],
)
def test_limits_are_checked_before_the_work(call):
    with pytest.raises(TooLarge):
        call()


@pytest.mark.parametrize("unit", [1.0, 2.0**-1074, 2.0**1000])
def test_floats_mean_their_stored_values_at_any_scale(unit):
    steps, scale = [t * t % 11 - 3 for t in range(40)], Fraction(unit)
    process = ARMA(["0.5"], ["0.3"], variance=scale**2, mean=2 * scale)
    plain = ARMA(["0.5"], ["0.3"]).code_length([step - 2 for step in steps]).nats
    scaled = process.code_length([step * unit for step in steps]).nats
    assert scaled.to_decimal(30) == (plain + 40 * log(scale)).to_decimal(30)
    assert scaled == plain + 40 * log(scale)
