import pytest
import sympy

from exactmdl import Real, codes, symbolic
from tests.symbolic.symbols import n


@pytest.mark.parametrize("k", [1, 2, 3, 4, 5, 16, 17, 65536, 65537, 10**30])
def test_the_universal_code(k):
    assert Real(symbolic.log_star(n).subs(n, k)).to_decimal(40) == codes.log_star(k).to_decimal(40)
    ours = Real(symbolic.universal_length(n).bits.subs(n, k))
    assert ours.to_decimal(40) == codes.universal_length(k).bits.to_decimal(40)


@pytest.mark.parametrize("name", ["elias_gamma", "elias_delta", "elias_omega"])
def test_the_codes_of_elias(name):
    length = getattr(symbolic, name)(n)
    for k in 1, 2, 3, 4, 15, 16, 2**49 - 1, 2**49, 2**65536:
        assert Real(length.bits.subs(n, k)) == getattr(codes, name)(k).bits
    assert sympy.lambdify(n, length.bits)(2**49 - 1) == getattr(codes, name)(2**49 - 1).bits


def test_log_star_prints_and_runs_in_floats():
    assert "ceiling_log2(n + 1) <= 65536" in str(symbolic.log_star(n + 1))
    assert f"{sympy.lambdify(n, symbolic.log_star(n), 'math')(17.0):.12f}" == "7.172874580989"


def test_log_star_simplifies_and_takes_any_number():
    log_star = symbolic.log_star(n)
    assert log_star.simplify().subs(n, 16).simplify() == 7
    assert f"{float(log_star.subs(n, 1e30)):.6f}" == f"{codes.log_star(10**30):.6f}"
