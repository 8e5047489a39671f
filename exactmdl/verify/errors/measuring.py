"""The errors of a batch of answers, as arrays.

Each exact value is enclosed once, in two doubles and a radius. Doubles then decide which answers
pass, and those that they leave in doubt are compared exactly. A *reading* is the reference under
some conventions, or under none.
"""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from exactmdl.exact import Real
from exactmdl.exact.float_mode import LEAST_NORMAL
from exactmdl.exact.rounding import FLOAT_FORMATS
from exactmdl.filters.balls import Ball, Doubles, Mask
from exactmdl.verify.errors.enclosures import (
    ROUNDED,
    UNENCLOSED,
    Triple,
    as_ball,
    batches,
    enclosed,
    in_bulk,
    single_numbers,
)
from exactmdl.verify.errors.envelope import HUGE, as_double, bulk_envelopes, envelopes
from exactmdl.verify.errors.tolerance import Tolerance
from exactmdl.verify.inputs.arguments import Arguments, frozen
from exactmdl.verify.inputs.regions import Case
from exactmdl.verify.quantities.quantity import Quantity, Reading, scale_of
from exactmdl.verify.references.float_detection import InexactReference
from exactmdl.verify.subjects.answers import Answer, failure_of, read_answer

AnswerAt = Callable[[int], tuple[Arguments, Answer]]  # The input and the answer in a row.

# A constant error ties on a whole range of inputs, and to compare them all exactly would be slow.
# After so many, a bound within this share of the worst error counts as that error. It is well
# above ROUNDED, the share that a bound adds to an error for its own roundings.
MOST_TIES = 100
TIE_MARGIN = 2**-45
# An exact value is *round* if it is a power of 2, or a multiple of 1/1024 below 2^30. Such a double
# has at most 40 bits, so an irrational value seldom rounds to one and few rows are sent to the
# exact comparison for nothing.
ROUND_DENOMINATOR = 1024
LARGEST_ROUND = 2.0**30
# A difference is clipped to this. It exceeds that of any two values within ±HUGE, and is finite.
LARGEST_DIFFERENCE = 4 * HUGE


class Trial(NamedTuple):
    """One input and the error on it, rounded up. `failure` is an exception or the like.

    `envelope` is the absolute error that rounding explains there.
    """

    region: str
    arguments: Arguments
    size: int
    ulps: float
    absolute: float
    passed: bool
    failure: str | None
    envelope: float = 0.0


class BatchErrors(NamedTuple):
    """The errors of many answers, as arrays with an entry for each input.

    For an answer that is a list, `signed` and `exact` are those of its largest error.

    ulps, absolute   upper bounds on the error
    relative         the error as a share of the exact value, or of 1 where that is 0
    close            exactly whether the error is within the tolerance's bounds
    passed           the same, or a finite error within the envelope if the tolerance allows that
    signed           returned − exact, which is infinite for a failure
    exact            NaN where the reading has no value; such an input neither passes nor fails
    envelope         the absolute error that rounding explains
    """

    ulps: Doubles
    absolute: Doubles
    relative: Doubles
    close: Mask
    passed: Mask
    signed: Doubles
    exact: Doubles
    envelope: Doubles

    @property
    def gap(self) -> Doubles:
        """The distance from the exact value."""
        return abs(self.signed)

    @property
    def compared(self) -> Mask:
        """Where there is an exact value."""
        return ~np.isnan(self.exact)

    @property
    def failed(self) -> Mask:
        return self.compared & ~self.passed

    @property
    def off(self) -> Mask:
        """Where the error is not within the tolerance's bounds."""
        return self.compared & ~self.close

    @property
    def is_rounding(self) -> Mask:
        """Where a finite answer was compared, and its error is within the envelope."""
        rounding: Mask = self.compared & np.isfinite(self.gap) & (self.gap <= self.envelope)
        return rounding

    def beyond(self, noise: Doubles) -> Mask:
        """Return where the error is within neither the tolerance's bounds nor this noise."""
        return self.off & ~(self.gap <= noise)

    def joined(self, other: "BatchErrors") -> "BatchErrors":
        return BatchErrors._make(map(np.concatenate, zip(self, other, strict=True)))

    def of(self, rows: Mask | Sequence[int]) -> "BatchErrors":
        return BatchErrors._make(column[rows] for column in self)


class Judge:
    """Compares answers with the exact values of a quantity's readings."""

    def __init__(self, quantity: Quantity, tolerance: Tolerance) -> None:
        self.quantity = quantity
        self.epsilon = float(tolerance.epsilon)
        self.tolerance = tolerance._replace(decisions=quantity.returns in (bool, int))
        self._bounds = [*map(as_double, (tolerance.max_ulps, tolerance.rel_tol, tolerance.abs_tol))]
        self._known: dict[tuple[Arguments, Reading], Answer | None] = {}

    def unscaled(self, arguments: Arguments, reading: Reading = ()) -> Answer | None:
        """Return the exact answer before the reading's unit and sign, or None if there is none.

        Only a known mistake may have a NaN for its answer.
        """
        key = arguments, tuple(variant for variant in reading if variant.options)
        if key not in self._known:
            try:
                answer = read_answer(self.quantity.evaluate(*key))
                if answer.failure and not any(v in self.quantity.mistakes for v in reading):
                    self._known[key] = None
                else:
                    self._known[key] = answer
            except InexactReference:
                raise
            except Exception:  # A user's reference may refuse an input in any way.
                self._known[key] = None
        return self._known[key]

    def exact(self, arguments: Arguments, reading: Reading = ()) -> Answer:
        """Return the exact answer under a reading. If there is none, the reference raises why."""
        answer = self.unscaled(arguments, reading)
        if answer is None:
            answer = read_answer(self.quantity.evaluate(arguments, reading))
        is_scaled = any(variant.scale is not None for variant in reading)
        return answer.scaled(scale_of(reading)) if is_scaled else answer

    def with_values(self, cases: Sequence[Case], reading: Reading) -> list[Case]:
        """Return those of these cases that have an exact value under the reading."""
        if self.quantity.bulk and not any(variant.options for variant in reading):
            # A closed form lacks one only for empty counts, and its values will be found in bulk.
            return [case for case in cases if case.size or self.unscaled(case.arguments, reading)]
        return [case for case in cases if self.unscaled(case.arguments, reading)]

    def trials(
        self,
        errors: BatchErrors,
        reading: Reading,
        cases: Sequence[Case],
        answers: Sequence[Answer],
    ) -> tuple[Trial, ...]:
        """Return the errors as one object for each input."""
        columns = errors.ulps, errors.absolute, errors.passed, errors.envelope
        rows = zip(cases, answers, *(column.tolist() for column in columns), strict=True)
        trials = []
        for case, answer, ulps, absolute, passed, envelope in rows:
            failure = None
            if not passed and ulps == math.inf:
                failure = failure_of(answer, self.exact(case.arguments, reading))
            region, arguments, size, _ = case
            trials.append(Trial(region, arguments, size, ulps, absolute, passed, failure, envelope))
        return tuple(trials)

    @np.errstate(all="ignore")
    def errors(
        self, inputs: Sequence[Arguments], answers: Sequence[Answer], reading: Reading = ()
    ) -> BatchErrors:
        """Return the errors of these answers."""
        if self.quantity.returns == list[float] and inputs:
            errors = self._compare_lists(inputs, answers, reading)
            envelope = np.full(len(inputs), np.nan)
        else:
            exact, envelope = self._enclose_all(inputs, reading)
            errors = self._compare(single_numbers(answers), exact)
        for i in _places(np.isnan(errors.ulps)):
            self._compare_exactly(errors, i, inputs[i], answers[i], reading)
        known = np.isfinite(errors.exact)
        rows = _places(np.isnan(envelope) & known)
        # A narrower envelope is enough for an error that lies within it.
        for quantity in dict.fromkeys([self.quantity.with_cheap_terms, self.quantity]):
            others = [inputs[i] for i in rows]
            envelope[rows] = envelopes(quantity, others, errors.exact[rows], self.epsilon)
            rows = _places(errors.beyond(envelope))
        # Even an infinite envelope explains only those failures that arithmetic can cause.
        for i in _places(np.isinf(envelope) & np.isinf(errors.signed)):
            envelope[i] = np.inf if answers[i].is_arithmetic_failure else 0
        return self._with_envelope(errors, np.where(known, envelope, 0))

    @np.errstate(all="ignore")
    def bulk_errors(
        self, columns: Sequence[NDArray[Any]], returned: ArrayLike, reading: Reading = ()
    ) -> BatchErrors:
        """Return the errors, given an array for each argument, with one input a row."""
        results = np.asarray(returned)

        def input_at(i: int) -> Arguments:
            return tuple(frozen(column[i]) for column in columns)

        fits_doubles = results.dtype.kind == "f" and results.itemsize <= np.dtype(float).itemsize
        # A float is a parameter, which `arrays` takes only if it is the same in every row.
        shared = [float(column[0]) if column.dtype.kind == "f" else column for column in columns]
        is_uniform = all(x is c or np.all(x == c) for x, c in zip(shared, columns, strict=True))
        exact = None
        if results.ndim == 1 and fits_doubles and is_uniform:
            exact = in_bulk(self.quantity, shared, reading)
        if exact is None:
            answers = list(map(read_answer, results.tolist()))
            return self.errors([input_at(i) for i in range(len(results))], answers, reading)
        errors = self._compare(Ball(results.astype(float)), exact)
        for i in _places(np.isnan(errors.ulps)):
            self._compare_exactly(errors, i, input_at(i), read_answer(results[i]), reading)
        envelope = bulk_envelopes(self.quantity, shared, errors.exact, self.epsilon)
        return self._with_envelope(errors, envelope)

    def _with_envelope(self, errors: BatchErrors, envelope: Doubles) -> BatchErrors:
        errors = errors._replace(passed=errors.close.copy(), envelope=envelope)
        if self.tolerance.rounding:
            errors.passed[errors.is_rounding] = True
        return errors

    def _enclose_all(self, inputs: Sequence[Arguments], reading: Reading) -> tuple[Ball, Doubles]:
        """Return the exact values, and the envelopes of those found in bulk. The rest are NaN."""
        exact = Ball(*np.full((3, len(inputs)), np.nan))
        envelope = np.full(len(inputs), np.nan)
        if self.quantity.bulk:
            for rows, columns in batches(inputs):
                if found := in_bulk(self.quantity, columns, reading):
                    exact[rows] = found
                    envelope[rows] = bulk_envelopes(
                        self.quantity, columns, found.high, self.epsilon
                    )
        rows = _places(np.isnan(exact.high))
        exact[rows] = as_ball([self._enclose(inputs[i], reading)[0] for i in rows])
        return exact, envelope

    def _enclose(self, arguments: Arguments, reading: Reading) -> list[Triple]:
        """Enclose each number of one exact answer. The list is never empty."""
        if self.unscaled(arguments, reading) is None:
            return [UNENCLOSED]
        return list(map(enclosed, self.exact(arguments, reading).values)) or [UNENCLOSED]

    def _compare_lists(
        self, inputs: Sequence[Arguments], answers: Sequence[Answer], reading: Reading
    ) -> BatchErrors:
        """Compare the entries of all the lists at once, and give each list its worst error."""
        returned: list[Triple] = []
        exact: list[Triple] = []
        starts: list[int] = []
        for arguments, answer in zip(inputs, answers, strict=True):
            starts.append(len(exact))
            values = self._enclose(arguments, reading)
            if len(values) == len(answer.values):
                returned += map(enclosed, answer.values)
                exact += values
            else:
                returned.append(UNENCLOSED)
                exact.append(UNENCLOSED)
        each = self._compare(as_ball(returned), as_ball(exact))
        spans = pairwise([*starts, len(exact)])
        worst = [start + int(np.argmax(each.absolute[start:end])) for start, end in spans]
        return each.of(worst)._replace(
            ulps=np.maximum.reduceat(each.ulps, starts),
            relative=np.maximum.reduceat(each.relative, starts),
            close=np.logical_and.reduceat(each.close, starts),
        )

    def _compare(self, returned: Ball, exact: Ball) -> BatchErrors:
        """Return the errors of single numbers, from doubles. `ulps` is NaN where in doubt."""
        high, low = returned.high - exact.high, returned.low - exact.low
        signed = high + low
        gap = abs(signed)
        # The true distance lies within this of the gap.
        doubt = (abs(high) + abs(low)) * ROUNDED + returned.radius + exact.radius
        size = abs(exact.high)
        if self.tolerance.decisions:
            close = gap == 0
            upper = np.where(close, 0, np.inf)
            settled = np.isfinite(gap) & (doubt <= gap / 2)
            ulps = np.where(settled, upper, np.nan)
        else:
            upper = gap + doubt
            lower = gap - doubt
            close, ulps = self._apply_bounds(returned, exact, size, lower, upper)
        return BatchErrors(
            ulps=ulps,
            absolute=upper,
            relative=upper / np.where(size == 0, 1, size),
            close=close,
            passed=close,
            signed=signed,
            exact=exact.high.copy(),
            envelope=np.zeros(len(gap)),
        )

    def _apply_bounds(
        self, returned: Ball, exact: Ball, size: Doubles, lower: Doubles, upper: Doubles
    ) -> tuple[Mask, Doubles]:
        """Return which errors are surely within the tolerance, and each in ulps or NaN if in doubt.

        Each error lies from `lower` to `upper`. `size` is the magnitude of the exact value.
        """
        format = FLOAT_FORMATS[self.tolerance.format]
        mantissa, exponent = np.frexp(np.where(size == 0, 1, size))
        is_power_of_2 = (mantissa == 0.5) & (size > 0)
        is_just_below = is_power_of_2 & (exact.low * exact.high < 0)
        binade = exponent - 1 - is_just_below
        ulp = np.ldexp(1.0, np.maximum(binade, format.emin) - format.precision + 1)

        max_ulps, rel_tol, abs_tol = self._bounds
        bound = np.maximum(np.maximum(max_ulps * ulp, rel_tol * size), abs_tol)
        lost = LEAST_NORMAL * (1 + size)  # A subnormal tolerance is rounded by more.
        close = upper <= np.maximum(bound * (1 - ROUNDED) - lost, 0)
        if max_ulps < 1:  # A float of the format within half an ulp is correctly rounded.
            narrow = returned.high.astype(self.tolerance.format.replace("binary", "float"))
            stored = (narrow == returned.high) & (returned.low == 0) & (returned.radius == 0)
            close |= stored & (size > 0) & (upper < ulp / 2)
        far = lower > np.maximum(bound * (1 + ROUNDED) + lost, ulp / 2)

        # A round value may be exactly that, with no error at all, or lie in either binade.
        is_round = is_power_of_2 | ((size < LARGEST_ROUND) & (size * ROUND_DENOMINATOR % 1 == 0))
        unsure = is_round & (abs(exact.low) <= exact.radius) & (exact.radius > 0)
        settled = (close | far) & ~unsure & (upper < HUGE) & (size < 2.0**format.emax)
        return close, np.where(settled, upper / ulp, np.nan)

    def _compare_exactly(
        self, errors: BatchErrors, i: int, arguments: Arguments, answer: Answer, reading: Reading
    ) -> None:
        """Compare one answer in exact arithmetic, and write the result into row i of `errors`."""
        exact = self.exact(arguments, reading) if self.unscaled(arguments, reading) else None
        if exact is None:
            close = False
            ulps = absolute = signed = 0.0
            value = math.nan
        elif not exact.is_finite and not answer.is_finite:
            # A known mistake that predicts a NaN fits any failure.
            close = bool(exact.failure) or self.tolerance.passes(answer, exact)
            ulps = absolute = signed = 0.0 if close else math.inf
            value = HUGE
        else:
            ulps, absolute, position = self.tolerance.error(answer, exact)
            close = ulps <= self.tolerance.max_ulps or self.tolerance.passes(answer, exact)
            signed, value = _difference(answer, exact, position)
        size = abs(value) if value != 0 else 1
        errors.ulps[i] = ulps
        errors.absolute[i] = absolute
        errors.relative[i] = ulps if ulps in (0, math.inf) else abs(signed) / size
        errors.close[i] = close
        errors.signed[i] = signed
        errors.exact[i] = value

    def tighten(
        self, errors: BatchErrors, answer_at: AnswerAt, reading: Reading, known: float = 0
    ) -> None:
        """Make exact each upper bound that may be the worst error and exceed a `known` one."""
        ulps = errors.ulps
        above = np.flatnonzero(ulps > known)
        largest_first = above[np.argsort(-ulps[above], kind="stable")]
        for count, i in enumerate(largest_first.tolist()):
            margin = TIE_MARGIN if count >= MOST_TIES else 0.0
            if ulps[i] <= known * (1 + margin):
                return
            self._compare_exactly(errors, i, *answer_at(i), reading)
            known = max(known, float(ulps[i]))


def _difference(answer: Answer, exact: Answer, position: int) -> tuple[float, float]:
    """Return the signed error and the exact value, both scaled down if doubles cannot hold them."""
    if not exact.is_finite or not exact.values:
        return math.inf, HUGE
    if failure_of(answer, exact):
        largest = max(map(float, exact.values), key=abs)
        return math.inf, _clipped(largest, HUGE)
    value = exact.numbers[position]
    scale = HUGE / abs(value) if abs(value) > HUGE else Real(1)
    signed = float((answer.numbers[position] - value) * scale)
    return _clipped(signed, LARGEST_DIFFERENCE), float(value * scale)


def _clipped(x: float, limit: float) -> float:
    return min(max(x, -limit), limit)


def _places(mask: Mask) -> list[int]:
    places: list[int] = np.flatnonzero(mask).tolist()
    return places
