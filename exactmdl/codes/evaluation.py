"""A formula on exact numbers, which are ints and flint's rationals, as a Real."""

from exactmdl.codes.shtarkov import nml_sum
from exactmdl.codes.terms import Formula, Value, Vector
from exactmdl.exact import LN2, LOG_PI, CodeLength, Real, log, total
from exactmdl.exact.forms import GAMMA, Form, add_log, add_term


def _add_log_gamma(form: Form, p: int, q: int, c: Value) -> None:
    if q > 1 or p > 2:  # Γ(1) = Γ(2) = 1
        add_term(form, (GAMMA, (p, q), 0), c)


def _add_log_rising(form: Form, c: Value, counts: Vector, shifts: Vector) -> None:
    last = None
    for n, a in zip(counts, shifts, strict=True):
        if n:
            if a is not last:
                last, p, q = a, int(a.numerator), int(a.denominator)
            _add_log_gamma(form, p + q * n, q, c)
            _add_log_gamma(form, p, q, -c)


def _add_x_log_x(form: Form, c: Value, values: Vector) -> None:
    for x in values:
        if x:
            add_log(form, x.numerator, c * x)
            if type(x) is not int:
                add_log(form, x.denominator, -c * x)


def real(formula: Formula) -> Real:
    """Return the formula's exact value."""
    form: Form = {}  # The long terms go straight into the normal form.
    others = []
    for c, operation, x, a in formula.terms:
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
    value = total([Real._of(form), *others]) if others else Real._of(form)
    return value if formula.divisor is None else value / Real(formula.divisor)


def length(formula: Formula) -> CodeLength:
    """Return the formula's exact value as a code length."""
    return CodeLength(nats=real(formula))
