"""What the three complexities need to know about a family of models and its data."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Generic, Protocol, SupportsIndex, TypeVar

from exactmdl.exact import CodeLength, InvalidInput, TooLarge

ModelKey = TypeVar("ModelKey", bound=Hashable)
Estimate = TypeVar("Estimate")


class Family(ABC, Generic[ModelKey, Estimate]):
    """Models of several sizes, bound to one set of data. Subclass it to supply your own.

    Pass each model's number of free parameters, by key, and the number of observations. `steps`
    is all that the predictive and semi-predictive complexities need. The nonpredictive one also
    needs `maximum_likelihood`, and the final estimate needs `estimate`. A `Complexity` records
    their answers when it is made, so a later change to the family does not reach it.

    >>> from fractions import Fraction
    >>> from exactmdl.complexity import Complexity
    >>> from exactmdl.exact import code_length
    >>> class Coin(Family):
    ...     def __init__(self, x):
    ...         super().__init__({"fair": 0, "biased": 1}, len(x))
    ...         self.x = x
    ...     def steps(self, key):
    ...         for t, bit in enumerate(self.x):
    ...             learned = Fraction(self.x[:t].count(bit) + 1, t + 2)
    ...             yield code_length("1/2" if key == "fair" else learned)
    >>> Complexity(Coin("1111111")).predictive.probability
    Fraction(3, 32)
    """

    def __init__(self, parameters: Mapping[ModelKey, int], observations: int) -> None:
        self.parameters = parameters
        self.observations = observations

    @abstractmethod
    def steps(self, key: ModelKey) -> Iterable[CodeLength]:
        """The code length of each observation in turn, fitted on those before it alone."""

    def maximum_likelihood(self, key: ModelKey) -> CodeLength:
        """The least of −log f(x) over the parameter values of this model."""
        raise self._missing("maximum_likelihood", "the nonpredictive complexity")

    def estimate(self, key: ModelKey) -> Estimate:
        """The parameter values of this model, fitted on all the data."""
        raise self._missing("estimate", "the final estimate")

    def length(self, key: ModelKey) -> CodeLength:
        """L(x|k) of (2.2), the sum of the steps. Override it where there is a closed form."""
        return sum(self.steps(key), CodeLength(nats=0))

    def _missing(self, method: str, purpose: str) -> InvalidInput:
        return InvalidInput(f"{type(self).__name__} needs a method {method}(key) for {purpose}.")


class PredictiveCode(Protocol):
    """The code of (2.5) on some models."""

    @property
    def leaders(self) -> Iterable[SupportsIndex]:
        """For each step, the place of the model whose past is shortest."""

    def steps(self) -> Iterator[CodeLength]:
        """The length that the leader gives each step."""

    def length(self) -> CodeLength:
        """Their sum."""


class Engine(Family[ModelKey, Estimate]):
    """One of the package's own families. Its answers never change, so they need no recording."""

    @abstractmethod
    def predictive_code(self, keys: Sequence[ModelKey]) -> PredictiveCode:
        """The predictive code on these models, of which the first wins a tie."""


@contextmanager
def enough_memory(work: str) -> Iterator[None]:
    """Raise TooLarge if the system refuses an array. Their sizes depend on the data's values."""
    try:
        yield
    except MemoryError:
        raise TooLarge(f"The memory ran out in {work}. Use fewer models or observations.") from None
