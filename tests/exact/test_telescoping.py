from hypothesis import given
from hypothesis import strategies as st

import exactmdl as mdl
from exactmdl.exact import log, log_gamma, total
from tests.exact.samples import POSITIVE


@given(POSITIVE, st.lists(st.tuples(st.integers(0, 40), st.integers(-3, 3)), max_size=6))
def test_gammas_telescope_to_rising_factorials(start, terms):
    gammas = total(c * (log_gamma(start + n) - log_gamma(start)) for n, c in terms)
    assert gammas == total(c * log(start + i) for n, c in terms for i in range(n))


def test_a_tie_that_needs_a_large_binomial():
    length = mdl.laplace([300_000, 700_000])
    assert length == mdl.code_length(length.probability)
