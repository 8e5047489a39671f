"""Faults that give the right answer to another question: another input, or another quantity."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.triggers import Trigger
from exactmdl.verify.errors.evidence import spread
from exactmdl.verify.errors.measuring import Judge
from exactmdl.verify.inputs.arguments import Arguments, leaves
from exactmdl.verify.inputs.axes import put, refilled
from exactmdl.verify.quantities import all_quantities
from exactmdl.verify.quantities.quantity import Quantity, Reading

Edit = Callable[[Arguments], Arguments]
Edits = Iterator[tuple[str, Callable[[Any], Any]]]

FIRST_ROWS, ALL_ROWS = 3, 60


class Substitution(NamedTuple):
    """On each row, the answer is that of one of the `edits` of the input.

    It may be that of another `quantity`, or be a list that is `arrange`d, given the one returned.
    """

    cause: str
    text: str
    edits: Sequence[Edit]
    quantity: Quantity | None = None
    arrange: Callable[[list[float], list[float]], list[float]] | None = None


def _each(change: Callable[[Any], Any], value: Any) -> Any:
    return (
        refilled(value, list(map(change, leaves(value)))) if type(value) is tuple else change(value)
    )


def _integers(change: Callable[[int], int], arguments: Arguments) -> Arguments:
    return tuple(_each(lambda x: change(x) if type(x) is int else x, value) for value in arguments)


def _of_number(x: str, kind: type, limits: Sequence[float]) -> Edits:
    yield f"{x} + 1", lambda v: v + 1
    yield f"{x} - 1", lambda v: max(v - 1, 0)
    yield f"2 * {x}", lambda v: 2 * v
    for limit in map(kind, limits):
        yield f"min({x}, {limit})", partial(min, limit)
        yield f"max({x}, {limit})", partial(max, limit)
    for constant in (0, 1, 2, 3) if kind is int else (1.0, 0.5, 2.0, 10.0):
        yield f"{constant}", partial(lambda c, v: c, constant)
    if kind is not int:
        yield f"{x} / 2", lambda v: v / 2
        yield f"1 / {x}", lambda v: 1 / v
        yield f"1 - {x}", lambda v: 1 - v
        for digits in range(7):
            yield f"round({x}, {digits})", partial(lambda d, v: kind(round(float(v), d)), digits)
        yield f"int({x})", lambda v: kind(int(v))
        for k in range(3, 17):
            yield f"{x} + 1e-{k}", partial(lambda k, v: v + kind(10.0**-k), k)


def _of_list(x: str, limits: Sequence[int]) -> Edits:
    yield f"{x}[:-1]", lambda v: v[:-1]
    yield f"{x}[1:]", lambda v: v[1:]
    yield f"{x}[::-1]", lambda v: v[::-1]
    yield f"sorted({x})", lambda v: "".join(sorted(v)) if isinstance(v, str) else tuple(sorted(v))
    yield (
        f"{x} without its repeats",
        lambda v: v[:0].join(dict.fromkeys(v)) if isinstance(v, str) else tuple(dict.fromkeys(v)),
    )
    for limit in dict.fromkeys([*limits, 0, 1, 2]):
        yield f"{x}[:{limit}]", partial(lambda k, v: v[:k], limit)
        yield f"{x}[-{limit}:]", partial(lambda k, v: v[-k:], limit)


def _of_entries(x: str, limits: Sequence[int]) -> Edits:
    yield f"{x} with 1 added to each entry", partial(_each, lambda c: c + 1)
    yield f"{x} with 1 taken from each entry", partial(_each, lambda c: max(c - 1, 0))
    yield f"{x} with each entry doubled", partial(_each, lambda c: 2 * c)
    yield f"{x} with 1 for each 0", partial(_each, lambda c: c or 1)
    for limit in limits:
        yield f"{x} with each entry capped at {limit}", partial(_each, partial(min, limit))
        for step in -1, 1:
            change = partial(lambda k, s, c: c + s * (c > k), limit, step)
            yield f"{x} with {step} added to each entry above {limit}", partial(_each, change)
    yield f"{x} without its zeros", lambda v: tuple(filter(None, v))


def _of_table(x: str, limits: Sequence[int]) -> Edits:
    def turned(rows: Any) -> Any:
        return tuple(zip(*rows, strict=True))

    def by_columns(change: Callable[[Any], Any], rows: Any) -> Any:
        return turned(change(turned(rows)))

    yield f"{x} transposed", turned
    yield f"{x} without its empty rows", lambda v: tuple(filter(any, v))
    yield f"{x} without its empty columns", partial(by_columns, partial(filter, any))
    for text, change in _of_list("row", limits):
        if "[" in text:
            yield f"[{text} for row in {x}]", partial(by_columns, change)


def _alone(i: int, change: Callable[[Any], Any], arguments: Arguments) -> Arguments:
    return put(arguments, i, change(arguments[i]))


def _together(i: int, change: Callable[[Any], Any], arguments: Arguments) -> Arguments:
    """Lists that are as long as argument i change with it, as the rows of a data set do."""
    length = len(arguments[i])
    return tuple(change(x) if type(x) is tuple and len(x) == length else x for x in arguments)


def _seen(i: int, arguments: Arguments) -> Arguments:
    return put(arguments, i, "".join(sorted(set(arguments[0]))))


def _shared(i: int, parts: Callable[[Any], int], power: int, arguments: Arguments) -> Arguments:
    return put(arguments, i, Fraction(arguments[i]) * Fraction(parts(arguments[0])) ** power)


ARRANGEMENTS: dict[str, Callable[[list[float], list[float]], list[float]]] = {
    "in reverse order": lambda exact, returned: exact[::-1],
    "in sorted order": lambda exact, returned: sorted(exact),
    "in proportion, but with another sum": lambda exact, returned: [
        x * math.fsum(returned) / (math.fsum(exact) or math.nan) for x in exact
    ],
    "in all entries but the first": lambda exact, returned: returned[:1] + exact[1:],
    "in all entries but the last": lambda exact, returned: exact[:-1] + returned[-1:],
}


def other_questions(
    quantity: Quantity, arity: int, trigger: Trigger | None
) -> Iterator[Substitution]:
    """The usual slips in an input. The bounds of the trigger are tried as limits."""
    bounds = [c.text.split()[-1] for c in (trigger.conditions if trigger else ()) if c.axis]
    wholes = [int(b) + step for b in bounds if b.isdigit() for step in (-1, 0) if int(b) + step > 0]
    kinds = list(quantity.arguments.items())[:arity]
    for i, (x, kind) in enumerate(kinds):
        edits: list[tuple[str, Edit]] = []
        if kind in (int, float, Fraction):
            limits = wholes if kind is int else list(map(float, bounds))
            edits += [(text, partial(_alone, i, f)) for text, f in _of_number(x, kind, limits)]
        else:
            for apply in _alone, _together:
                edits += [(text, partial(apply, i, f)) for text, f in _of_list(x, wholes)]
            changes = [*_of_entries(x, wholes), *_of_table(x, wholes)] * (kind is not str)
            edits += [(text, partial(_alone, i, f)) for text, f in changes]
        if kind is str and i:
            edits.append(("the symbols seen", partial(_seen, i)))
        if kind is float and quantity.is_counted:
            name = kinds[0][0]
            shares: dict[str, Callable[[Any], int]] = {
                f"len({name})": len,
                "m": lambda t: len(t[0]),
            }
            shares[f"(len({name}) * m)"] = lambda t: len(t) * len(t[0])
            for text, parts in shares.items():
                edits += [
                    (f"{x} {s} {text}", partial(_shared, i, parts, p))
                    for s, p in (("/", -1), ("*", 1))
                ]
        for text, edit in edits:
            yield Substitution("other input", f"for {text} in place of {x}", [edit])
    if quantity.returns == list[float]:
        for text, arrange in ARRANGEMENTS.items():
            yield Substitution("other arrangement", text, [tuple], arrange=arrange)
    for other in all_quantities():
        takes = list(other.arguments.values())
        if (
            other is not quantity
            and other.returns == quantity.returns
            and takes == [k for _, k in kinds[: len(takes)]]
        ):
            first = partial(lambda count, a: a[:count], len(takes))
            yield Substitution("other quantity", f"of {other.signature}", [first], other)


def _nearby(bits: int) -> list[Edit]:
    """A logarithm of so many bits cannot tell an integer from these."""
    return [partial(_integers, partial(lambda s, x: x + s * (x >> bits), sign)) for sign in (1, -1)]


def rounded_inputs(format: str) -> Iterator[Substitution]:
    """The ways in which a right formula gets another integer than it was given."""
    as_double = partial(_integers, lambda x: int(float(x)))
    yield Substitution("large integers", "for the nearest double to each integer", [as_double])
    text = "for a nearby integer, as when a floating-point logarithm rounds across a step"
    yield Substitution("rounding", text, _nearby(46))
    yield Substitution("rounding" if format == "binary32" else "narrower floats", text, _nearby(18))
    for bits in 32, 31, 16, 8:
        wrapped = partial(_integers, partial(lambda modulus, x: x % modulus, 2**bits))
        yield Substitution("overflow", f"for each integer modulo 2^{bits}", [wrapped])


def _fits(faults: Faults, judge: Judge, substitution: Substitution, rows: Sequence[int]) -> bool:
    evidence, errors = faults.evidence, faults.errors
    reading = (
        faults.reading
        if judge is evidence.judge
        else tuple(v for v in faults.reading if not v.options)
    )
    noise, matched = faults.noise(errors), 0
    for row in rows:
        returned = list(map(float, evidence.answers[row].values))
        candidates = list(_values(judge, reading, substitution, evidence.inputs[row]))
        if not candidates or not evidence.answers[row].is_finite:
            continue
        if substitution.arrange:
            candidates = [substitution.arrange(values, returned) for values in candidates]
        if not any(_near(returned, values, noise[row], judge.epsilon) for values in candidates):
            return False
        matched += 1
    return 2 * matched >= len(rows)


def _values(
    judge: Judge, reading: Reading, substitution: Substitution, arguments: Arguments
) -> Iterator[list[float]]:
    for edit in substitution.edits:
        try:
            edited = edit(arguments)
        except (ArithmeticError, TypeError, ValueError, IndexError):  # It suits other types.
            continue
        if judge.unscaled(edited, reading):
            yield list(map(float, judge.exact(edited, reading).values))


def _near(returned: list[float], exact: list[float], noise: float, epsilon: float) -> bool:
    pairs = zip(returned, exact, strict=False)
    close = (math.isclose(x, y, rel_tol=64 * epsilon, abs_tol=2 * noise) for x, y in pairs)
    return len(returned) == len(exact) and all(close)


@np.errstate(all="ignore")
def find_substitution(faults: Faults, candidates: Iterator[Substitution]) -> Substitution | None:
    """The first that gives the function's answer on a sample of the faults."""
    rows, own = faults.rows, faults.evidence.judge
    first, sample = (
        spread(rows[:100], FIRST_ROWS + 1),
        spread(rows[:300], ALL_ROWS) + spread(rows, 8),
    )
    answers = {tuple(map(float, faults.evidence.answers[row].values)) for row in sample}
    if len(answers) < 3 < len(set(sample)) and not own.tolerance.decisions:
        return None  # Some edit or other gives a constant.
    if own.tolerance.decisions:  # With so few answers to give, it must match the passes too.
        sample += spread(faults.evidence.simplest(faults.errors.close), ALL_ROWS)
    for candidate in candidates:
        judge = Judge(candidate.quantity, own.tolerance) if candidate.quantity else own
        if _fits(faults, judge, candidate, first) and _fits(faults, judge, candidate, sample):
            return candidate
    return None
