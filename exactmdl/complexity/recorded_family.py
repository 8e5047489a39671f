"""The answers of a user's family, recorded at once so that no later change can reach them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import TypeVar

from exactmdl.complexity.family import Engine, Estimate, Family, ModelKey, PredictiveCode
from exactmdl.exact import CodeLength, InvalidInput, brief
from exactmdl.inputs import Recording

T = TypeVar("T")
# Past this many steps in all, a family with a closed form is not asked for its steps until they
# are needed. That spares the seconds that the closed form was written to save.
_MANY_STEPS = 100_000
# Postponed steps are compared with the closed form to this many bits. A smaller change would pass,
# but a proof of equality could take far longer than the steps themselves.
_COMPARED_BITS = 256


class RecordedFamily(Engine[ModelKey, Estimate]):
    """A family as it stood when its complexity was asked for."""

    def __init__(
        self,
        family: Family[ModelKey, Estimate],
        parameters: Mapping[ModelKey, int],
        observations: int,
    ) -> None:
        super().__init__(parameters, observations)
        self._family = family
        has_closed_form = getattr(family.length, "__func__", None) is not Family.length
        self._postponed = has_closed_form and observations * len(parameters) > _MANY_STEPS
        if self._postponed:
            self._steps = Recording(self._checked_steps)
        else:
            self._steps = self._record(self._checked_steps)
        self._lengths = self._record(self._closed_form if has_closed_form else super().length)
        self._likelihoods = self._record(self._checked_likelihood)
        self._estimates = self._record(lambda key: _copied(family.estimate(key)))

    def steps(self, key: ModelKey) -> Iterator[CodeLength]:
        return iter(self._steps(key))

    def length(self, key: ModelKey) -> CodeLength:
        return self._lengths(key)

    def maximum_likelihood(self, key: ModelKey) -> CodeLength:
        return self._likelihoods(key)

    def estimate(self, key: ModelKey) -> Estimate:
        return _copied(self._estimates(key))

    def predictive_code(self, keys: Sequence[ModelKey]) -> PredictiveCode:
        from exactmdl.complexity.costs import LeadersCode, listed_lengths

        costs = listed_lengths([list(self.steps(key)) for key in keys])
        return LeadersCode(costs, len(keys), self.observations)

    def _record(self, method: Callable[[ModelKey], T]) -> Recording[T]:
        """Call a method on every key, and keep each answer or error until it is asked for."""
        recording = Recording(method)
        for key in self.parameters:
            recording.ask_now(key)
        return recording

    def _closed_form(self, key: ModelKey) -> CodeLength:
        return self._checked(self._family.length(key), "length", key)

    def _checked_likelihood(self, key: ModelKey) -> CodeLength:
        return self._checked(self._family.maximum_likelihood(key), "maximum_likelihood", key)

    def _checked_steps(self, key: ModelKey) -> list[CodeLength]:
        steps = [self._checked(step, "steps", key) for step in self._family.steps(key)]
        if len(steps) != self.observations:
            fault = f"{len(steps)} code lengths for {self.observations} observations"
        elif any(step.nats.is_infinite and step < 0 for step in steps):
            fault = "−∞, but a prediction's density must be finite"
        elif self._postponed and _differ(steps, self.length(key)):
            fault = "steps that do not add up to its earlier length. A family must not change"
        else:
            return steps
        raise InvalidInput(f"{self._call('steps', key)} gave {fault}.")

    def _checked(self, length: object, method: str, key: ModelKey) -> CodeLength:
        if not isinstance(length, CodeLength):
            raise InvalidInput(
                f"{self._call(method, key)} gave {brief(length)}, which is not a CodeLength. "
                "Turn a probability p into one with code_length(p)."
            )
        return length

    def _call(self, method: str, key: ModelKey) -> str:
        return f"{type(self._family).__name__}.{method}({brief(key)})"


def _differ(steps: Iterable[CodeLength], length: CodeLength) -> bool:
    """Whether the sum is seen to differ from the length. No proof of equality is needed."""
    whole = sum(steps, CodeLength(nats=0))
    if whole.nats.is_infinite or length.nats.is_infinite:
        return whole != length
    low, high = whole.nats.enclosure(_COMPARED_BITS)
    other_low, other_high = length.nats.enclosure(_COMPARED_BITS)
    return high < other_low or other_high < low


def _copied(estimate: T) -> T:
    """A copy of an estimate, which may be the family's own list or array."""
    with suppress(Exception):  # An estimate can be anything, and not everything can be copied.
        return deepcopy(estimate)
    return estimate
