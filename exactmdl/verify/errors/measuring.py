"""The errors of a batch of answers, as arrays.

Each exact value is enclosed once, in two doubles and a radius. Doubles then decide which answers
pass, and those that they leave in doubt are compared exactly.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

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

AnswerAt = Callable[[int], tuple[Arguments, Answer]]

MOST_TIES = 100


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
    """An entry for each input. In a list, `signed` and `exact` are those of the largest error.

    ulps, absolute   upper bounds on the error
    relative         the error as a share of the exact value, or of 1 where that is 0
    close            exactly whether the error is within the tolerance's bounds
    passed           the same, or a finite error within the envelope if the tolerance allows that
    signed           returned − exact, which is infinite for a failure
    exact            NaN where the reading has no value; such an input neither passes nor fails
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
        return abs(self.signed)

    @property
    def compared(self) -> Mask:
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
        """Where it is not within this much noise either."""
        return self.off & ~(self.gap <= noise)

    def joined(self, other: "BatchErrors") -> "BatchErrors":
        return BatchErrors._make(map(np.concatenate, zip(self, other, strict=True)))

    def of(self, rows: Mask | Sequence[int]) -> "BatchErrors":
        return BatchErrors._make(column[rows] for column in self)


class Judge:
    """Compares answers with the exact values of a quantity's readings."""

    def __init__(self, quantity: Quantity, tolerance: Tolerance) -> None:
        self.quantity, self.epsilon = quantity, float(tolerance.epsilon)
        self.tolerance = tolerance._replace(decisions=quantity.returns in (bool, int))
        self._bounds = [*map(as_double, (tolerance.max_ulps, tolerance.rel_tol, tolerance.abs_tol))]
        self._known: dict[tuple[Arguments, Reading], Answer | None] = {}

    def unscaled(self, arguments: Arguments, reading: Reading = ()) -> Answer | None:
        """The exact answer before the reading's unit and sign, or None if there is none.

        Only a known mistake may have a NaN for its answer.
        """
        key = arguments, tuple(variant for variant in reading if variant.options)
        if key not in self._known:
            try:
                answer = read_answer(self.quantity.evaluate(*key))
                is_value = not answer.failure or any(v in self.quantity.mistakes for v in reading)
                self._known[key] = answer if is_value else None
            except InexactReference:
                raise
            except Exception:  # A user's reference may refuse an input in any way.
                self._known[key] = None
        return self._known[key]

    def exact(self, arguments: Arguments, reading: Reading = ()) -> Answer:
        """The exact answer under a reading. If there is none, the reference raises its reason."""
        answer = self.unscaled(arguments, reading)
        answer = answer or read_answer(self.quantity.evaluate(arguments, reading))
        scaled = any(variant.scale is not None for variant in reading)
        return answer.scaled(scale_of(reading)) if scaled else answer

    def with_values(self, cases: Sequence[Case], reading: Reading) -> list[Case]:
        """Those of these cases in the quantity's domain that have a value under the reading."""
        # A closed form lacks one only for empty counts, and its values will be found in bulk.
        sure = self.quantity.bulk and not any(variant.options for variant in reading)
        return [c for c in cases if (sure and c.size) or self.unscaled(c.arguments, reading)]

    def trials(
        self,
        errors: BatchErrors,
        reading: Reading,
        cases: Sequence[Case],
        answers: Sequence[Answer],
    ) -> tuple[Trial, ...]:
        """The errors, one object for each input."""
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
        """The errors of these answers."""
        envelope = np.full(len(inputs), np.nan)
        if self.quantity.returns == list[float] and inputs:
            errors = self._of_lists(inputs, answers, reading)
        else:
            exact = Ball(*np.full((3, len(inputs)), np.nan))
            for rows, columns in batches(inputs) if self.quantity.bulk else ():
                if found := in_bulk(self.quantity, columns, reading):
                    exact[rows] = found
                    envelope[rows] = bulk_envelopes(
                        self.quantity, columns, found.high, self.epsilon
                    )
            rows = _places(np.isnan(exact.high))
            exact[rows] = as_ball([self._enclosed(inputs[i], reading)[0] for i in rows])
            errors = self._compare(single_numbers(answers), exact)
        for i in _places(np.isnan(errors.ulps)):
            self._settle(errors, i, inputs[i], answers[i], reading)
        known = np.isfinite(errors.exact)
        rows = _places(np.isnan(envelope) & known)
        # A narrower envelope is enough for an error that lies within it.
        for quantity in dict.fromkeys([self.quantity.at_first_look, self.quantity]):
            others = [inputs[i] for i in rows]
            envelope[rows] = envelopes(quantity, others, errors.exact[rows], self.epsilon)
            rows = _places(errors.beyond(envelope))
        for i in _places(np.isinf(envelope) & np.isinf(errors.signed)):
            envelope[i] = np.inf if answers[i].gave_out else 0
        return self._with_envelope(errors, np.where(known, envelope, 0))

    @np.errstate(all="ignore")
    def bulk_errors(
        self, columns: Sequence[Any], returned: Any, reading: Reading = ()
    ) -> BatchErrors:
        """The same, given an array for each argument, with one input a row."""
        returned = np.asarray(returned)

        def row(i: int) -> Arguments:
            return tuple(frozen(column[i]) for column in columns)

        plain = returned.ndim == 1 and returned.dtype.kind == "f" and returned.itemsize <= 8
        shared = [float(column[0]) if column.dtype.kind == "f" else column for column in columns]
        uniform = all(x is c or np.all(x == c) for x, c in zip(shared, columns, strict=True))
        exact = in_bulk(self.quantity, shared, reading) if plain and uniform else None
        if exact is None:
            answers = list(map(read_answer, returned.tolist()))
            return self.errors([row(i) for i in range(len(returned))], answers, reading)
        errors = self._compare(Ball(returned.astype(float)), exact)
        for i in _places(np.isnan(errors.ulps)):
            self._settle(errors, i, row(i), read_answer(returned[i]), reading)
        envelope = bulk_envelopes(self.quantity, shared, errors.exact, self.epsilon)
        return self._with_envelope(errors, envelope)

    def _with_envelope(self, errors: BatchErrors, envelope: Doubles) -> BatchErrors:
        errors = errors._replace(passed=errors.close.copy(), envelope=envelope)
        if self.tolerance.rounding:
            errors.passed[errors.is_rounding] = True
        return errors

    def _enclosed(self, arguments: Arguments, reading: Reading) -> list[Triple]:
        values = self.exact(arguments, reading).values if self.unscaled(arguments, reading) else ()
        return list(map(enclosed, values)) or [UNENCLOSED]

    def _of_lists(
        self, inputs: Sequence[Arguments], answers: Sequence[Answer], reading: Reading
    ) -> BatchErrors:
        returned, exact, starts = list[Triple](), list[Triple](), [0]
        for arguments, answer in zip(inputs, answers, strict=True):
            values = self._enclosed(arguments, reading)
            comparable = len(values) == len(answer.values)
            returned += map(enclosed, answer.values) if comparable else [UNENCLOSED]
            exact += values if comparable else [UNENCLOSED]
            starts.append(len(exact))
        each, firsts = self._compare(as_ball(returned), as_ball(exact)), starts[:-1]
        worst = [
            a + int(np.argmax(each.absolute[a:b])) for a, b in zip(firsts, starts[1:], strict=True)
        ]
        return each.of(worst)._replace(
            ulps=np.maximum.reduceat(each.ulps, firsts),
            relative=np.maximum.reduceat(each.relative, firsts),
            close=np.logical_and.reduceat(each.close, firsts),
        )

    def _compare(self, returned: Ball, exact: Ball) -> BatchErrors:
        """The errors of single numbers. `ulps` is NaN where they are in doubt."""
        tolerance, format = self.tolerance, FLOAT_FORMATS[self.tolerance.format]
        high, low = returned.high - exact.high, returned.low - exact.low
        signed, size = high + low, abs(exact.high)
        gap, doubt = abs(signed), (abs(high) + abs(low)) * ROUNDED + returned.radius + exact.radius
        mantissa, exponent = np.frexp(np.where(size == 0, 1, size))
        on_edge = (mantissa == 0.5) & (size > 0)
        binade = exponent - 1 - (on_edge & (exact.low * exact.high < 0))
        ulp = np.ldexp(1.0, np.maximum(binade, format.emin) - format.precision + 1)
        max_ulps, rel_tol, abs_tol = self._bounds
        bound = np.maximum(np.maximum(max_ulps * ulp, rel_tol * size), abs_tol)
        if tolerance.decisions:
            close, upper = gap == 0, np.where(gap == 0, 0, np.inf)
            settled, ulp = np.isfinite(gap) & (doubt <= gap / 2), np.ones(len(gap))
        else:
            upper = gap + doubt
            lost = LEAST_NORMAL * (1 + size)  # A subnormal tolerance is rounded by more.
            close = upper <= np.maximum(bound * (1 - ROUNDED) - lost, 0)
            if max_ulps < 1:  # A float of the format within half an ulp is correctly rounded.
                narrow = returned.high.astype(f"float{tolerance.format[-2:]}")
                stored = (narrow == returned.high) & (returned.low == 0) & (returned.radius == 0)
                close |= stored & (size > 0) & (upper < ulp / 2)
            far = gap - doubt > np.maximum(bound * (1 + ROUNDED) + lost, ulp / 2)
            # A round value may be exactly that, with no error at all, or lie in either binade.
            is_round = on_edge | ((size < 2.0**30) & (size * 1024 % 1 == 0))
            unsure = is_round & (abs(exact.low) <= exact.radius) & (exact.radius > 0)
            settled = (close | far) & ~unsure & (upper < HUGE) & (size < 2.0**format.emax)
        ulps = np.where(settled, upper / ulp, np.nan)
        relative, no_envelope = upper / np.where(size == 0, 1, size), np.zeros(len(gap))
        return BatchErrors(
            ulps, upper, relative, close, close, signed, exact.high.copy(), no_envelope
        )

    def _settle(
        self, errors: BatchErrors, i: int, arguments: Arguments, answer: Answer, reading: Reading
    ) -> None:
        """Put the exact comparison in place i. A mistake that predicts a NaN fits any failure."""
        if self.unscaled(arguments, reading) is None:
            ulps, absolute, close, signed, value = 0.0, 0.0, False, 0.0, math.nan
        elif not (exact := self.exact(arguments, reading)).is_finite and not answer.is_finite:
            close = bool(exact.failure) or self.tolerance.passes(answer, exact)
            ulps = absolute = signed = 0.0 if close else math.inf
            value = HUGE
        else:
            ulps, absolute, position = self.tolerance.error(answer, exact)
            close = ulps <= self.tolerance.max_ulps or self.tolerance.passes(answer, exact)
            signed, value = _difference(answer, exact, position)
        errors.ulps[i], errors.absolute[i], errors.close[i] = ulps, absolute, close
        errors.signed[i], errors.exact[i] = signed, value
        errors.relative[i] = ulps if ulps in (0, math.inf) else abs(signed) / (abs(value) or 1)

    def tighten(
        self, errors: BatchErrors, row: AnswerAt, reading: Reading, known: float = 0
    ) -> None:
        """Make exact each upper bound that may be the worst error and exceed a `known` one."""
        ulps = errors.ulps
        above = np.flatnonzero(ulps > known)
        for count, i in enumerate(above[np.argsort(-ulps[above], kind="stable")].tolist()):
            # A constant error ties on a whole range of inputs. Its bound is then as good.
            if ulps[i] <= known * (1 + 2**-45 * (count >= MOST_TIES)):
                return
            self._settle(errors, i, *row(i), reading)
            known = max(known, float(ulps[i]))


def _difference(answer: Answer, exact: Answer, position: int) -> tuple[float, float]:
    """Returned − exact, and exact. Both are scaled down if doubles cannot hold them."""
    if not exact.is_finite or not exact.values:
        return math.inf, HUGE
    if failure_of(answer, exact):
        return math.inf, min(max(max(map(float, exact.values), key=abs), -HUGE), HUGE)
    value = exact.numbers[position]
    scale = HUGE / abs(value) if abs(value) > HUGE else Real(1)
    signed = float((answer.numbers[position] - value) * scale)
    return min(max(signed, -4 * HUGE), 4 * HUGE), float(value * scale)


def _places(mask: Mask) -> list[int]:
    places: list[int] = np.flatnonzero(mask).tolist()
    return places
