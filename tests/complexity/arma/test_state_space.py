import pickle
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions
from exactmdl.complexity import ARMA, SquaredError
from exactmdl.exact import InvalidInput
from tests.complexity.arma.processes import processes, small, with_inverse_roots
from tests.complexity.digits import digits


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
