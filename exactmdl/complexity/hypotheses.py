"""The universal test between two classes of models (Section 5)."""

from typing import Any, TypeAlias

from exactmdl.codes import HypothesisTest
from exactmdl.complexity.complexities import Complexity
from exactmdl.exact import CodeLength, InvalidInput, brief, log

Hypothesis: TypeAlias = Complexity[Any, Any] | CodeLength


def hypothesis_test(null: Hypothesis, alternative: Hypothesis) -> HypothesisTest:
    """D = l(alternative) − l(null) on the same data. The null stands when D ≥ 0.

    A hypothesis is a `Complexity`, or the `CodeLength` that one fixed code gives the data. A class
    that ranges over several parameter counts is charged its semi-predictive length. One with a
    single count pays no L*(k), only log m to name one of its m models.

    >>> from exactmdl.complexity import markov_complexity
    >>> c = markov_complexity("011" * 10, "01", 3)
    >>> hypothesis_test(c.among([0]), c.among([1, 2, 3])).accepts_null
    False
    """
    if (
        isinstance(null, Complexity)
        and isinstance(alternative, Complexity)
        and null.observations != alternative.observations
    ):
        raise InvalidInput(
            f"null codes {null.observations} observations and alternative "
            f"{alternative.observations}, but a test needs the same data on both sides."
        )
    return HypothesisTest(_length_under(null, "null"), _length_under(alternative, "alternative"))


def _length_under(hypothesis: Hypothesis, name: str) -> CodeLength:
    """Return the length that a hypothesis gives the data, with the cost of naming its model."""
    if isinstance(hypothesis, CodeLength):
        return hypothesis
    if not isinstance(hypothesis, Complexity):
        raise InvalidInput(
            f"{name} is {brief(hypothesis)}, but it must be a Complexity or a CodeLength."
        )
    sizes = hypothesis.parameters
    if len(set(sizes.values())) > 1:
        return hypothesis.semi_predictive
    return hypothesis.lengths[hypothesis.best] + CodeLength(nats=log(len(sizes)))
