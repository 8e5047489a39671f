"""A formula on exact numbers, which are ints and flint's rationals, as a Real."""

from collections import Counter

from exactmdl.codes.long_sums import SUMS, long_sum
from exactmdl.codes.shtarkov import nml_sum
from exactmdl.codes.terms import Formula, Operation, Term, Value, Vector
from exactmdl.codes.vectors import by_multiplicity
from exactmdl.exact import LN2, LOG_PI, CodeLength, Real, limits, log, total
from exactmdl.exact.forms import GAMMA, Form, add_logs, add_term

_LONG = 32  # More counts than this are worth a search for repeats.


def length(formula: Formula) -> CodeLength:
    """Return the formula's exact value as a code length."""
    return CodeLength(nats=real(formula))


def real(formula: Formula) -> Real:
    """Return the formula's exact value."""
    form: Form = {}  # Sums over counts go straight into the normal form.
    terms = formula.terms
    others: list[Real] = []
    logs: list[tuple[int, Value]] = []
    if any(len(x) > _LONG for _, _, x, _ in terms):
        terms, others = _shortened(terms)
    for c, operation, x, a in terms:
        if operation == "log_rising":
            _add_log_rising(form, c, x, a)
        elif operation == "x_log_x":
            _list_x_log_x(logs, c, x)
        elif operation == "x_log_y":
            pairs = zip(x, a, strict=True)
            others += (log(Real(y)) * Real(c * weight) for weight, y in pairs if weight)
        else:
            others.append(_single(operation, x, a) * Real(c))
    if logs:
        add_logs(form, logs)
    value = total([Real._of(form), *others]) if others else Real._of(form)
    return value if formula.divisor is None else value / Real(formula.divisor)


def _single(operation: Operation, x: Vector, a: Vector) -> Real:
    if operation == "log":
        return log(Real(*x))
    return log(nml_sum(*x, *a)) if operation == "log_nml_sum" else LN2 + LOG_PI + 1


def _shortened(terms: list[Term]) -> tuple[list[Term], list[Real]]:
    """Return the terms with each distinct x once, and apart from them the sums that stay long."""
    short: list[Term] = []
    alike: dict[tuple[Value, Operation, Value], list[Value]] = {}
    for c, operation, x, a in terms:
        if len(x) <= _LONG or (a and a.count(a[0]) < len(a)):
            short.append((c, operation, x, a))
        else:
            alike.setdefault((c, operation, a[0] if a else 1), []).extend(x)
    sums = []
    for (c, operation, parameter), x in alike.items():
        of_counts = operation in SUMS and parameter == 1 and set(map(type, x)) == {int}
        if of_counts and (value := long_sum(operation, tuple(x))) is not None:
            sums.append(value * Real(c))
        else:
            groups = by_multiplicity(Counter(x))
            short += [(c * times, operation, xs, [parameter] * len(xs)) for times, xs in groups]
    return short, sums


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


def _list_x_log_x(logs: list[tuple[int, Value]], c: Value, values: Vector) -> None:
    for x in values:
        if x and type(x) is int:
            logs.append((x, c * x))
        elif x:
            logs += (int(x.numerator), c * x), (int(x.denominator), -c * x)
