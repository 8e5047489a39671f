"""Small stationary ARMA processes."""

from hypothesis import strategies as st

from exactmdl.complexity import ARMA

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
