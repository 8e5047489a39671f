"""Functions that make Reals."""

import math
import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from functools import partial

from flint import arb, fmpq

from exactmdl.exact import forms, limits
from exactmdl.exact.deferral import Deferred, Span
from exactmdl.exact.errors import InvalidInput
from exactmdl.exact.forms import GAMMA, Form, add_term
from exactmdl.exact.operations import LogGamma, exponential, logarithm, square_root
from exactmdl.exact.precision import at_precision
from exactmdl.exact.rationals import brief, to_fmpq
from exactmdl.exact.reading import Number, read_integer, read_parameter
from exactmdl.exact.real import Real
from exactmdl.exact.refinement import settle

INFINITY = Real(math.inf)
LN2 = Real._of({(forms.ONE, 1, 1): 1})
LOG_PI = Real._of({(forms.LOG_PI, 1, 0): 1})
pi = Real._of(exponential(LOG_PI._form))  # As e^(ln π), its powers merge and its logarithm cancels.


_KEY_BYTES = 16  # Two random keys agree with a chance of 2^−128, even in different processes.
_ROUNDING_GUARD_BITS = 8  # Rounding a rational to a ball then leaves all the bits asked for.


def _not_negative(x: Number, function: str) -> tuple[Real, int]:
    """Return x and its sign, or raise InvalidInput if x is negative."""
    value = Real(x)
    sign = value.sign()
    if sign < 0:
        raise InvalidInput(f"{value} is negative, so it has no real {function}.")
    return value, sign


def log(x: Number) -> Real:
    """Return ln x, which is −∞ at 0.

    >>> log(8) == 3 * LN2
    True
    """
    value, sign = _not_negative(x, "logarithm")
    if not sign:
        return -INFINITY
    return value if value.is_infinite else Real._of(logarithm(value._form))


def log2(x: Number) -> Real:
    """Return log₂ x = ln x / ln 2.

    >>> log2(1024)
    Real(10)
    """
    return log(x)._over_ln2()


def sqrt(x: Number) -> Real:
    """Return √x.

    >>> (sqrt(8) + sqrt(2)) ** 2 == 18
    True
    """
    value, sign = _not_negative(x, "square root")
    return value if value.is_infinite or not sign else Real._of(square_root(value._form))


def exp(x: Number) -> Real:
    """Return e^x. No fraction is built, so a probability can be rounded however small it is.

    >>> f"{exp(-10**18 * LN2):.5e}"
    '6.11309e-301029995663981196'
    """
    value = Real(x)
    if value.is_infinite:
        return value if value > 0 else Real(0)
    return Real._of(exponential(value._form))


def _check_terms(terms: Iterable[Number]) -> None:
    """Raise unless the terms are a flat collection within the limits.

    Text, mappings and tables iterate too, but not over what their users would have added.
    """
    is_flat = isinstance(terms, Iterable) and getattr(terms, "ndim", 1) == 1
    if not is_flat or isinstance(terms, str | bytes | bytearray | Mapping):
        raise InvalidInput(f"terms is {brief(terms)}, but it must be a list.")
    if isinstance(terms, range):  # A huge one has no len().
        limits.CELLS.check(len(terms[: limits.CELLS.most + 1]), f"terms is {brief(terms)}.")
    elif hasattr(terms, "shape"):
        limits.ARRAY_ENTRIES.check(terms.shape[0])


def total(terms: Iterable[Number]) -> Real:
    """Return the sum, in time linear in the number of terms.

    >>> total(log(n) for n in range(1, 6)) == log(120)
    True
    """
    _check_terms(terms)
    finite: Form = {}
    infinite = Real(0)
    for term in terms:
        value = term if isinstance(term, Real) else Real(term)
        if value._infinity:
            infinite += value
        for summand in value._summands:
            for key, c in summand.items():
                add_term(finite, key, c)
    return infinite if infinite._infinity else Real._of(finite)


def log_sum(terms: Mapping[int, int | Fraction]) -> Real:
    """Return Σ c ln n over the items (n, c). A term with c = 0 is 0, even at n = 0.

    >>> log_sum({6: 2, 4: -1, 0: 0}) == log(9)
    True
    """
    form: Form = {}
    for n, c in terms.items():
        if c:
            whole = n if type(n) is int and n > 0 else read_integer(n, "n", 1)
            coefficient = c if type(c) is int else to_fmpq(read_parameter(c, "c"))
            forms.add_log(form, whole, coefficient)
    return Real._of(form)


def log_gamma_sum(terms: Iterable[tuple[int, int]], q: int = 1) -> Real:
    """Return Σ c ln Γ(p/q) over pairs (p, c) of Python integers.

    >>> log_gamma_sum([(11, 1), (4, -1), (8, -1)]) == log(120)
    True
    """
    form: Form = {}
    for p, c in terms:
        if p > 2 * q or (p > 0 and p % q):  # ln Γ(1) = ln Γ(2) = 0, so those are left out.
            if q == 1:
                argument = p, 1
            else:
                common = math.gcd(p, q)
                argument = p // common, q // common
            add_term(form, (GAMMA, argument, 0), c)
        elif p < 1:
            raise InvalidInput(f"ln Γ takes a positive argument, not {brief(Fraction(p, q))}.")
    return Real._of(form)


def log_gamma(x: Number) -> Real:
    """Return ln Γ(x) for a positive x, left unexpanded.

    >>> log_gamma("1/2") == LOG_PI / 2
    True
    """
    if isinstance(x, Real):
        if not 0 < x < INFINITY:
            raise InvalidInput(f"ln Γ takes a finite positive argument, not {x}.")
        if forms.rational(x._form) is None:
            return Real._of(forms.single(LogGamma(x._form)))
        x = x.as_fraction()
    value = read_parameter(x, "x")
    return log_gamma_sum([(value.numerator, 1)], value.denominator)


def _finite_form(exact: Callable[[], Number]) -> Form:
    value = Real(exact())
    value._require_finite("deferred form")
    return value._form


def deferred(
    ball: Callable[[int], arb],
    exact: Callable[[], Number] | None = None,
    name: str = "S",
    key: Hashable = None,
    size: int = 0,
    written_out: bool = True,
    first: arb | None = None,
    span: Span | None = None,
    signs: frozenset[int] = forms.ANY_SIGN,
) -> Real:
    """Return the finite Real that ball(precision) encloses. This is for the package's own use.

    `ball` runs with flint's precision set. `exact` returns the same value in plainer terms, or
    raises TooLarge; it runs only when balls cannot decide. Equal keys promise equal values.
    `size`, the bits of the longest integer in the value, extends the budget for near-ties.
    sympy gets the exact value if it is `written_out`, and else a constant of this name.
    With `span=(a, b)`, the value is the sum of the terms a ≤ t < b of the series that `key` names,
    so that adjacent sums add up. `signs` are those that it is proved to be among, which settle
    a value too near 0 for any ball.

    A ball or exact value that contradicts an earlier one raises InvalidInput. Where a user's code
    is involved, pass `first`: the ball at FIRST_PRECISION, computed when the value was asked for.

    >>> third = deferred(lambda precision: arb(1) / 3, lambda: Fraction(1, 3))
    >>> float(third), 3 * third == 1
    (0.3333333333333333, True)
    """
    known = None if exact is None else partial(_finite_form, exact)
    if key is None:
        key = os.urandom(_KEY_BYTES)
    atom = Deferred(ball, known, name, key, size, written_out, span, signs, first)
    return Real._of(forms.single(atom))


def ball_of(x: Real) -> arb:
    """Return a finite Real's ball, inside the `ball` of a deferred value.

    >>> float(deferred(lambda precision: ball_of(LN2).exp()))
    2.0
    """
    x._require_finite("ball")
    return forms.evaluate(x._form)


def narrow_ball_of(x: Real, bits: int) -> arb:
    """Return a ball with this many significant bits, however much the formula of x cancels."""

    def if_narrow(ball: arb) -> arb | None:
        return ball if ball.rel_accuracy_bits() >= bits else None

    def from_rational(value: fmpq) -> arb:
        return at_precision(bits + _ROUNDING_GUARD_BITS, arb, value)

    return settle(x._form, bits, if_narrow, from_rational)


def visible_rational(x: Real) -> fmpq | None:
    """Return the value if it is plainly rational. This does no algebra and takes no ball."""
    return None if x._infinity else forms.rational(x._form)
