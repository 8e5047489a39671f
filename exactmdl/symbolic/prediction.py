"""The six rules on a class of i.i.d. models whose rows and weights are expressions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import sympy
from sympy.logic.boolalg import Boolean

from exactmdl.exact import InvalidInput, brief
from exactmdl.inputs import Alphabet, AlphabetLike, Symbol, read_each
from exactmdl.models import read_history
from exactmdl.models.rows import list_rows
from exactmdl.prediction.classes.members import name_members
from exactmdl.prediction.rules import read_rule
from exactmdl.symbolic import arguments
from exactmdl.symbolic.arguments import Expression, SymbolicVector
from exactmdl.symbolic.functions import quotient


def _at_most_one(entries: tuple[Expression, ...], name: str) -> tuple[Expression, ...]:
    """Return the entries, unless their sum is a number above 1."""
    whole = sympy.expand(sum(entries))
    if whole.is_Rational and whole > 1:
        raise InvalidInput(f"{name} must sum to at most 1, but the sum is {brief(whole)}.")
    return entries


def read_row(row: SymbolicVector, alphabet: Alphabet, name: str) -> tuple[Expression, ...]:
    """Read a probability for each symbol."""
    return _at_most_one(read_each(arguments.probability, row, name, alphabet), name)


def _ranks_no_lower(
    model: tuple[Expression, Expression], other: tuple[Expression, Expression]
) -> Boolean:
    """Return the condition that a model's score, and then its weight, is at least the other's."""
    score, weight = model
    other_score, other_weight = other
    wins_ties = weight >= other_weight
    if wins_ties is sympy.true:
        return score >= other_score
    return (score > other_score) | ((score >= other_score) & wins_ties)


class _Evidence(NamedTuple):
    """A class of i.i.d. models after a history with these counts.

    It offers what the rules of `prediction.rules` ask of a class, as expressions.
    """

    rows: Sequence[Sequence[Expression]]
    weights: Sequence[Expression]
    counts: Sequence[int]

    def after(self, a: int) -> "_Evidence":
        """Return the class after one more symbol, whose index is a."""
        counts = list(self.counts)
        counts[a] += 1
        return self._replace(counts=counts)

    def likelihoods(self) -> list[Expression]:
        return [sympy.Mul(*map(pow, row, self.counts)) for row in self.rows]

    def scores(self) -> list[Expression]:
        """Return w ν(x) for each model."""
        return [w * nu for w, nu in zip(self.weights, self.likelihoods(), strict=True)]

    def mixture(self) -> Expression:
        return sympy.Add(*self.scores())

    def two_part(self) -> Expression:
        scores = self.scores()
        return sympy.Max(*scores, evaluate=all(score.is_number for score in scores))

    def of_selected(self, values: Sequence[Expression]) -> Expression:
        """Of one value for each model, return that of the selected model, case by case.

        It is the model with the largest score, then weight, then the smallest index.
        """
        ranks = list(zip(self.scores(), self.weights, strict=True))
        # A model is selected if no earlier one is, and no later one beats it.
        conditions = [
            sympy.And(*(_ranks_no_lower(rank, later) for later in ranks[i + 1 :]))
            for i, rank in enumerate(ranks)
        ]
        return sympy.Piecewise(*zip(values, conditions, strict=True))

    def likelihood(self) -> Expression:
        return self.of_selected(self.likelihoods())

    def selected_row(self) -> list[Expression]:
        impossible = False if self.is_possible() else sympy.Eq(self.mixture(), 0)
        row = map(self.of_selected, zip(*self.rows, strict=True))
        return [sympy.Piecewise((0, impossible), (q, True)) for q in row]

    def is_possible(self) -> bool:
        """Whether some model gives the history a chance, whatever numbers are put in."""
        return any(nu.is_number and nu != 0 for nu in self.likelihoods())


def predict(
    rows: Iterable[SymbolicVector] | Mapping[Any, SymbolicVector],
    weights: SymbolicVector,
    history: Iterable[Symbol],
    rule: str,
    *,
    alphabet: AlphabetLike | None = None,
) -> dict[Symbol, Expression]:
    """Return a rule's prediction for each symbol. Ties go to the larger weight, then the first.

    A quotient whose denominator may vanish is written `quotient(p, q)`, which is 0 there.

    >>> theta, w = sympy.symbols("theta w")
    >>> predict([[1 - theta, theta], ["1/2", "1/2"]], [w, 1 - w], "1", "bayes")[1]
    (theta**2*w - w/4 + 1/4)/(theta*w - w/2 + 1/2)
    """
    definition = read_rule(rule)
    _, members, shares = name_members(rows, weights, "rows")
    symbols, unread = list_rows(members, alphabet, "rows")
    models = [read_row(row, symbols, f"rows[{i}]") for i, row in enumerate(unread)]
    prior = _at_most_one(read_each(arguments.positive, shares, "weights", len(models)), "weights")
    x = read_history(history, symbols)
    here = _Evidence(models, prior, [x.count(a) for a in symbols])
    after = [here.after(a) for a in range(len(symbols))]
    if definition.joint is None:
        numerators = here.selected_row()
        denominator = sympy.S.One
    else:
        numerators = [definition.joint(evidence) for evidence in after]
        denominator = definition.joint(here)
    if definition.normalized:
        denominator = sum(numerators)
    if here.is_possible() and not definition.normalized:  # The denominator cannot be 0.
        row = [q / denominator for q in numerators]
    else:
        row = [quotient(q, denominator) for q in numerators]
    return dict(zip(symbols, row, strict=True))
