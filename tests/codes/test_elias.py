from hypothesis import given
from hypothesis import strategies as st

from exactmdl.codes import (
    elias_delta,
    elias_gamma,
    elias_omega,
)


@given(st.integers(1, 2**200))
def test_elias_lengths_are_those_of_the_code_words(n):
    def gamma(n):
        return "0" * (len(f"{n:b}") - 1) + f"{n:b}"

    def omega(n):
        return "" if n == 1 else omega(len(f"{n:b}") - 1) + f"{n:b}"

    assert elias_gamma(n).bits == len(gamma(n))
    assert elias_delta(n).bits == len(gamma(len(f"{n:b}")) + f"{n:b}"[1:])
    assert elias_omega(n).bits == len(omega(n) + "0")
