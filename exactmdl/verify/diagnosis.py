"""The rule that gives a verdict."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from exactmdl.exact import ExactMDLError
from exactmdl.verify.answers import Answer, read_answer
from exactmdl.verify.quantity import Case, Quantity, Reading, Variant, compose, scale_of
from exactmdl.verify.sampling import ORDINARY, Arguments
from exactmdl.verify.tolerance import Tolerance

Key = TypeVar("Key")
Verdict: TypeAlias = Literal["correct", "convention", "inaccurate", "wrong"]
Answered: TypeAlias = Sequence[tuple[Case, Answer]]

# In units of n ulps of 1: ample for the rounding of a few terms near n ln n, up to n = 10^18.
CANCELLATION = 1024


class Diagnosis(NamedTuple):
    """A verdict, the conventions that errors are measured under, and the mistake if one fits.

    `where_finite` says that it is wrong only for want of a finite answer on an ordinary input.
    """

    verdict: Verdict
    reading: Reading
    mistake: Variant | None = None
    where_finite: bool = False


class Judge:
    """Compares answers with the exact values of a quantity's readings."""

    def __init__(self, quantity: Quantity, tolerance: Tolerance) -> None:
        self.quantity = quantity
        self.tolerance = tolerance._replace(decisions=quantity.returns in (bool, int))
        self._known: dict[tuple[Arguments, Reading], Answer] = {}

    def exact(self, arguments: Arguments, reading: Reading = ()) -> Answer:
        """The exact answer under a reading."""
        key = arguments, tuple(variant for variant in reading if variant.options)
        if key not in self._known:
            self._known[key] = read_answer(self.quantity.evaluate(*key))
        scaled = any(variant.scale is not None for variant in reading)
        return self._known[key].scaled(scale_of(reading)) if scaled else self._known[key]

    def diagnose(self, answered: Answered, declared: Reading) -> Diagnosis:
        """The first of these that holds:

        1. correct: the declared reading is met on every input.
        2. convention: another reading is.
        3. wrong: a known mistake fits every input.
        4. inaccurate: some reading is close on the whole ordinary region.
        5. wrong.

        A late answer turns 1 and 2 into inaccurate, and plays no other part.
        """
        readings = sorted(self.quantity.readings(), key=lambda reading: reading != declared)
        in_time = [pair for pair in answered if not pair[1].late]
        # Small inputs often fit by chance, so most readings fall sooner to the larger ones.
        everything = sorted(in_time, key=lambda pair: (pair[0].region != ORDINARY, -pair[0].size))
        ordinary = [pair for pair in everything if pair[0].region == ORDINARY] or everything
        if all(answer.failure for _, answer in ordinary):
            return Diagnosis("wrong", declared)
        for reading in readings:
            if self._meets(everything, reading):
                if len(in_time) < len(answered):
                    return Diagnosis("inaccurate", reading)
                return Diagnosis("correct" if reading == declared else "convention", reading)
        mistakes = [
            (reading, mistake)
            for reading in readings
            for mistake in self.quantity.mistakes
            if compose(reading, mistake)
        ]
        near = {m: d for m in mistakes if (d := self._deviation(ordinary, *m)) is not None}
        for mistaken in near:
            if self._meets(everything, *mistaken):
                return Diagnosis("wrong", *mistaken)
        close = {r: d for r in readings if (d := self._deviation(ordinary, r)) is not None}
        # A mistake may lose digits too. Then it is named only if no reading does as well.
        if near and not any(self._follows(everything, reading) for reading in close):
            while near:
                if self._follows(everything, *(mistaken := _closest(near))):
                    return Diagnosis("wrong", *mistaken)
                del near[mistaken]
        if close:
            return Diagnosis("inaccurate", _closest(close))
        some, every = (_finite(part) for part in (ordinary, everything))
        if 0 < len(some) < len(ordinary):
            close = {r: d for r in readings if (d := self._deviation(some, r)) is not None}
            if close and self._follows(every, reading := _closest(close)):
                return Diagnosis("wrong", reading, where_finite=True)
        return Diagnosis("wrong", declared)

    def _pairs(
        self, answered: Answered, reading: Reading, mistake: Variant | None
    ) -> Iterator[tuple[Answer, Answer]]:
        """Each answer with the one expected. Where a mistake gives NaN, any failure matches it."""
        for case, answer in answered:
            if mistake is None:
                yield answer, self.exact(case.arguments, reading)
                continue
            try:
                expected = self.exact(case.arguments, (*reading, mistake))
            except ExactMDLError:
                continue  # The mistake has no value here, so it predicts nothing.
            if not (expected.failure and answer.failure):
                yield answer, expected

    def _meets(self, answered: Answered, reading: Reading, mistake: Variant | None = None) -> bool:
        return all(self.tolerance.passes(*p) for p in self._pairs(answered, reading, mistake))

    def _follows(
        self, answered: Answered, reading: Reading, mistake: Variant | None = None
    ) -> bool:
        """Whether every answer is close, or no further off than cancellation would leave it."""
        noise = self.quantity.cancels * CANCELLATION * self.tolerance.epsilon
        for case, answer in answered:
            lenient = self.tolerance._replace(abs_tol=self.tolerance.abs_tol + noise * case.size)
            if not all(
                lenient.is_close(*p) for p in self._pairs([(case, answer)], reading, mistake)
            ):
                return False
        return True

    def _deviation(
        self, answered: Answered, reading: Reading, mistake: Variant | None = None
    ) -> float | None:
        """The worst deviation, or None if some answer is not close."""
        worst = 0.0
        for pair in self._pairs(answered, reading, mistake):
            if (deviation := self.tolerance.deviation(*pair)) is None:
                return None
            worst = max(worst, deviation)
        return worst


def _finite(answered: Answered) -> Answered:
    return [
        (case, answer)
        for case, answer in answered
        if not answer.failure and not any(number.is_infinite for number in answer.numbers)
    ]


def _closest(deviations: dict[Key, float]) -> Key:
    """The first that is about as close as any, so that noise earns no convention its name."""
    least = min(deviations.values())
    return next(key for key, deviation in deviations.items() if deviation <= 2 * least)
