from hypothesis import given

from exactmdl.exact import sqrt
from tests.exact.samples import POSITIVE


@given(POSITIVE, POSITIVE)
def test_square_roots_multiply_out(p, q):
    assert (sqrt(p) - sqrt(q)) ** 2 == p + q - 2 * sqrt(p * q)
    assert (sqrt(p * q * q) / sqrt(p)).as_fraction() == q
    assert (sqrt(p) < sqrt(q)) == (p < q)
