"""Expected losses as functions of an i.i.d. truth's row p.

A history's probability is a monomial in p, and the predictor's rows q are numbers. Each loss is a
sum over the symbols of polynomials in p times a few other functions, such as ln p_a and √p_a. So
the expectation has one polynomial for each of those functions.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import comb
from typing import TypeAlias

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
from exactmdl.symbolic.arguments import Expression, SymbolicVector
from exactmdl.symbolic.functions import xlogx
from exactmdl.symbolic.prediction import read_row

# A loss on one symbol, as terms (c, k, f) that stand for c · p^k · f.
LossTerms: TypeAlias = list[tuple[int | Fraction, int, Expression]]
# A polynomial in the truth's row, as the coefficient of each tuple of exponents
RowPolynomial: TypeAlias = dict[CountTuple, int | Fraction]

ONE = sympy.S.One
_SHORT_DEGREE = 6  # Up to here a polynomial reads best multiplied out.
# The limit on terms stands for time, and a term with long numbers takes longer. So it counts once
# more for every so many bits. Larger values let slow cases pass, and smaller refuse fast ones.
_BITS_A_TERM = 256  # in a denominator of the predictor's row
_SHARED_BITS_A_TERM = 512  # in all the denominators of its polynomial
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


def _histories(
    predictor: Predictor, horizon: int
) -> Iterator[tuple[CountTuple, int, Sequence[Fraction]]]:
    """Group the histories that are shorter than the horizon by their counts and predictor's state.

    For each group, yield the counts, the number of its histories and the predicted row.
    """
    is_model = isinstance(predictor, Model)
    symbols = len(predictor.alphabet)
    zeros = (Fraction(0),) * symbols
    has_no_mass = isinstance(predictor, Model) and not predictor.checked_mass()
    start = _IMPOSSIBLE if has_no_mass else predictor.start
    groups = Counter({((0,) * symbols, start): 1})
    terms = 0
    longest_bits = 0
    for t in range(horizon):
        # Later steps have no fewer counts than this one, so most refusals come at once.
        terms_a_step = len(groups) * symbols * (1 + longest_bits // _BITS_A_TERM)
        limits.SYMBOLIC_TERMS.check(terms + terms_a_step * (horizon - t), _SHORTER)
        terms += terms_a_step
        following: Counter[tuple[CountTuple, Hashable]] = Counter()
        for (counts, state), times in groups.items():
            row = zeros if state is _IMPOSSIBLE else predictor.checked_row(state)
            longest_bits = max(longest_bits, *(q.denominator.bit_length() for q in row))
            yield counts, times, row
            if t + 1 == horizon:
                continue
            for a, symbol in enumerate(predictor.alphabet):
                after = _IMPOSSIBLE if is_model and not row[a] else predictor.step(state, symbol)
                following[_raised(counts, a, 1), hashable(after)] += times
        groups = following


def _raised(counts: CountTuple, a: int, k: int) -> CountTuple:
    """Return the counts with k added to that of symbol a."""
    return (*counts[:a], counts[a] + k, *counts[a + 1 :])


def _size(terms: RowPolynomial) -> int:
    """Count the terms that `_polynomial` will write, with long coefficients counting more."""
    degrees = {sum(exponents) for exponents in terms}
    if len(degrees) == 1:
        written = len(terms)
    else:  # Raising all terms to the highest degree may give every monomial of that degree.
        symbols = len(next(iter(terms)))
        written = comb(max(degrees) + symbols - 1, symbols - 1)
    # Each coefficient that is written may have all the denominators as factors of its own.
    bits = sum(d.bit_length() for d in {c.denominator for c in terms.values()})
    return _TERMS_A_FUNCTION + written * (1 + bits // _SHARED_BITS_A_TERM)


def _polynomial(terms: RowPolynomial, p: tuple[Expression, ...]) -> Expression:
    """Return Σ c Π p^k, with all terms raised to one degree by factors Σ p = 1.

    Multiplied out, a long one would have huge terms of both signs, and floats would lose it all.
    """
    ring = fmpq_mpoly_ctx.get(("p", len(p)), "lex")
    by_degree: dict[int, dict[CountTuple, fmpq]] = defaultdict(dict)
    for k, c in terms.items():
        by_degree[sum(k)][k] = to_fmpq(c)
    degree = max(by_degree, default=0)
    sum_of_row = sum(ring.gens())
    homogeneous = ring.from_dict({})
    for d in range(min(by_degree, default=0), degree + 1):  # Horner's rule in Σ p
        homogeneous = homogeneous * sum_of_row + ring.from_dict(by_degree[d])
    monomials = []
    for k, coefficient in homogeneous.terms():
        rational = sympy.Rational.from_coprime_ints(int(coefficient.p), int(coefficient.q))
        powers = (p_a ** int(k_a) for p_a, k_a in zip(p, k, strict=True))
        monomials.append(sympy.Mul(rational, *powers))
    whole = sympy.Add(*monomials)
    return whole.expand() if degree <= _SHORT_DEGREE else whole


def expected_loss(
    row: SymbolicVector, predictor: Predictor, horizon: Number, *, loss: str = "square"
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
    whole = sympy.expand(sum(p))
    if whole.is_number and whole != 1:
        raise InvalidInput(f"The truth's row must sum to 1, but the sum is {brief(whole)}.")
    terms_of = cache(LOSSES[read_choice(loss, LOSSES, "loss")])
    polynomials: dict[Expression, RowPolynomial] = defaultdict(lambda: defaultdict(int))
    for counts, times, q in _histories(predictor, read_integer(horizon, "horizon")):
        for a, (p_a, q_a) in enumerate(zip(p, q, strict=True)):
            for c, k, function in terms_of(p_a, q_a):
                polynomials[function][_raised(counts, a, k)] += c * times
    limits.SYMBOLIC_TERMS.check(sum(map(_size, polynomials.values())), _SHORTER)
    chance_of_infinity = _polynomial(polynomials.pop(sympy.oo, {}), p)
    finite = sympy.Add(*(_polynomial(terms, p) * f for f, terms in polynomials.items()))
    return sympy.Piecewise((finite, sympy.Eq(chance_of_infinity, 0)), (sympy.oo, True))


def expected_redundancy(row: SymbolicVector, predictor: Predictor, horizon: Number) -> Expression:
    """Return E ln μ(x)/ν(x) in nats, over strings x of this length, for an i.i.d. truth μ.

    >>> from exactmdl.models import KT
    >>> theta = sympy.Symbol("theta")
    >>> expected_redundancy([1 - theta, theta], KT(2), 1)
    xlogx(theta) + xlogx(1 - theta) + log(2)
    """
    kl = expected_loss(row, predictor, horizon, loss="kl")
    mass = predictor.checked_mass() if isinstance(predictor, Model) else 1
    return kl - sympy.log(sympy.Rational(mass)) if mass else sympy.oo
