"""Classic inequalities, for all n"""

from sympy import And, E, Rational, binomial, factorial, log, pi, sqrt, symbols

from exactmdl import Real, prove, symbolic
from exactmdl.asymptotics import expansion, infimum, supremum
from exactmdl.codes import kt_regret, laplace_regret, log_binomial, nml_sum
from proofs_checks.evidence import proved

n, a, b = symbols("n a b")


@proved("Gosper", prove)
def test_gosper():
    """n! > √((2n + ⅓)π) (n/e)ⁿ for n ≥ 1, and the logarithms differ by about 1/(144n²)."""
    gosper = sqrt((2 * n + Rational(1, 3)) * pi) * (n / E) ** n
    assert prove(factorial(n) > gosper, n >= 1)
    assert expansion(log(factorial(n) / gosper), n).value == 1 / (144 * n**2)


@proved("Ramanujan", prove)
def test_ramanujan():
    """n! = √π (n/e)ⁿ (8n³ + 4n² + n + t)^(1/6) with 1/100 < t < 1/30, and 1/30 is best."""
    t = (factorial(n) / (sqrt(pi) * (n / E) ** n)) ** 6 - (8 * n**3 + 4 * n**2 + n)
    assert prove(And(Rational(1, 100) < t, t < Rational(1, 30)), n >= 1)
    assert supremum(t, n >= 1) == (Real("1/30"), None)


@proved("Wallis, Chen and Qi", prove)
def test_central_binomial_coefficient():
    """C(2n, n)/4ⁿ = 1/√(π(n + t)) with ¼ < t ≤ 4/π − 1 for n ≥ 1, and both ends are best."""
    t = (4**n / binomial(2 * n, n)) ** 2 / pi - n
    assert supremum(t, n >= 1) == (Real(4 / pi - 1), {n: 1})
    assert infimum(t, n >= 1) == (Real("1/4"), None)


@proved("MacWilliams and Sloane", log_binomial)
def test_binomial_coefficients():
    """√(n/8ab) ≤ C(n, a) 2^(−nH) ≤ √(n/2πab) for n = a + b and a, b ≥ 1, equal only at (1, 1)."""
    scaled = (symbolic.log_binomial(a + b, a) - symbolic.maximum_likelihood([a, b])).nats
    lower, upper = (log((a + b) / (c * a * b)) / 2 for c in (8, 2 * pi))
    result = prove(And(lower <= scaled, scaled <= upper), a >= 1, b >= 1)
    assert result
    assert result.equalities == ({a: 1, b: 1},)


@proved("Willems, Shtarkov and Tjalkens", kt_regret)
def test_regret_of_kt():
    """On n ≥ 1 binary symbols, KT's regret is at most ½ log n + 1, and equal only at n = 1."""
    result = prove(symbolic.kt_regret([a, b]).bits <= log(a + b, 2) / 2 + 1, a + b >= 1)
    assert result
    assert result.equalities == ({a: 0, b: 1}, {a: 1, b: 0})


@proved("Laplace's regret", laplace_regret)
def test_regret_of_laplace():
    """On n binary symbols it is at most log(n + 1), and equal just where a count is 0."""
    regret, bound = symbolic.laplace_regret([a, b]).nats, log(a + b + 1)
    assert prove(regret < bound, a >= 1, b >= 1)
    for zero in a, b:
        sides = regret.subs(zero, 0), bound.subs(zero, 0)
        assert prove(And(sides[0] <= sides[1], sides[0] >= sides[1]))


@proved("NML", nml_sum)
def test_nml_sum_of_two_symbols():
    """√(πn/2) + ⅔ < C(n, 2) ≤ √(πn/2) + 2 − √(π/2) for n ≥ 1, and both constants are best."""
    excess = symbolic.nml_sum(n, 2) - sqrt(pi * n / 2)
    assert supremum(excess, n >= 1) == (Real(2 - sqrt(pi / 2)), {n: 1})
    assert infimum(excess, n >= 1) == (Real("2/3"), None)
