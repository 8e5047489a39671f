"""A formula on exact numbers, which are ints and flint's rationals, as a Real.

The exact value is its normal form. A double needs only one ball, which takes less time than the
form does, so a short formula of counts builds its form only when more is asked of it.
"""

from collections import Counter
from functools import lru_cache

from flint import arb

from exactmdl.codes.shtarkov import nml_sum
from exactmdl.codes.terms import Formula, Operation, Term, Value, Vector
from exactmdl.codes.vectors import by_multiplicity
from exactmdl.exact import LN2, LOG_PI, CodeLength, Real, limits, log, on_demand, total
from exactmdl.exact.forms import GAMMA, Form, add_log, add_term
from exactmdl.exact.gamma import COMMON_COUNT, log_gamma_ball

_ZERO = arb()
_LONG = 32  # More counts, or more terms, than this are worth a search for repeats.


def length(formula: Formula) -> CodeLength:
    """Return the formula's exact value as a code length."""
    return CodeLength(nats=real(formula))


def real(formula: Formula) -> Real:
    """Return the formula's exact value."""
    terms: list[Term] = []
    of_counts = True
    for c, operation, x, a in formula.terms:
        if len(x) > _LONG:
            terms += _without_repeats(c, operation, x, a)
        else:
            terms.append((c, operation, tuple(x), tuple(a)))  # The caller may change its lists.
        of_counts = of_counts and operation in ("log_rising", "x_log_x")
    value = on_demand(_ball, _sum, terms) if of_counts and len(terms) <= _LONG else _sum(terms)
    return value if formula.divisor is None else value / Real(formula.divisor)


def _without_repeats(c: Value, operation: Operation, x: Vector, a: Vector) -> list[Term]:
    """Return the same sum with each distinct x once, if all have the same parameter."""
    if a and a.count(a[0]) < len(a):
        return [(c, operation, tuple(x), tuple(a))]
    groups = by_multiplicity(Counter(x))
    return [(c * times, operation, values, a[: len(values)]) for times, values in groups]


# The normal form


def _sum(terms: list[Term]) -> Real:
    form: Form = {}  # The long terms go straight into the normal form.
    others = []
    for c, operation, x, a in terms:
        if operation == "log_rising":
            _add_log_rising(form, c, x, a)
        elif operation == "x_log_x":
            _add_x_log_x(form, c, x)
        elif operation == "log":
            others.append(log(Real(*x)) * Real(c))
        elif operation == "log_nml_sum":
            others.append(log(nml_sum(*x, *a)) * Real(c))
        else:
            others.append((LN2 + LOG_PI + 1) * Real(c))
    return total([Real._of(form), *others]) if others else Real._of(form)


def _add_log_rising(form: Form, c: Value, counts: Vector, shifts: Vector) -> None:
    assert len(counts) == len(shifts)
    last = None
    for i, n in enumerate(counts):
        if n:
            if (a := shifts[i]) is not last:
                last, p, q = a, int(a.numerator), int(a.denominator)
                if p + q > 2**64:  # Each count makes a copy of this long parameter.
                    limits.FORM_BITS.check((len(form) + len(counts)) * (p + q).bit_length())
            if q > 1 or p + n > 2:  # Γ(1) = Γ(2) = 1
                add_term(form, (GAMMA, (p + q * n, q), 0), c)
            if q > 1 or p > 2:
                add_term(form, (GAMMA, (p, q), 0), -c)


def _add_x_log_x(form: Form, c: Value, values: Vector) -> None:
    for x in values:
        if x:
            add_log(form, x.numerator, c * x)
            if type(x) is not int:
                add_log(form, x.denominator, -c * x)


# The first ball


def _ball(terms: list[Term], precision: int) -> arb:
    ball = _ZERO
    for c, operation, x, a in terms:
        rising = operation == "log_rising"
        ball += (_log_rising_ball(x, a, precision) if rising else _x_log_x_ball(x, precision)) * c
    return ball


def _log_rising_ball(counts: Vector, shifts: Vector, precision: int) -> arb:
    ball, last = _ZERO, None
    for i, n in enumerate(counts):
        if n:
            if (a := shifts[i]) is not last:
                last, p, q = a, int(a.numerator), int(a.denominator)
            common = p + q * n < COMMON_COUNT
            ball += (_kept_log_rising if common else _log_rising)(n, p, q, precision)
    return ball


def _log_rising(n: int, p: int, q: int, precision: int) -> arb:
    return log_gamma_ball(p + q * n, q, precision) - _kept_start(p, q, precision)


_kept_start = lru_cache(maxsize=64)(log_gamma_ball)  # Parameters recur, whatever their size.
_kept_log_rising = lru_cache(maxsize=COMMON_COUNT)(_log_rising)


def _x_log_x_ball(values: Vector, precision: int) -> arb:
    ball = _ZERO
    for x in values:
        if type(x) is int and x < COMMON_COUNT:
            ball += _kept_x_log_x(x, precision)
        elif x:
            ball += (z := arb(x)) * z.log()
    return ball


@lru_cache(maxsize=COMMON_COUNT)
def _kept_x_log_x(n: int, precision: int) -> arb:
    return n * arb(n).log() if n else _ZERO
