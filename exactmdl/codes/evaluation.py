"""A formula on exact numbers, which are ints and flint's rationals, as a Real."""

from collections import Counter, defaultdict
from functools import lru_cache

from flint import arb

from exactmdl.codes.shtarkov import nml_sum
from exactmdl.codes.terms import Formula, Operation, Term, Value, Vector
from exactmdl.exact import LN2, LOG_PI, CodeLength, Real, log, on_demand, total
from exactmdl.exact.forms import GAMMA, Form, add_log, add_term
from exactmdl.exact.gamma import COMMON_COUNT, log_gamma_ball

_ZERO = arb()
_LONG = 32  # More counts than this are worth a search for repeats.


def _add_log_rising(form: Form, c: Value, counts: Vector, shifts: Vector) -> None:
    last = None
    for n, a in zip(counts, shifts, strict=True):
        if n:
            if a is not last:
                last, p, q = a, int(a.numerator), int(a.denominator)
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


def _log_rising_ball(counts: Vector, shifts: Vector, precision: int) -> arb:
    ball, last = _ZERO, None
    for n, a in zip(counts, shifts):  # noqa: B905 (the keyword is slow; `_sum` has it)
        if n:
            if a is not last:
                last, p, q = a, int(a.numerator), int(a.denominator)
                start = log_gamma_ball(p, q, precision)
            ball += log_gamma_ball(p + q * n, q, precision) - start
    return ball


def _x_log_x(x: Value, precision: int) -> arb:
    z = arb(x)
    return z * z.log()


_kept_x_log_x = lru_cache(maxsize=COMMON_COUNT)(_x_log_x)


def _x_log_x_ball(values: Vector, precision: int) -> arb:
    ball = _ZERO
    for x in values:
        if x:
            common = type(x) is int and x < COMMON_COUNT
            ball += (_kept_x_log_x if common else _x_log_x)(x, precision)
    return ball


def _ball(terms: list[Term], precision: int) -> arb:
    ball = _ZERO
    for c, operation, x, a in terms:
        rising = operation == "log_rising"
        ball += (_log_rising_ball(x, a, precision) if rising else _x_log_x_ball(x, precision)) * c
    return ball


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


def _without_repeats(c: Value, operation: Operation, x: Vector, a: Vector) -> list[Term]:
    """Return the same sum with each distinct x once, if all have the same parameter."""
    if a and a.count(a[0]) < len(a):
        return [(c, operation, tuple(x), tuple(a))]
    groups: defaultdict[int, list[Value]] = defaultdict(list)
    for value, times in Counter(x).items():
        groups[times].append(value)
    return [(c * times, operation, values, a[: len(values)]) for times, values in groups.items()]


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
    # A double needs only a ball, which takes less time than the normal form does.
    value = on_demand(_ball, _sum, terms) if of_counts else _sum(terms)
    return value if formula.divisor is None else value / Real(formula.divisor)


def length(formula: Formula) -> CodeLength:
    """Return the formula's exact value as a code length."""
    return CodeLength(nats=real(formula))
