"""Random formulas and claims, each of whose answers is held to mpmath.

Each check asserts that its answer is right, or raises Undecided.
"""

import random
from contextlib import suppress
from fractions import Fraction

import mpmath
import sympy
from sympy import Rational, binomial, exp, factorial, log, loggamma, pi, sqrt
from sympy.printing.pycode import MpmathPrinter

from exactmdl import InvalidInput, Real, Undecided, symbolic
from exactmdl.asymptotics import expansion, infimum, prove, supremum
from exactmdl.asymptotics.domains import Line
from exactmdl.asymptotics.gaps import Gap
from exactmdl.asymptotics.obstacles import Clock
from exactmdl.asymptotics.signs import START, N, expanded
from exactmdl.asymptotics.wording import as_sum, rounded_up
from exactmdl.exact.sympy_bridge import Constant
from tests.asymptotics.classics import a, b, n

LARGEST = 10**100
SPARE_DIGITS = 60  # mpmath's rounding is taken to be this far below the sizes that it has met.


def small(rng):
    return Rational(rng.randint(1, 12), rng.choice([1, 1, 2, 3, 7]))


def linear(rng):
    return small(rng) * n + rng.choice([0, small(rng), small(rng) * 10 ** rng.randint(1, 4)])


def positive(rng, depth):
    """A formula that is positive for n ≥ 1, and grows or falls no faster than a power."""
    if not depth:
        return rng.choice([linear(rng), linear(rng), n, log(linear(rng) + 1), small(rng) * pi])
    x, y = positive(rng, depth - 1), positive(rng, rng.randrange(depth))
    shift, exponent = small(rng), small(rng) / 4 * rng.choice([1, -1])
    return rng.choice(
        [
            *(x + y, x * y, x / y, x**exponent, log(1 + x), loggamma(x + 3)),
            exp(exponent * x / (x + y)),
            (1 + shift / n) ** linear(rng),
            sympy.gamma(n + shift) / sympy.gamma(n + small(rng)),
            binomial(2 * n, n) / 4**n,
            factorial(n) / (n / sympy.E) ** n,
        ]
    )


def formula(rng):
    """It may be a difference in which the largest terms cancel, or grow exponentially."""
    while True:
        x, y = positive(rng, rng.randint(1, 2)), positive(rng, 1)
        fast = rng.choice([factorial(n), small(rng) ** n, n**n, exp(-sqrt(n))])
        chosen = rng.choice([x, x - y, x - x.subs(n, n + small(rng)), log(x), x * fast, x + fast])
        if chosen.free_symbols:
            return chosen


def somewhere(rng, low, high=None):
    """A number of the range, with a random count of digits past its start."""
    room = (max(LARGEST, low * 2) if high is None else high) - low
    return low + rng.randrange(room + 1) // (1 << rng.randint(0, room.bit_length()))


def in_mpmath(symbols, expression):
    unsorted = MpmathPrinter({"order": "none", "fully_qualified_modules": False})
    return sympy.lambdify(symbols, expression, "mpmath", printer=unsorted, docstring_limit=0)


class Oracle:
    """The sign of a sum by mpmath, or None if two precisions leave it in doubt."""

    def __init__(self, expression, symbols=(n,)):
        self._expression, self._symbols = expression, symbols
        self._function = in_mpmath(symbols, expression)

    def _value(self, point, digits):
        with mpmath.workdps(digits):
            if self._expression.has(Constant):  # It is written into the code as a decimal.
                self._function = in_mpmath(self._symbols, self._expression)
            return +mpmath.mpmathify(self._function(*map(mpmath.mpf, point)))

    def sign(self, *point, effort=1):
        size = effort * int(max(point)).bit_length() // 3
        for digits in SPARE_DIGITS + 4 * size, 4 * SPARE_DIGITS + 16 * size:
            rough, fine = self._value(point, digits), self._value(point, digits + SPARE_DIGITS)
            if abs(rough - fine) * 1000 < abs(fine):
                return int(mpmath.sign(fine))
        return None

    def confirms(self, sign, *point):
        """Two precisions can both round ln(1 + x) to 0, so a far higher one may overrule."""
        return self.sign(*point) == sign and self.sign(*point, effort=16) != -sign


def check_enclosure(rng):
    """A whole expansion holds the value. A low order makes each remainder count."""
    f, order = formula(rng), rng.choice([2, 3, 4, 8])
    tail = expanded(Gap.between(f, sympy.S.Zero), Line((n,), (0,), (1,)), order, START, Clock())
    bounds = {m: Real(bound) for m, bound in rounded_up(tail.expansion.errors, 6).items()}
    value, bound = as_sum(tail.expansion.terms, {N: n}), as_sum(bounds, {N: n})
    assert_enclosed(rng, f, value, bound, tail.start)


def check_first_terms(rng):
    f = formula(rng)
    assert_enclosed(rng, f, *expansion(f, n, rng.randint(1, 4)))


def assert_enclosed(rng, f, value, bound, start):
    with sympy.evaluate(False):
        slack = bound - abs(f - value)
    oracle = Oracle(slack)
    for k in start, start + 1, somewhere(rng, start, 100 * start), somewhere(rng, start):
        assert not oracle.confirms(-1, k), (f, value, bound, k)


def assert_verdict(rng, larger, smaller):
    """The claim holds below the counterexample and from `holds_from` on, and fails just outside."""
    result = prove(sympy.Ge(larger, smaller, evaluate=False), n >= 1)
    oracle = Oracle(sympy.Add(larger, -smaller, evaluate=False))
    assert str(result).startswith("Proved" if result else "False")
    first = result.counterexample[n] if result.counterexample else None
    holding, failing = [], []
    if first:
        failing.append(first)
        holding += [first - 1, somewhere(rng, 1, first - 1)] if first > 1 else []
    with suppress(Undecided):
        if start := result.holds_from:
            failing += [start - 1] if start > 1 else []
            holding += [start, somewhere(rng, start, start + 100), somewhere(rng, start)]
    for k in holding + failing:
        if k.bit_length() < 1000:  # mpmath is too slow beyond.
            assert not oracle.confirms(1 if k in failing else -1, k), (larger, smaller, k)
    return result


def check_claim(rng):
    assert_verdict(rng, formula(rng), formula(rng) * 10 ** rng.randint(0, 6))


def check_best_constant(rng):
    """A bound just past the best constant holds, and one just short of it is refuted."""
    f, side = formula(rng), rng.choice([1, -1])
    first, second = (expansion(f, n, terms).value for terms in (1, 2))
    scaled = f / first if first == second or rng.random() < 0.5 else (f - first) / (second - first)
    scaled = scaled.subs(n, n + 15)  # Its logarithms are then positive.
    best = (supremum if side > 0 else infimum)(scaled, n >= 1).value
    if not best.is_infinite:
        middle, nudge = Fraction(best.to_decimal(40)), Fraction(1, 10 ** rng.randint(1, 12))
        nudge *= max(abs(middle), 1)
        assert assert_verdict(rng, Rational(side * middle + nudge), side * scaled), f
        assert not assert_verdict(rng, Rational(side * middle - nudge), side * scaled), f


def two_counts(rng):
    alphas = [rng.choice([Rational(1, 2), 1, small(rng)]) for _ in "ab"]
    lengths = [
        symbolic.dirichlet_regret([a, b], alphas).nats,
        (symbolic.dirichlet([a, b], alphas) - symbolic.kt([a, b])).nats,
        (symbolic.maximum_likelihood([a, b]) - symbolic.log_binomial(a + b, a)).nats,
        sqrt(a * b + small(rng)) / (a + small(rng) * b + 1),
    ]
    forms = [a + b, a + b, a, b, a + 2 * b]
    logs = (Rational(rng.randint(0, 4), 2) * log(rng.choice(forms) + small(rng)) for _ in "12")
    return rng.choice([1, -1]) * (rng.choice(lengths) - sum(logs))


def check_two_counts(rng):
    """The constant is close to the largest value on a grid, which may be far from the best."""
    f = two_counts(rng)
    grid = [0, 1, 2, 3, 5, 9, 30, 300]
    values = in_mpmath((a, b), f)
    largest = Rational(
        str(float(max(values(*map(mpmath.mpf, (i, j))) for i in grid for j in grid)))
    )
    nudge = Rational(rng.choice([-1, 1, 1, 1]), 10 ** rng.randint(0, 6))
    result, oracle = prove(f <= largest + nudge), Oracle(largest + nudge - f, (a, b))
    assert str(result).startswith("Proved" if result else "False")
    if not result:
        assert oracle.sign(*result.counterexample.values()) == -1, (f, largest + nudge)
        return
    assert nudge > 0, f
    for _ in range(40):
        point = [somewhere(rng, 0, rng.choice([30, 1000, 10**6, LARGEST])) for _ in "ab"]
        assert oracle.sign(*point) != -1, (f, largest + nudge, point)


# Each with its share of a campaign
CHECKS = {
    check_enclosure: 20,
    check_first_terms: 10,
    check_claim: 12,
    check_best_constant: 6,
    check_two_counts: 2,
}


def is_answered(check, seed):
    """Run one check. A formula may be out of reach, or have lost its symbol to sympy."""
    try:
        check(random.Random(f"{check.__name__} {seed}"))
    except Undecided:
        return False
    except InvalidInput as error:
        if "no symbol" not in str(error):
            raise
        return False
    return True
