"""Evaluating a formula on exact numbers, which are ints and flint's rationals, as a Real."""

from collections import Counter

from exactmdl.codes.long_sums import SUMS, long_sum
from exactmdl.codes.shtarkov import nml_sum
from exactmdl.codes.terms import Formula, Operation, Term, Value, Vector
from exactmdl.codes.vectors import by_multiplicity
from exactmdl.exact import LN2, LOG_PI, CodeLength, Real, limits, log, total
from exactmdl.exact.forms import GAMMA, Form, add_logs, add_term

# A term with more counts than this is searched for repeats. On a few, the search saves too little.
_LONG = 32
# Each count stores a copy of its parameter. Past one word, their size is checked against a limit.
_LONG_PARAMETER = 2**64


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
        terms, others = _merge_repeats(terms)
    for c, operation, x, a in terms:
        if operation == "log_rising":
            _add_log_rising(form, c, x, a)
        elif operation == "x_log_x":
            _append_x_log_x(logs, c, x)
        elif operation == "x_log_y":
            pairs = zip(x, a, strict=True)
            others += (log(Real(y)) * Real(c * weight) for weight, y in pairs if weight)
        else:
            others.append(_single_term(operation, x, a) * Real(c))
    if logs:
        add_logs(form, logs)
    value = total([Real._of(form), *others]) if others else Real._of(form)
    return value if formula.divisor is None else value / Real(formula.divisor)


def _single_term(operation: Operation, x: Vector, a: Vector) -> Real:
    """Evaluate an operation that is no sum over a vector."""
    if operation == "log":
        return log(Real(*x))
    if operation == "log_nml_sum":
        return log(nml_sum(*x, *a))
    return LN2 + LOG_PI + 1  # ln 2πe


def _merge_repeats(terms: list[Term]) -> tuple[list[Term], list[Real]]:
    """Rewrite the long terms so that each distinct x occurs once, with its multiplicity.

    Return the terms, and apart from them the values of the sums that have too many distinct x.
    """
    short: list[Term] = []
    alike: dict[tuple[Value, Operation, Value], list[Value]] = {}
    for c, operation, x, a in terms:
        if len(x) <= _LONG or (a and a.count(a[0]) < len(a)):  # Few x, or their parameters differ.
            short.append((c, operation, x, a))
        else:
            parameter = a[0] if a else 1
            alike.setdefault((c, operation, parameter), []).extend(x)
    sums = []
    for (c, operation, parameter), x in alike.items():
        is_sum_over_counts = operation in SUMS and parameter == 1 and set(map(type, x)) == {int}
        value = long_sum(operation, tuple(x)) if is_sum_over_counts else None
        if value is not None:
            sums.append(value * Real(c))
        else:
            groups = by_multiplicity(Counter(x))
            short += [(c * times, operation, xs, [parameter] * len(xs)) for times, xs in groups]
    return short, sums


def _add_log_rising(form: Form, c: Value, counts: Vector, shifts: Vector) -> None:
    """Add c Σ (ln Γ(a + n) − ln Γ(a)) to a normal form, for the counts n and the shifts a = p/q."""
    assert len(counts) == len(shifts)
    a = None
    for i, n in enumerate(counts):
        if n:
            if shifts[i] is not a:  # They are mostly one object, which is then taken apart once.
                a = shifts[i]
                p, q = int(a.numerator), int(a.denominator)
                if p + q > _LONG_PARAMETER:
                    limits.FORM_BITS.check((len(form) + len(counts)) * (p + q).bit_length())
            if q > 1 or p + n > 2:  # Γ(1) = Γ(2) = 1
                add_term(form, (GAMMA, (p + q * n, q), 0), c)
            if q > 1 or p > 2:
                add_term(form, (GAMMA, (p, q), 0), -c)


def _append_x_log_x(logs: list[tuple[int, Value]], c: Value, values: Vector) -> None:
    """Append c Σ x ln x to `logs`, as pairs of an integer and the coefficient of its logarithm."""
    for x in values:
        if x and type(x) is int:
            logs.append((x, c * x))
        elif x:
            logs += (int(x.numerator), c * x), (int(x.denominator), -c * x)
