"""Faults that give the right answer to another question: another input, or another quantity."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.diagnosis.slips import slips_of
from exactmdl.verify.errors.evidence import spread
from exactmdl.verify.errors.measuring import Judge
from exactmdl.verify.inputs import kinds
from exactmdl.verify.inputs.arguments import Arguments, mapped, put
from exactmdl.verify.inputs.space import UNSUITED
from exactmdl.verify.quantities import all_quantities
from exactmdl.verify.quantities.quantity import Quantity, Reading

InputEdit = Callable[[Arguments], Arguments]
Arrangement = Callable[[list[float], list[float]], list[float]]

ALL_ROWS, LARGE_ROWS, PASSES = 60, 8, 400
LEAST_SHARE = 1 / 3  # of the rows, on which the other question must have an answer
MATCH_ULPS = 64


class Substitution(NamedTuple):
    """On each row, the answer is that of one of the `edits` of the input. `edit` names them.

    It may be that of another `quantity`, or be a list that is `arrange`d, given the one returned.
    It `is_partial` if on some rows the other question has no answer to compare.
    """

    cause: str
    edit: str
    edits: Sequence[InputEdit]
    quantity: Quantity | None = None
    arrange: Arrangement | None = None
    is_partial: bool = False


ARRANGEMENTS: dict[str, Arrangement] = {
    "in reverse order": lambda exact, returned: exact[::-1],
    "in sorted order": lambda exact, returned: sorted(exact),
    "in proportion, but with another sum": lambda exact, returned: [
        x * math.fsum(returned) / (math.fsum(exact) or math.nan) for x in exact
    ],
    "in all entries but the first": lambda exact, returned: returned[:1] + exact[1:],
    "in all entries but the last": lambda exact, returned: exact[:-1] + returned[-1:],
}


def _limits(faults: Faults) -> list[Any]:
    """Where the faults begin or end on each axis that can be set, and round numbers near that."""
    evidence, rows, limits = faults.evidence, faults.rows, list[Any]()
    for axis, (low, high) in evidence.space.spans.items():
        values = [evidence.column(axis)[row] for row in rows]
        if type(high) is int and (first := min(values)) > 1:
            limits += [first - 1, first, 2 ** (first.bit_length() - 1), 10 ** (len(str(first)) - 1)]
        elif type(high) is not int:
            edges = {min(values), max(values)} - {low, high}
            limits += [float(f"{float(edge):.{d}g}") for edge in edges for d in (1, 3)]
    return [*dict.fromkeys(limits)]


def _alone(i: int, change: Callable[[Any], Any], arguments: Arguments) -> Arguments:
    return put(arguments, i, change(arguments[i]))


def _together(places: list[int], change: Callable[[Any], Any], arguments: Arguments) -> Arguments:
    return tuple(change(x) if i in places else x for i, x in enumerate(arguments))


def _seen(i: int, arguments: Arguments) -> Arguments:
    return put(arguments, i, "".join(sorted(set(arguments[0]))))


def _shared(i: int, parts: Callable[[Any], int], power: int, arguments: Arguments) -> Arguments:
    return put(arguments, i, Fraction(arguments[i]) * Fraction(parts(arguments[0])) ** power)


def other_questions(faults: Faults) -> Iterator[Substitution]:
    """The usual slips in an input, in the order of a result, and in the choice of a quantity."""
    quantity, space, limits = faults.evidence.quantity, faults.evidence.space, _limits(faults)
    names = list(quantity.arguments)
    for i, (x, kind) in enumerate(zip(names, space.kinds, strict=False)):
        for text, change, cause in slips_of(kind, x, limits):
            label = f"for {text} in place of {x}"
            yield Substitution(cause, label, [partial(_alone, i, change)])
            if partners := space.partners(i):
                yield Substitution(cause, label, [partial(_together, [i, *partners], change)])
        edits: dict[str, InputEdit] = {}
        if i and quantity.arguments[x] is str:
            edits["the symbols seen"] = partial(_seen, i)
        if isinstance(kind, kinds.AnyFloat) and quantity.is_counted:
            for text, parts in _shares(space.kinds[0], names[0]).items():
                edits[f"{x} / {text}"] = partial(_shared, i, parts, -1)
                edits[f"{x} * {text}"] = partial(_shared, i, parts, 1)
        for text, edit in edits.items():
            yield Substitution("other input", f"for {text} in place of {x}", [edit])
    if quantity.returns == list[float]:
        for text, arrange in ARRANGEMENTS.items():
            yield Substitution("other arrangement", text, [tuple], arrange=arrange)
    types = list(quantity.arguments.values())[: len(space.kinds)]
    for other in all_quantities():
        takes = list(other.arguments.values())
        if (
            other is not quantity
            and other.returns == quantity.returns
            and takes == types[: len(takes)]
        ):
            first = partial(lambda count, a: a[:count], len(takes))
            yield Substitution("other quantity", f"of {other.signature}", [first], other)


def _shares(kind: kinds.Kind, name: str) -> dict[str, Callable[[Any], int]]:
    """The numbers of parts among which a prior's weight may be shared."""
    shares: dict[str, Callable[[Any], int]] = {f"len({name})": len}
    if isinstance(kind, kinds.Table):
        shares[f"len({name}[0])"] = lambda table: len(table[0])
        shares[f"(len({name}) * len({name}[0]))"] = lambda table: len(table) * len(table[0])
    return shares


def _integers(change: Callable[[int], int]) -> InputEdit:
    return partial(mapped, lambda x: change(x) if type(x) is int else x)


def _nearby(bits: int) -> list[InputEdit]:
    """A logarithm of so many bits cannot tell an integer from these."""
    return [_integers(lambda x: x + (x >> bits)), _integers(lambda x: x - (x >> bits))]


def rounded_inputs(format: str) -> Iterator[Substitution]:
    """The ways in which a right formula gets another integer than it was given."""
    as_double = _integers(lambda x: int(float(x)))
    yield Substitution("large integers", "for the nearest double to each integer", [as_double])
    narrow = "large integers" if format == "binary32" else "narrower floats"
    as_single = _integers(lambda x: int(np.float32(x)))
    yield Substitution(narrow, "for the nearest binary32 to each integer", [as_single])
    text = "for a nearby integer, as when a floating-point logarithm rounds across a step"
    yield Substitution("rounding", text, _nearby(46))
    yield Substitution("rounding" if format == "binary32" else "narrower floats", text, _nearby(18))
    for bits in 32, 31, 16, 8:
        wrapped = _integers(partial(lambda modulus, x: x % modulus, 2**bits))
        yield Substitution("overflow", f"for each integer modulo 2^{bits}", [wrapped])


def _matches(faults: Faults, judge: Judge, substitution: Substitution, rows: Sequence[int]) -> int:
    """On how many rows it gives the function's answer, or 0 if on some it gives another."""
    evidence, reading = faults.evidence, faults.reading
    if judge is not evidence.judge:
        reading = tuple(variant for variant in reading if not variant.options)
    noise, matched = faults.noise(faults.errors), 0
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
    for edit in substitution.edits:
        try:
            edited = edit(arguments)
        except (*UNSUITED, TypeError):  # A list that goes with this one may be of another type.
            continue
        if judge.unscaled(edited, reading):
            yield list(map(float, judge.exact(edited, reading).values))


def _near(returned: list[float], exact: list[float], noise: float, epsilon: float) -> bool:
    pairs = zip(returned, exact, strict=False)
    close = (math.isclose(x, y, rel_tol=MATCH_ULPS * epsilon, abs_tol=2 * noise) for x, y in pairs)
    return len(returned) == len(exact) and all(close)


@np.errstate(all="ignore")
def find_substitution(
    faults: Faults, candidates: Iterator[Substitution], on_passes_too: bool = False
) -> Substitution | None:
    """The first that gives the function's answer on a sample of the faults, small and large."""
    evidence, own = faults.evidence, faults.evidence.judge
    # Near the noise, an edit that changes nothing would fit.
    is_plain = lambda: faults.errors.relative > 4 * MATCH_ULPS * own.epsilon  # noqa: E731
    rows = evidence.cheapest(faults.visible().only(is_plain).rows)
    # Most candidates fail at once, unless the first rows are the least ones, which fit by chance.
    sample = spread(rows[:300], ALL_ROWS)[::-1] + spread(rows, LARGE_ROWS)
    answers = {tuple(map(float, evidence.answers[row].values)) for row in sample}
    passes: list[list[int]] = []  # Samples of them, each of which it must match too.
    if own.tolerance.decisions:  # With so few answers to give, the faults alone say little.
        passes.append(spread(evidence.cheapest(evidence.simplest(faults.errors.close)), ALL_ROWS))
    elif len(answers) < 3:
        return None  # Some edit or other gives a constant.
    if not rows:
        return None
    if on_passes_too:
        passes.append(spread(evidence.cheapest(evidence.simplest(faults.right)), PASSES))
    for candidate in candidates:
        judge = Judge(candidate.quantity, own.tolerance) if candidate.quantity else own
        if (matched := _matches(faults, judge, candidate, sample)) < LEAST_SHARE * len(sample):
            continue
        if all(_matches(faults, judge, candidate, some) for some in passes if some):
            return candidate._replace(is_partial=matched < len(sample))
    return None
