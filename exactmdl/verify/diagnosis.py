"""The rule that gives a verdict."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from exactmdl.exact import ExactMDLError, Real
from exactmdl.verify.answers import Answer, read_answer
from exactmdl.verify.quantity import Case, Quantity, Reading, Variant, compose, scale_of
from exactmdl.verify.sampling import ORDINARY, Arguments
from exactmdl.verify.tolerance import Tolerance

Key = TypeVar("Key")
Verdict: TypeAlias = Literal["correct", "convention", "inaccurate", "wrong"]
Answered: TypeAlias = Sequence[tuple[Case, Answer]]


class Diagnosis(NamedTuple):
    """A verdict, the conventions that errors are measured under, and the mistake if one fits."""

    verdict: Verdict
    reading: Reading
    mistake: Variant | None = None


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
        """
        readings = sorted(self.quantity.readings(), key=lambda reading: reading != declared)
        # Easy inputs often fit by chance, so most readings fall sooner to the larger ones.
        ordinary = [pair for pair in answered if pair[0].region == ORDINARY][::-1] or answered
        everything = [*ordinary, *answered]
        for reading in readings:
            if all(self.tolerance.passes(*pair) for pair in self._pairs(everything, reading)):
                return Diagnosis("correct" if reading == declared else "convention", reading)
        close = {r: d for r in readings if (d := self._deviation(ordinary, r)) is not None}
        # A mistake may lose digits too, but then it must be the only reading that comes close.
        loosely = all(self._deviation(everything, reading) is None for reading in close)
        mistaken = [
            (reading, mistake)
            for reading in readings
            for mistake in self.quantity.mistakes
            if compose(reading, mistake) and self._fits(everything, (*reading, mistake), True)
        ]
        for reading, mistake in mistaken:
            if self._fits(everything, (*reading, mistake), False):
                return Diagnosis("wrong", reading, mistake)
        if mistaken and loosely:
            deviations = {pair: self._deviation(ordinary, (*pair[0], pair[1])) for pair in mistaken}
            return Diagnosis("wrong", *_closest({k: d or Real(0) for k, d in deviations.items()}))
        return Diagnosis("inaccurate", _closest(close)) if close else Diagnosis("wrong", declared)

    def _pairs(self, answered: Answered, reading: Reading) -> Iterator[tuple[Answer, Answer]]:
        return ((answer, self.exact(case.arguments, reading)) for case, answer in answered)

    def _deviation(self, answered: Answered, reading: Reading) -> Real | None:
        """The worst deviation, or None if some answer is not close."""
        worst = Real(0)
        try:
            for pair in self._pairs(answered, reading):
                if (deviation := self.tolerance.deviation(*pair)) is None:
                    return None
                worst = max(worst, deviation)
        except ExactMDLError:
            return None
        return worst

    def _fits(self, answered: Answered, mistaken: Reading, loosely: bool) -> bool:
        """Whether every answer is the mistake's. Where that is NaN, any failure is."""
        agrees = self.tolerance.is_close if loosely else self.tolerance.passes
        for case, answer in answered:
            try:
                exact = self.exact(case.arguments, mistaken)
            except ExactMDLError:
                continue  # The mistake has no value here, so it predicts nothing.
            if not (answer.failure if exact.failure else agrees(answer, exact)):
                return False
        return True


def _closest(deviations: dict[Key, Real]) -> Key:
    """The first that is about as close as any, so that noise earns no convention its name."""
    least = min(deviations.values())
    return next(key for key, deviation in deviations.items() if deviation <= 2 * least)
