import pytest

from exactmdl import Real, codes
from exactmdl.asymptotics import special
from exactmdl.exact.precision import at_precision


@pytest.mark.parametrize("terms", [4, 10])
def test_the_error_of_the_nml_series(terms):
    bound = Real(float(at_precision(512, special._nml_error, terms))) * Real("1.000001")
    *coefficients, _ = special._nml_coefficients(terms)
    for k in 1, 2, 7, 255, 256, 1000, 10**6:
        step = 1 / Real(k) ** Real("1/2")
        series = sum(Real(c) * step**j for j, c in enumerate(coefficients))
        assert abs(codes.nml_sum(k, 2) / k - series) <= bound * step**terms
