"""The predictive, semi-predictive and nonpredictive complexities of any family (Section 2).

This computes `definitions.predictive_choices`, `definitions.semi_predictive` and
`definitions.nonpredictive`; tests/complexity/test_complexities.py holds it to them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from fractions import Fraction
from itertools import groupby
from typing import Generic, NamedTuple, Self

from exactmdl.codes import universal_length
from exactmdl.complexity.display import ReadOnlyDict, html_table
from exactmdl.complexity.family import (
    Engine,
    Estimate,
    Family,
    ModelKey,
    PredictiveCode,
    enough_memory,
)
from exactmdl.complexity.recorded_family import RecordedFamily
from exactmdl.complexity.two_part import parameter_cost
from exactmdl.exact import CodeLength, InvalidInput, brief, code_length, read_integer
from exactmdl.exact.caching import cached_property
from exactmdl.inputs import read_list
from exactmdl.models.immutable import Immutable


class Step(NamedTuple, Generic[ModelKey]):
    """One observation in the predictive code: its position, the model used and its cost."""

    time: int
    key: ModelKey
    length: CodeLength


class Complexity(Immutable, Generic[ModelKey, Estimate]):
    """The stochastic complexity of data under a `Family`, in its three forms.

    Each value is computed on first use. Ties go to the model with fewer parameters, and then to
    the one listed first. `keys` limits the choice to some of the family's models.

    >>> from exactmdl.complexity import markov_complexity
    >>> c = markov_complexity("0110110110110100", "01", 3)
    >>> c.best, c.lengths[c.best].probability, c.predictive.probability
    (3, Fraction(1, 8000), Fraction(1, 24000))
    >>> c.semi_predictive_key, f"{c.semi_predictive.bits:.4f}"
    (2, '18.6543')
    """

    family: Family[ModelKey, Estimate]
    _engine: Engine[ModelKey, Estimate]
    _sizes: Mapping[ModelKey, int]

    def __init__(
        self, family: Family[ModelKey, Estimate], keys: Iterable[ModelKey] | None = None
    ) -> None:
        if not isinstance(family, Family):
            raise InvalidInput(f"family={brief(family)} must be an instance of a Family subclass.")
        n = read_integer(family.observations, "observations")
        if not isinstance(family.parameters, Mapping):
            raise InvalidInput(
                f"parameters={brief(family.parameters)} must map each key to a parameter count."
            )
        chosen = family.parameters
        if keys is not None:
            listed = keys if isinstance(keys, Set | Mapping) else read_list(keys, "keys")
            wanted = {_known_key(key, chosen) for key in listed}
            chosen = {key: k for key, k in chosen.items() if key in wanted}
        if not chosen:
            raise InvalidInput("There is no model to choose from: give at least one key.")
        sizes = [(key, read_integer(k, f"parameters[{brief(key)}]")) for key, k in chosen.items()]
        by_size = ReadOnlyDict(sorted(sizes, key=lambda item: item[1]))
        self.family = family
        self._sizes = by_size
        self._engine = family if isinstance(family, Engine) else RecordedFamily(family, by_size, n)

    def __repr__(self) -> str:
        best = "None (no parameters)" if self.best is None else brief(self.best)
        return f"{type(self).__name__}(best={best}, length={self.lengths[self.best]!r})"

    def _repr_html_(self) -> str:
        rows = {key: (k, self.lengths[key]) for key, k in self._sizes.items()}
        return html_table(rows, self.ranking, self.ties, self.observations)

    def among(self, keys: Iterable[ModelKey]) -> Self:
        """The complexity of the same data when only these models may be used."""
        return type(self)(self._engine, keys)

    @property
    def observations(self) -> int:
        """n, the number of observations that are coded."""
        return self._engine.observations

    @property
    def parameters(self) -> Mapping[ModelKey, int]:
        """k, the number of free parameters, by key and from the fewest up."""
        return self._sizes

    @cached_property
    def lengths(self) -> Mapping[ModelKey, CodeLength]:
        """L(x|k) of (2.2), without L*(k), by key."""
        return ReadOnlyDict((key, self._engine.length(key)) for key in self._sizes)

    @cached_property
    def best(self) -> ModelKey:
        """k̂, the key of the shortest length."""
        return _shortest(self.lengths)

    @cached_property
    def ties(self) -> tuple[ModelKey, ...]:
        """Every key whose length is exactly the shortest, `best` first."""
        least = self.lengths[self.best]
        return tuple(key for key, length in self.lengths.items() if length == least)

    @cached_property
    def ranking(self) -> tuple[ModelKey, ...]:
        """Every key, from the shortest length to the longest."""
        return tuple(sorted(self.lengths, key=self.lengths.__getitem__))

    @cached_property
    def best_by_size(self) -> Mapping[int, ModelKey]:
        """For each number of parameters k, the key of the shortest length among its models."""
        groups = groupby(self._sizes, self._sizes.__getitem__)
        return ReadOnlyDict((k, min(keys, key=self.lengths.__getitem__)) for k, keys in groups)

    @cached_property
    def estimate(self) -> Estimate:
        """θ̂(n), the final estimate of the best model."""
        return self.estimate_at(self.best)

    def estimate_at(self, key: ModelKey) -> Estimate:
        """The final estimate of any model."""
        return self._engine.estimate(self._known(key))

    def steps(self, key: ModelKey) -> Iterator[CodeLength]:
        """The terms of L(x|k), one for each observation."""
        return iter(self._engine.steps(self._known(key)))

    @cached_property
    def predictive(self) -> CodeLength:
        """l_P of (2.5): each step is coded by the model with the shortest past."""
        return self._predictive_code.length()

    def trace(self) -> Iterator[Step[ModelKey]]:
        """The terms of the predictive complexity, each with the model that coded it."""
        code = self._predictive_code
        keys = list(self._sizes)
        chosen = enumerate(zip(code.leaders, code.steps(), strict=True))
        return (Step(time, keys[leader], length) for time, (leader, length) in chosen)

    @cached_property
    def semi_predictive_lengths(self) -> Mapping[ModelKey, CodeLength]:
        """L(x|k) + L*(k), for each key with k ≥ 1.

        Where m models share one k, naming one of them costs log m more, so that Kraft's
        inequality still holds.
        """
        preambles = {
            k: universal_length(k) + code_length(Fraction(1, models))
            for k, models in Counter(self._sizes.values()).items()
            if k
        }
        return ReadOnlyDict(
            (key, self.lengths[key] + preambles[k]) for key, k in self._sizes.items() if k
        )

    @cached_property
    def semi_predictive_key(self) -> ModelKey:
        """The key that the semi-predictive complexity chose."""
        if not self.semi_predictive_lengths:
            raise InvalidInput(
                "The semi-predictive code needs a model with at least one parameter, since L*(k) "
                "starts at k = 1. Use .lengths for a model with none."
            )
        return _shortest(self.semi_predictive_lengths)

    @property
    def semi_predictive(self) -> CodeLength:
        """l_SP of (2.4): the least of L(x|k) + L*(k) over k ≥ 1."""
        return self.semi_predictive_lengths[self.semi_predictive_key]

    @cached_property
    def nonpredictive_lengths(self) -> Mapping[ModelKey, CodeLength]:
        """−log(maximum likelihood) + (k/2) log n, by key."""
        return ReadOnlyDict(
            (key, self._engine.maximum_likelihood(key) + parameter_cost(k, self.observations))
            for key, k in self._sizes.items()
        )

    @cached_property
    def nonpredictive_key(self) -> ModelKey:
        """The key that the nonpredictive complexity chose."""
        return _shortest(self.nonpredictive_lengths)

    @property
    def nonpredictive(self) -> CodeLength:
        """l_NP of (2.7): the least of −log(maximum likelihood) + (k/2) log n over k ≥ 0."""
        return self.nonpredictive_lengths[self.nonpredictive_key]

    def _known(self, key: ModelKey) -> ModelKey:
        return _known_key(key, self._sizes)

    @cached_property
    def _predictive_code(self) -> PredictiveCode:
        with enough_memory("the predictive code"):
            return self._engine.predictive_code(list(self._sizes))


def _shortest(lengths: Mapping[ModelKey, CodeLength]) -> ModelKey:
    return min(lengths, key=lengths.__getitem__)


def _known_key(key: ModelKey, sizes: Mapping[ModelKey, int]) -> ModelKey:
    with suppress(TypeError):  # A key that cannot be hashed.
        if key in sizes:
            return key
    raise InvalidInput(f"key={brief(key)} names no model. The keys are {brief(list(sizes))}.")
