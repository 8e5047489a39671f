import random
from fractions import Fraction

import pytest

import exactmdl as mdl
from exactmdl import Real, Undecided
from exactmdl.exact import LN2, LOG_PI, exp, log, log2, log_gamma, pi, sqrt
from exactmdl.exact.forms import rational
from exactmdl.exact.identities import simplify
from exactmdl.exact.reduction import FULL_EFFORT

THIRD = Fraction(1, 3)
ATOMS = [
    *[log(n) for n in (2, 3, 6, 15, 45)],
    *[sqrt(n) for n in (2, 3, 12, 15)],
    *[pi, 1 / pi, sqrt(pi), exp(1), exp(THIRD), Real(12) ** THIRD, Real("-2/3")],
    *[log(log(5)), sqrt(log(3)), sqrt(2 + sqrt(3)), log(1 + sqrt(2)), (1 + log(3)) ** THIRD],
    *[log_gamma("3/2"), log_gamma("4/3"), mdl.kt([3, 4]).bits, mdl.laplace([10**18, 10**17]).bits],
    mdl.universal_length(17).bits,
]
# Each is zero for all x, y and z at which it is defined.
LAWS = [
    lambda x, y, z: (x + y) * (x - y) - (x * x - y * y),
    lambda x, y, z: x * (y + z) - x * y - z * x,
    lambda x, y, z: (x + y) ** 3 - x**3 - 3 * x * y * (x + y) - y**3,
    lambda x, y, z: 1 / x + 1 / y - (x + y) / (x * y),
    lambda x, y, z: z / (x * x + 1) + z * x * x / (1 + x**2) - z,
    lambda x, y, z: (sqrt(abs(x)) + y) ** 2 - abs(x) - y * (y + 2 * sqrt(abs(x))),
    lambda x, y, z: sqrt(x * x + 2 * x * y + y * y) - abs(x + y),
]


@pytest.mark.parametrize("law", range(len(LAWS)))
@pytest.mark.parametrize("seed", range(6))
def test_the_laws_of_a_field_are_decided(law, seed):
    draw = random.Random(100 * seed + law)
    x, y, z = (draw.choice(ATOMS) + draw.choice([0, 1, -3]) * draw.choice(ATOMS) for _ in "xyz")
    zero = LAWS[law](x, y, z)
    assert zero == 0
    # The algebra itself must refuse a false law, however small the error.
    assert rational(simplify((zero + log(7) * x / 2**9000)._form, 2**22)) is None


CROSSING = (1 + sqrt(1 - 4 / pi**2)) / 2
CUBE_ROOT = Real(2) ** THIRD
N = 10**18


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (log(15) * log(7), log(3) * log(7) + log(5) * log(7)),
        (log(6) ** 2, LN2**2 + log(4) * log(3) + log(3) ** 2),
        ((log(105) + 1) ** 12, (log(3) * log(105) + log(35) * log(105) + 2 * log(105) + 1) ** 6),
        (1 / (sqrt(2) + 1), sqrt(2) - 1),
        ((1 + sqrt(2)) ** 20 + (1 - sqrt(2)) ** 20, 45239074),
        ((CUBE_ROOT + 1) * (CUBE_ROOT**2 - CUBE_ROOT + 1), 3),
        (sqrt(5 + 2 * sqrt(6)), sqrt(2) + sqrt(3)),
        (sqrt(2 + sqrt(3)) + sqrt(2 - sqrt(3)), sqrt(6)),
        (sqrt(2 + sqrt(2)) * sqrt(2 - sqrt(2)), sqrt(2)),
        ((7 + 5 * sqrt(2)) ** THIRD, 1 + sqrt(2)),
        (sqrt(log(3) * log(5)), sqrt(log(3)) * sqrt(log(5))),
        (sqrt((log(3) - 2) ** 2), 2 - log(3)),
        (log2(3 + 2 * sqrt(2)), -2 * log2(sqrt(2) - 1)),
        (N * log(3 + 2 * sqrt(2)), 2 * N * log(1 + sqrt(2))),
        (log(6 * pi * exp(1)), log(6) + LOG_PI + 1),
        (log(sqrt(2 * pi)), (LN2 + LOG_PI) / 2),
        (exp(log_gamma("1/2")), sqrt(pi)),
        (log_gamma(log(8) / LN2), LN2),
        (CROSSING * (1 - CROSSING), 1 / pi**2),
        (mdl.laplace([N + 1, N]).nats * pi, mdl.laplace([N, N]).nats * pi + pi * LN2),
    ],
)
def test_identities_and_their_near_misses(left, right):
    assert left == right
    assert left < right + Fraction(1, 2**2000)
    assert left > right - Fraction(1, 2**2000)


@pytest.mark.parametrize(
    "not_zero",
    [
        sqrt(3 + 2 * sqrt(2)) + 1 + sqrt(2),
        (17 + 12 * sqrt(2)) ** Fraction(1, 4) + 1 + sqrt(2),
        sqrt((log(3) - 2) ** 2) - (log(3) - 2),
    ],
)
def test_a_root_is_not_taken_for_its_conjugate(not_zero):
    assert rational(simplify(not_zero._form, FULL_EFFORT)) is None


@pytest.mark.parametrize("n", [10**5, 10**9, 10**30])
def test_a_mixture_is_told_from_its_best_member(n):
    best, worst = mdl.kt([n, 10]), mdl.CodeLength(bits=n)
    p, q = exp(-best.nats), exp(-worst.nats)
    assert best < mdl.code_length((p + q) / 2) < best + mdl.CodeLength(bits=1)
    # −ln(p/(p + q)) = ln(1 + q/p), which differs from q/p by a part in p/q.
    assert f"{mdl.code_length(p / (p + q)).nats:.30e}" == f"{q / p:.30e}"
    assert (p + q) * (p - q) == p * p - q * q
    assert p / (p + q) + q / (p + q) == 1
    assert -1 < p / (-p - q) < 0
    assert log(3 * p + 3 * q) == log(p + q) + log(3)


def test_a_quotient_of_polynomials_can_be_a_fraction():
    assert (log(3) / log(15) + log(25) / log(225)).as_fraction() == 1
    assert (1 / (sqrt(2) + 1) - sqrt(2)).short_fraction() == -1


def test_an_identity_past_the_budget_is_undecided():
    x = log(3) + pi + exp(1)
    with pytest.raises(Undecided):
        _ = (x + 1) ** 300 * (x - 1) ** 300 == (x * x - 1) ** 300
