import pickle
import random
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.complexity import ARMA, SquaredError, prediction_error_bound
from exactmdl.exact import InvalidInput, TooLarge, log
from tests.complexity.digits import digits

BACKWARDS = pd.Series([1, 2], pd.period_range("2020", periods=2, freq="Y"))[::-1]
small = st.fractions(-2, 2, max_denominator=6)


def with_inverse_roots(roots):
    """The a with 1 − a1 z − a2 z² − … = Π (1 − root·z)."""
    polynomial = [1]
    for root in roots:
        polynomial = [a - root * b for a, b in zip([*polynomial, 0], [0, *polynomial], strict=True)]
    return [-a for a in polynomial[1:]]


@st.composite
def processes(draw):
    roots = draw(st.lists(small.filter(lambda root: abs(root) < 1), max_size=3))
    ma = draw(st.lists(small, max_size=3))
    return ARMA(with_inverse_roots(roots), ma, variance=abs(draw(small)) + 1, mean=draw(small))


@given(processes())
def test_autocovariances_satisfy_the_yule_walker_equations(process):
    gamma, b, psi = process.autocovariances(7), [1, *process.ma, *[0] * 9], []
    for j in range(4):
        psi.append(b[j] + sum(a * p for a, p in zip(process.ar, psi[::-1], strict=False)))
    for h in range(7):
        carried = sum(a * gamma[abs(h - i)] for i, a in enumerate(process.ar, 1))
        assert gamma[h] - carried == process.variance * sum(b[h + j] * psi[j] for j in range(4))


@given(processes(), st.lists(small, max_size=7))
def test_predictions_and_length_are_those_of_the_conditional_gaussians(process, x):
    centered = [value - process.mean for value in x]
    innovations = definitions.innovations([*centered, 0], process.autocovariances(len(x) + 1))
    errors, variances = map(list, zip(*innovations, strict=True))
    means = [value - e for value, e in zip([*x, process.mean], errors, strict=True)]
    assert [*process.predictions(x), process.predict(x)] == means
    assert list(process.error_variances(len(x) + 1)) == variances
    steps = [SquaredError(variances[t]).length([x[t] - means[t]]) for t in range(len(x))]
    assert process.code_length(x) == sum(steps)


@given(st.lists(small, max_size=4))
def test_exactly_the_stationary_parameters_are_accepted(roots):
    ar = with_inverse_roots(roots)
    if all(abs(root) < 1 for root in roots):
        assert ARMA(ar).autocovariances(1)[0] >= 1
    else:
        with pytest.raises(InvalidInput, match="not stationary"):
            ARMA(ar)


def test_complex_roots_on_and_just_inside_the_boundary():
    with pytest.raises(InvalidInput, match="not stationary"):
        ARMA([1, -1])
    assert ARMA([1, Fraction(1, 10**50) - 1]).autocovariances(1)[0] > 10**49


def test_a_root_next_to_the_circle_gets_its_precision():
    a = 1 - Fraction(1, 10**5000)
    steps = SquaredError(1 / (1 - a * a)).length([1]) + SquaredError().length([3 - a])
    assert digits(ARMA([a]).code_length([1, 3]).nats) == digits(steps.nats)


def test_a_long_series_ties_exactly_with_its_non_invertible_twin():
    rng = random.Random(0)
    x = [rng.randrange(-9, 10) for _ in range(400)]
    invertible, twin = ARMA(["0.3"], ["1/4"], variance=16), ARMA(["0.3"], [4])
    assert float(twin.code_length(x).bits) == float(invertible.code_length(x).bits)
    assert pickle.loads(pickle.dumps(twin.code_length(x))) == invertible.code_length(x)


@pytest.mark.parametrize(
    ("ma", "twin", "variance"),
    [
        ([4], ["1/4"], 16),
        (["-5/2", 1], [-1, "1/4"], 4),
        ([2, 4], ["1/2", "1/4"], 16),
        ([-4, 4], [-1, "1/4"], 16),
        ([-3, 2, 0], ["-3/2", "1/2"], 4),
    ],
    ids=["a real root", "one of two", "complex roots", "a double root", "beside a unit root"],
)
def test_a_growing_ma_part_costs_no_digits(ma, twin, variance):
    rng = random.Random(0)
    x = [rng.randrange(-9, 10) for _ in range(10_000)]
    ours, same = ARMA(["0.3"], ma), ARMA(["0.3"], twin, variance=variance)
    assert ours.autocovariances(5) == same.autocovariances(5)
    assert digits(ours.code_length(x).nats) == digits(same.code_length(x).nats)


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
