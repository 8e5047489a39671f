"""How much of the truth's probability a member is sure to match: a c with w ν(x) ≥ c μ(x)."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flint import arb

from exactmdl.exact import limits, to_fmpq
from exactmdl.models import Model, Predictor, State
from exactmdl.prediction.engine.problem import true_row


class FixedMember(NamedTuple):
    """A model that can no longer change, its weight, and whether it was equal to the truth."""

    model: Model
    weight: Fraction
    is_truth: bool


def dominance(truth: Predictor, members: Sequence[FixedMember], horizon: int, known: arb) -> arb:
    """Return a c for all strings up to the horizon, no less than the `known` one. It may be 0."""
    for model, weight, is_truth in members:
        if is_truth:
            share = arb(1)
        else:
            least, _ = model.entry_range(horizon)
            share = arb(to_fmpq(least)) ** horizon
            if share == 0 and known == 0:  # Only then is a search of the states worth its cost.
                share = _least_ratio(truth, model, horizon)
            share *= to_fmpq(model.mass)
        known = known.max(share * to_fmpq(weight)).lower()
    return known


def _least_ratio(truth: Predictor, model: Model, horizon: int) -> arb:
    """The least ν(x)/μ(x), without the mass of ν. It never rises with the length of x."""
    layer: dict[tuple[State, State], arb] = {(truth.start, model.start): arb(1)}
    visits = 0
    for _ in range(horizon):
        visits += len(layer)
        limits.EXACT_VISITS.check(visits, "Try a shorter horizon.")
        before, layer = layer, {}
        for (true_state, state), ratio in before.items():
            rows = true_row(truth, true_state), model.checked_row(state)
            for symbol, p, q in zip(truth.alphabet, *rows, strict=True):
                if p and not q:
                    return arb(0)
                if p:
                    after = truth.step(true_state, symbol), model.step(state, symbol)
                    new = ratio * to_fmpq(q) / p
                    layer[after] = new.min(layer.get(after, new))
    return reduce(arb.min, layer.values())
