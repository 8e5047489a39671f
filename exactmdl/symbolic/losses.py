"""Expected losses as functions of an i.i.d. truth's row p.

A history's probability is a monomial in p, and the predictor's rows q are numbers. Each loss is a
sum over the symbols of polynomials in p times a few other functions, such as ln p_a and √p_a. So
the expectation has one polynomial for each of those functions.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import Any, TypeAlias

import sympy
from flint import fmpq, fmpq_mpoly_ctx

from exactmdl.exact import (
    InvalidInput,
    Number,
    brief,
    limits,
    read_choice,
    read_integer,
    to_fmpq,
)
from exactmdl.models import Model, Predictor
from exactmdl.models.powers import factored
from exactmdl.models.protocol import check_machine, hashable
from exactmdl.prediction.engine.counts import CountTuple
from exactmdl.symbolic.arguments import Expression
from exactmdl.symbolic.functions import xlogx
from exactmdl.symbolic.prediction import read_row

# A loss on one symbol, as terms (c, k, f) that stand for c · p^k · f.
LossTerms: TypeAlias = list[tuple[int | Fraction, int, Expression]]
ONE = sympy.S.One
_SHORT_DEGREE = 6  # Up to here a polynomial reads best multiplied out.
# A term counts once more for so many bits in a predicted row, or in its polynomial's denominators.
_BITS_A_TERM, _SHARED_BITS_A_TERM = 256, 512
_TERMS_A_FUNCTION = 20  # sympy takes as long over a new root or absolute value as over these.
_SHORTER = "Try a shorter horizon."
_IMPOSSIBLE = object()  # the state of a model after a symbol to which it gave 0


def _square(p: Expression, q: Fraction) -> LossTerms:
    return [(1, 2, ONE), (-2 * q, 1, ONE), (q * q, 0, ONE)]


def _absolute(p: Expression, q: Fraction) -> LossTerms:
    return [(1, 0, abs(p - sympy.Rational(q)))]


def _hellinger(p: Expression, q: Fraction) -> LossTerms:
    c, root = sympy.sqrt(sympy.Rational(q)).as_coeff_Mul()
    return [(1, 1, ONE), (q, 0, ONE), (-2 * Fraction(c), 0, root * sympy.sqrt(p))]


def _kl(p: Expression, q: Fraction) -> LossTerms:
    if not q:
        return [(1, 1, sympy.oo)]
    primes = factored({q.numerator: 1, q.denominator: -1})
    return [(1, 0, xlogx(p)), *((-e, 1, sympy.log(b)) for b, e in primes.items())]


LOSSES = {"square": _square, "absolute": _absolute, "hellinger": _hellinger, "kl": _kl}


def _histories(predictor: Predictor, horizon: int) -> Iterator[tuple[CountTuple, int, Any]]:
    """Yield counts, how many histories below the horizon have them and one state, and its row."""
    is_model, zeros = isinstance(predictor, Model), (Fraction(0),) * len(predictor.alphabet)
    possible = not isinstance(predictor, Model) or predictor.checked_mass()
    live = Counter({((0,) * len(zeros), predictor.start if possible else _IMPOSSIBLE): 1})
    terms, longest = 0, 0
    for t in range(horizon):
        # Later steps have no fewer counts than this one, so most refusals come at once.
        step = len(live) * len(zeros) * (1 + longest // _BITS_A_TERM)
        limits.SYMBOLIC_TERMS.check(terms + step * (horizon - t), _SHORTER)
        terms += step
        following: Counter[tuple[CountTuple, Any]] = Counter()
        for (counts, state), times in live.items():
            row = zeros if state is _IMPOSSIBLE else predictor.checked_row(state)
            longest = max(longest, *(q.denominator.bit_length() for q in row))
            yield counts, times, row
            for a, symbol in enumerate(predictor.alphabet if t + 1 < horizon else ()):
                after = _IMPOSSIBLE if is_model and not row[a] else predictor.step(state, symbol)
                following[_raised(counts, a, 1), hashable(after)] += times
        live = following


def _raised(counts: CountTuple, a: int, k: int) -> CountTuple:
    return (*counts[:a], counts[a] + k, *counts[a + 1 :])


def _size(terms: dict[CountTuple, Fraction]) -> int:
    """The terms that `_polynomial` will write. Their coefficients share all the denominators."""
    degrees, symbols = set(map(sum, terms)), len(next(iter(terms)))
    written = len(terms) if len(degrees) == 1 else comb(max(degrees) + symbols - 1, symbols - 1)
    bits = sum(d.bit_length() for d in {c.denominator for c in terms.values()})
    return _TERMS_A_FUNCTION + written * (1 + bits // _SHARED_BITS_A_TERM)


def _polynomial(terms: dict[CountTuple, Fraction], p: tuple[Expression, ...]) -> Expression:
    """Σ c Π p^k, with all terms raised to one degree by factors Σ p = 1.

    Multiplied out, a long one would have huge terms of both signs, and floats would lose it all.
    """
    ring, degree = fmpq_mpoly_ctx.get(("p", len(p)), "lex"), max(map(sum, terms), default=0)
    by_degree: dict[int, dict[CountTuple, fmpq]] = defaultdict(dict)
    for k, c in terms.items():
        by_degree[sum(k)][k] = to_fmpq(c)
    one, even = sum(ring.gens()), ring.from_dict({})
    for d in range(min(by_degree, default=0), degree + 1):
        even = even * one + ring.from_dict(by_degree[d])
    whole = sympy.Add(
        *(
            sympy.Mul(
                sympy.Rational.from_coprime_ints(int(c.p), int(c.q)), *map(pow, p, map(int, k))
            )
            for k, c in even.terms()
        )
    )
    return whole.expand() if degree <= _SHORT_DEGREE else whole


def expected_loss(
    row: Any, predictor: Predictor, horizon: Number, *, loss: str = "square"
) -> Expression:
    """Return Σₜ E loss(p, q) over t = 1, …, horizon, where the truth is i.i.d. with the row p.

    The row must sum to 1. The KL loss is in nats.

    >>> from exactmdl.models import Laplace
    >>> theta = sympy.Symbol("theta")
    >>> expected_loss([1 - theta, theta], Laplace(2), 2)
    8*theta**2/3 - 8*theta/3 + 13/18
    """
    check_machine(predictor, Predictor, "predictor")
    p = read_row(row, predictor.alphabet, "row")
    if (whole := sympy.expand(sum(p))).is_number and whole != 1:
        raise InvalidInput(f"The truth's row must sum to 1, but the sum is {brief(whole)}.")
    terms_of = lru_cache(None)(LOSSES[read_choice(loss, LOSSES, "loss")])
    polynomials: dict[Expression, dict[CountTuple, Any]] = defaultdict(Counter)
    for counts, times, q in _histories(predictor, read_integer(horizon, "horizon")):
        for a, (p_a, q_a) in enumerate(zip(p, q, strict=True)):
            for c, k, function in terms_of(p_a, q_a):
                polynomials[function][_raised(counts, a, k)] += c * times
    limits.SYMBOLIC_TERMS.check(sum(map(_size, polynomials.values())), _SHORTER)
    chance_of_infinity = _polynomial(polynomials.pop(sympy.oo, {}), p)
    finite = sympy.Add(*(_polynomial(terms, p) * f for f, terms in polynomials.items()))
    return sympy.Piecewise((finite, sympy.Eq(chance_of_infinity, 0)), (sympy.oo, True))


def expected_redundancy(row: Any, predictor: Predictor, horizon: Number) -> Expression:
    """Return E ln μ(x)/ν(x) in nats, over strings x of this length, for an i.i.d. truth μ.

    >>> from exactmdl.models import KT
    >>> theta = sympy.Symbol("theta")
    >>> expected_redundancy([1 - theta, theta], KT(2), 1)
    xlogx(theta) + xlogx(1 - theta) + log(2)
    """
    kl = expected_loss(row, predictor, horizon, loss="kl")
    mass = predictor.checked_mass() if isinstance(predictor, Model) else 1
    return kl - sympy.log(sympy.Rational(mass)) if mass else sympy.oo
