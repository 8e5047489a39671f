"""Faults that give the right answer to another question: another input, or another quantity."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.slips import Slip, slips_of
from exactmdl.verify.errors.evidence import spread
from exactmdl.verify.errors.measuring import Judge
from exactmdl.verify.inputs import kinds
from exactmdl.verify.inputs.arguments import Arguments, mapped, put
from exactmdl.verify.inputs.space import MOVE_ERRORS, Space
from exactmdl.verify.quantities import all_quantities
from exactmdl.verify.quantities.quantity import Quantity, Reading

InputEdit = Callable[[Arguments], Arguments]
Arrangement = Callable[[list[float], list[float]], list[float]]  # Of the exact and returned lists.

# A candidate is tried on so many of the smallest faults, and on a few from all of them. Each row
# costs an exact value, which is slow on a large input.
SAMPLE, AMONG_SMALLEST = 60, 300
LARGE_SAMPLE = 8
PASSES = 400  # A rounded input is tried on so many passes too, since few of them can refute it.
# The share of the rows on which the other question must have an answer. With less, an edit that
# mostly leaves the domain could fit the rest by chance.
LEAST_SHARE = 1 / 3
MATCH_ULPS = 64  # The function has roundings of its own, on the other input too.
# A fault counts only if it is well beyond that, or an edit that changes nothing would fit.
LEAST_ULPS = 4 * MATCH_ULPS
FEWEST_ANSWERS = 3  # Some edit or other gives any one or two constants.
LIMIT_DIGITS = 1, 3  # A limit in the code is a short decimal near the edge of the faults.
# The logarithm of an integer below 2^64 has up to 6 bits before the point. That leaves about so
# many after it, in binary64 and in binary32.
DOUBLE_LOG_BITS, SINGLE_LOG_BITS = 46, 18
WRAPPED_BITS = 32, 31, 16, 8  # The widths of the integers that an argument may be cut to.


class Substitution(NamedTuple):
    """Another question, to which the function gives the exact answer.

    cause       the report's word for it
    edit        the report's text for it
    edits       changes to the input, one of which gives the answer on each row
    quantity    the other quantity, if it is one
    arrange     what becomes of an exact list, given the one that was returned
    is_partial  whether on some rows the other question has no answer to compare
    """

    cause: str
    edit: str
    edits: Sequence[InputEdit]
    quantity: Quantity | None = None
    arrange: Arrangement | None = None
    is_partial: bool = False


def _in_proportion(exact: list[float], returned: list[float]) -> list[float]:
    """Scale the exact list to the sum of the returned one. A sum of 0 gives NaNs."""
    total = math.fsum(exact)
    if total == 0:
        return [math.nan] * len(exact)
    return [x * math.fsum(returned) / total for x in exact]


ARRANGEMENTS: dict[str, Arrangement] = {
    "in reverse order": lambda exact, returned: exact[::-1],
    "in sorted order": lambda exact, returned: sorted(exact),
    "in proportion, but with another sum": _in_proportion,
    "in all entries but the first": lambda exact, returned: returned[:1] + exact[1:],
    "in all entries but the last": lambda exact, returned: exact[:-1] + returned[-1:],
}


def _limits(faults: Faults) -> list[float]:
    """Return where the faults begin or end on each settable axis, and round numbers nearby."""
    evidence = faults.evidence
    rows = faults.rows
    limits: list[float] = []
    for axis, (low, high) in evidence.space.spans.items():
        column = evidence.column(axis)
        values = [column[row] for row in rows]
        if type(high) is not int:
            edges = {min(values), max(values)} - {low, high}
            limits += [float(f"{float(edge):.{d}g}") for edge in edges for d in LIMIT_DIGITS]
        elif min(values) > 1:
            first = min(values)
            power_of_2 = 2 ** (first.bit_length() - 1)
            power_of_10 = 10 ** (len(str(first)) - 1)
            limits += [first - 1, first, power_of_2, power_of_10]
    return [*dict.fromkeys(limits)]


def _slipped_alone(i: int, slip: Slip, arguments: Arguments) -> Arguments:
    return put(arguments, i, slip.change(arguments[i]))


def _slipped_together(places: list[int], slip: Slip, arguments: Arguments) -> Arguments:
    return tuple(slip.change(x) if i in places else x for i, x in enumerate(arguments))


def _symbols_seen(i: int, arguments: Arguments) -> Arguments:
    """Replace argument i, an alphabet, by the symbols that occur in the first argument."""
    return put(arguments, i, "".join(sorted(set(arguments[0]))))


def _rescaled(i: int, parts: Callable[[Any], int], power: int, arguments: Arguments) -> Arguments:
    """Multiply argument i by a power of the number of parts in the first argument."""
    return put(arguments, i, Fraction(arguments[i]) * Fraction(parts(arguments[0])) ** power)


def other_questions(faults: Faults) -> Iterator[Substitution]:
    """Yield the usual slips in an input, in the order of a result, and in the quantity."""
    quantity, space = faults.evidence.quantity, faults.evidence.space
    yield from _other_inputs(quantity, space, _limits(faults))
    if quantity.returns == list[float]:
        for text, arrange in ARRANGEMENTS.items():
            yield Substitution("other arrangement", text, [tuple], arrange=arrange)
    yield from _other_quantities(quantity, len(space.kinds))


def _other_inputs(quantity: Quantity, space: Space, limits: list[float]) -> Iterator[Substitution]:
    names = list(quantity.arguments)
    for i, (x, kind) in enumerate(zip(names, space.kinds, strict=False)):
        for slip in slips_of(kind, x, limits):
            label = f"for {slip.text} in place of {x}"
            yield Substitution(slip.cause, label, [partial(_slipped_alone, i, slip)])
            if partners := space.partners(i):  # Lists of one length may slip together.
                together = partial(_slipped_together, [i, *partners], slip)
                yield Substitution(slip.cause, label, [together])
        edits: dict[str, InputEdit] = {}
        if i > 0 and quantity.arguments[x] is str:
            edits["the symbols seen"] = partial(_symbols_seen, i)
        if isinstance(kind, kinds.AnyFloat) and quantity.is_counted:
            for text, parts in _part_counts(space.kinds[0], names[0]).items():
                edits[f"{x} / {text}"] = partial(_rescaled, i, parts, -1)
                edits[f"{x} * {text}"] = partial(_rescaled, i, parts, 1)
        for text, edit in edits.items():
            yield Substitution("other input", f"for {text} in place of {x}", [edit])


def _other_quantities(quantity: Quantity, arity: int) -> Iterator[Substitution]:
    """Yield each quantity with the same type of result that takes the first of these arguments."""
    types = list(quantity.arguments.values())[:arity]
    for other in all_quantities():
        if other is quantity or other.returns != quantity.returns:
            continue
        takes = list(other.arguments.values())
        if takes == types[: len(takes)]:
            leading = itemgetter(slice(len(takes)))
            yield Substitution("other quantity", f"of {other.signature}", [leading], other)


def _part_counts(kind: kinds.Kind[Any], name: str) -> dict[str, Callable[[Any], int]]:
    """Return the numbers of parts among which a prior's weight may be shared, by their text."""
    counts: dict[str, Callable[[Any], int]] = {f"len({name})": len}
    if isinstance(kind, kinds.Table):
        counts[f"len({name}[0])"] = lambda table: len(table[0])
        counts[f"(len({name}) * len({name}[0]))"] = lambda table: len(table) * len(table[0])
    return counts


def _integers(change: Callable[[int], int]) -> InputEdit:
    """Return the edit that makes this change to every integer in an input."""
    return partial(mapped, lambda x: change(x) if type(x) is int else x)


def _nearby(bits: int) -> list[InputEdit]:
    """Return edits to the furthest integers that a logarithm of so many bits cannot tell apart."""
    return [_integers(lambda x: x + (x >> bits)), _integers(lambda x: x - (x >> bits))]


def rounded_inputs(format: str) -> Iterator[Substitution]:
    """Yield the ways in which a right formula gets another integer than it was given."""
    as_double = _integers(lambda x: int(float(x)))
    yield Substitution("large integers", "for the nearest double to each integer", [as_double])
    narrow = "large integers" if format == "binary32" else "narrower floats"
    as_single = _integers(lambda x: int(np.float32(x)))
    yield Substitution(narrow, "for the nearest binary32 to each integer", [as_single])
    text = "for a nearby integer, as when a floating-point logarithm rounds across a step"
    yield Substitution("rounding", text, _nearby(DOUBLE_LOG_BITS))
    in_single = "rounding" if format == "binary32" else "narrower floats"
    yield Substitution(in_single, text, _nearby(SINGLE_LOG_BITS))
    for bits in WRAPPED_BITS:
        wrapped = _integers(partial(lambda modulus, x: x % modulus, 2**bits))
        yield Substitution("overflow", f"for each integer modulo 2^{bits}", [wrapped])


def _matches(faults: Faults, judge: Judge, substitution: Substitution, rows: Sequence[int]) -> int:
    """Count the rows on which it gives the function's answer, or return 0 if it gives another."""
    evidence, reading = faults.evidence, faults.reading
    if judge is not evidence.judge:  # Another quantity shares only the unit and the sign.
        reading = tuple(variant for variant in reading if not variant.options)
    noise = faults.noise(faults.errors)
    matched = 0
    for row in rows:
        returned = list(map(float, evidence.answers[row].values))
        candidates = list(_values(judge, reading, substitution, evidence.inputs[row]))
        if not candidates or not evidence.answers[row].is_finite:
            continue
        if substitution.arrange:
            candidates = [substitution.arrange(values, returned) for values in candidates]
        if not any(_near(returned, values, noise[row], judge.epsilon) for values in candidates):
            return 0
        matched += 1
    return matched


def _values(
    judge: Judge, reading: Reading, substitution: Substitution, arguments: Arguments
) -> Iterator[list[float]]:
    """Yield the exact answer to each edit of the input that has one."""
    for edit in substitution.edits:
        try:
            edited = edit(arguments)
        except (*MOVE_ERRORS, TypeError):  # A list that goes with this one may be of another type.
            continue
        if judge.unscaled(edited, reading):
            yield list(map(float, judge.exact(edited, reading).values))


def _near(returned: list[float], exact: list[float], noise: float, epsilon: float) -> bool:
    return len(returned) == len(exact) and all(
        math.isclose(x, y, rel_tol=MATCH_ULPS * epsilon, abs_tol=2 * noise)
        for x, y in zip(returned, exact, strict=True)
    )


@np.errstate(all="ignore")
def find_substitution(
    faults: Faults, candidates: Iterator[Substitution], on_passes_too: bool = False
) -> Substitution | None:
    """Return the first candidate that gives the function's answers on a sample of the faults."""
    evidence, own = faults.evidence, faults.evidence.judge
    clear = faults.visible().only(lambda: faults.errors.relative > LEAST_ULPS * own.epsilon)
    rows = evidence.cheapest(clear.rows)
    if not rows:
        return None
    # Most candidates fail at once, unless the first rows are the least ones, which fit by chance.
    sample = spread(rows[:AMONG_SMALLEST], SAMPLE)[::-1] + spread(rows, LARGE_SAMPLE)
    answers = {tuple(map(float, evidence.answers[row].values)) for row in sample}
    passes: list[list[int]] = []  # Samples of them, each of which it must match too.
    if own.tolerance.decisions:  # With so few answers to give, the faults alone say little.
        passes.append(spread(evidence.cheapest(evidence.simplest(faults.errors.close)), SAMPLE))
    elif len(answers) < FEWEST_ANSWERS:
        return None
    if on_passes_too:
        passes.append(spread(evidence.cheapest(evidence.simplest(faults.right)), PASSES))
    for candidate in candidates:
        judge = Judge(candidate.quantity, own.tolerance) if candidate.quantity else own
        matched = _matches(faults, judge, candidate, sample)
        if matched < LEAST_SHARE * len(sample):
            continue
        if all(_matches(faults, judge, candidate, some) for some in passes if some):
            return candidate._replace(is_partial=matched < len(sample))
    return None
