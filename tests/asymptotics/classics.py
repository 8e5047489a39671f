"""Claims whose answers are known. The tests check the answers, and the benchmarks time them."""

from typing import NamedTuple

from sympy import And, E, Rational, binomial, factorial, log, loggamma, pi, sqrt, symbols

from exactmdl import symbolic

n, a, b = symbols("n a b")
HALF = Rational(1, 2)
STIRLING_ERROR = loggamma(n + 1) - log(sqrt(2 * pi * n) * (n / E) ** n)
GOSPER = sqrt((2 * n + Rational(1, 3)) * pi) * (n / E) ** n
WALLIS = binomial(2 * n, n) / 4**n
NML_EXCESS = symbolic.nml_sum(n, 2) - sqrt(pi * n / 2)
SCALED_BINOMIAL = binomial(a + b, a) * a**a * b**b / (a + b) ** (a + b)


def ramanujan(t):
    return sqrt(pi) * (n / E) ** n * (8 * n**3 + 4 * n**2 + n + t) ** Rational(1, 6)


def kt_on_zeros(slope):
    return symbolic.kt_regret([0, n]).bits <= Rational(slope) * log(n, 2) + 1


class Known(NamedTuple):
    claim: object
    counterexample: object = None  # The least n, or its first digits and their number.
    equalities: tuple = ()
    conditions: tuple = (n >= 1,)


ONE_SYMBOL = {
    "Robbins": Known(And(1 / (12 * n + 1) < STIRLING_ERROR, STIRLING_ERROR < 1 / (12 * n))),
    "Gosper": Known(factorial(n) > GOSPER),
    "Gosper to 12 digits": Known(log(factorial(n) / GOSPER) <= Rational(1, 10**12), 1),
    "Ramanujan": Known(
        And(ramanujan(Rational(1, 100)) < factorial(n), factorial(n) < ramanujan(Rational(1, 30)))
    ),
    "Ramanujan with 1/31": Known(factorial(n) < ramanujan(Rational(1, 31)), 43),
    "Wallis": Known(
        And(1 / sqrt(pi * (n + 4 / pi - 1)) <= WALLIS, WALLIS < 1 / sqrt(pi * (n + HALF / 2))),
        equalities=((1,),),
    ),
    "KT on zeros": Known(kt_on_zeros(HALF), equalities=((1,),)),
    "Laplace on zeros": Known(
        symbolic.laplace_regret([0, n]).bits <= log(n, 2) / 2 + 10, 1_048_574
    ),
    "KT with 0.495": Known(kt_on_zeros("0.495"), 30_975_039_084, ((1,),)),
    "KT with 0.4999": Known(kt_on_zeros("0.4999"), ("35529833", 525), ((1,),)),
    "a window near 10^200": Known(log(n) <= n ** Rational(1, 100) + 360, ("", 196)),
    "no window": Known(log(n) <= n ** Rational(1, 100) + 361),
}
TWO_SYMBOLS = {
    "KT's regret": Known(
        symbolic.kt_regret([a, b]).bits <= log(a + b, 2) / 2 + 1,
        equalities=((0, 1), (1, 0)),
        conditions=(a + b >= 1,),
    ),
    "Laplace's regret": Known(
        symbolic.laplace_regret([a, b]).bits <= log(a + b + 1, 2), conditions=()
    ),
    "MacWilliams and Sloane": Known(
        And(
            sqrt((a + b) / (8 * a * b)) <= SCALED_BINOMIAL,
            SCALED_BINOMIAL <= sqrt((a + b) / (2 * pi * a * b)),
        ),
        equalities=((1, 1),),
        conditions=(a >= 1, b >= 1),
    ),
    "6.2832 for 2π": Known(
        SCALED_BINOMIAL <= sqrt((a + b) / (Rational("6.2832") * a * b)), True, (), (a >= 1, b >= 1)
    ),
}
