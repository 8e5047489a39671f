import math
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from exactmdl import CodeLength, dirichlet


@given(
    st.lists(st.integers(0, 12) | st.integers(300, 1100), min_size=1, max_size=3),
    st.fractions(Fraction(1, 20), 5, max_denominator=20),
)
def test_a_probability_is_its_product_on_both_sides_of_the_short_way(counts, alpha):
    def rising(a, n):
        p, q = a.as_integer_ratio()
        return Fraction(math.prod(range(p, p + n * q, q)), q**n)

    expected = math.prod(rising(alpha, n) for n in counts) / rising(
        len(counts) * alpha, sum(counts)
    )
    assert dirichlet(counts, alpha).probability == expected
    assert (2 * dirichlet(counts, alpha) + CodeLength(bits=3)).probability == expected**2 / 8
