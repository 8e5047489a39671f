import mpmath
import numpy as np
import pytest
import sympy
from sympy import log

from exactmdl import InvalidInput, Real, codes, symbolic
from tests.symbolic.symbols import a, n0, n1


@pytest.mark.parametrize("name", ["laplace", "kt", "nml", "entropy"])
def test_large_counts_and_zeros_go_in_afterwards(name):
    bits, exact = getattr(symbolic, name)([n0, n1]).bits, getattr(codes, name)
    assert Real(bits.subs({n0: 10**18, n1: 3})) == exact([10**18, 3]).bits
    # Float code is not exact, but it neither overflows nor gives NaN.
    floats = sympy.lambdify([n0, n1], bits)(np.array([0, 300]), 700)
    assert [f"{x:.6f}" for x in floats] == [f"{exact([k, 700]).bits:.6f}" for k in (0, 300)]
    with mpmath.workdps(60):
        fine = sympy.lambdify([n0, n1], bits, "mpmath")(mpmath.mpf(300), mpmath.mpf(700))
    assert f"{Real(fine):.40f}" == f"{exact([300, 700]).bits:.40f}"


def test_sympy_sees_the_plain_formulas():
    p, q = sympy.symbols("p q", positive=True)
    h, length = symbolic.entropy([a, 1 - a]).nats, symbolic.laplace([p, q])
    assert h.diff(a) == log(1 - a) - log(a)
    assert sympy.limit(h, a, 0) == 0 == h.simplify().subs(a, 0) == h.expand().subs(a, 1)
    assert sympy.limit(symbolic.laplace([p, p]).bits / p, p, sympy.oo) == 2
    assert sympy.simplify(length.nats + log(length.probability)) == 0
    assert sympy.latex(h) == sympy.latex(-a * log(a) - (1 - a) * log(1 - a))
    assert "gamma" not in sympy.latex(length.nats)


def test_integer_arrays_do_not_wrap():
    x, y, z = sympy.symbols("x y z")
    gaussian = sympy.lambdify([x, y, z], symbolic.gaussian_length([x, y, z]).nats)
    assert f"{gaussian(*np.array([[0], [2 * 10**9], [4 * 10**9]]))[0]:.3f}" == "67.898"

    def of(module, *counts):
        lengths = [getattr(module, name)(list(counts)) for name in ("entropy", "kt", "nml")]
        return sum(lengths, module.fair_coin_test(list(counts)).statistic).bits

    found = sympy.lambdify([x, y], of(symbolic, x, y))(*np.array([[250], [200]], np.uint8))
    assert f"{found[0]:.8f}" == f"{of(codes, 250, 200):.8f}"


def test_a_large_nml_sum_in_mpmath():
    with mpmath.workdps(40):
        found = sympy.lambdify([n0, n1], symbolic.nml([n0, n1]).nats, "mpmath")(65535, 1200)
    assert f"{Real(found):.25f}" == f"{codes.nml([65535, 1200]).nats:.25f}"


def test_lambdified_integer_codes_round_nothing():
    gamma_bits = sympy.lambdify([n0, n1], symbolic.elias_gamma(n0 + n1).bits)
    assert [gamma_bits(k, 0) for k in (2**60 - 1, 10**400)] == [119, 2657]
    assert gamma_bits(*np.array([[100, 1], [100, 1]], np.int8)).tolist() == [15, 3]
    assert gamma_bits(np.array([2**60 - 1]), 0).tolist() == [119]
    with pytest.raises(InvalidInput):
        gamma_bits(-5, 0)
    with pytest.raises(InvalidInput):
        sympy.lambdify([n0, n1], symbolic.nml([n0, n1]).bits)(2.5, 3)
