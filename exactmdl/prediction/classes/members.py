"""Reading the models of a class with their names and weights."""

from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

from exactmdl.exact import InvalidInput, Number, brief, read_probability
from exactmdl.inputs import in_order, labelled, labelled_rows, read_list

T = TypeVar("T")
MemberName = TypeVar("MemberName", bound=Hashable)  # the keys of a mapping of models
WeightsLike: TypeAlias = Iterable[Number] | Mapping[Any, Number] | None


def name_members(
    models: Iterable[T] | Mapping[Any, T], weights: WeightsLike, name: str = "models"
) -> tuple[tuple[Hashable, ...], tuple[T, ...], list[Number]]:
    """Return the names, the models and their weights, unchecked. The default name is the index."""
    named = labelled(models, name)
    if named is None:
        named = dict(enumerate(labelled_rows(models, name)))
    names, listed = tuple(named), tuple(named.values())
    return names, listed, _matched_weights(weights, names, listed)


def read_members(
    models: Iterable[T] | Mapping[Any, T], weights: WeightsLike
) -> tuple[tuple[Hashable, ...], tuple[T, ...], tuple[Fraction, ...]]:
    """Return the names, the unchecked models and their checked weights."""
    names, listed, given = name_members(models, weights)
    shares = tuple(read_probability(w, "weight") for w in given)
    if not 0 < len(listed) == len(shares):
        raise InvalidInput(
            "A class needs at least one model and a weight for each, "
            f"but it has {len(listed)} models and {len(shares)} weights."
        )
    if 0 in shares:
        raise InvalidInput(
            f"weights[{brief(names[shares.index(0)])}] is 0. Leave that model out instead."
        )
    if sum(shares) > 1:
        raise InvalidInput(
            f"weights must sum to at most 1, not {brief(sum(shares))}. "
            "Divide them by their sum, which changes no prediction."
        )
    return names, listed, shares


def _matched_weights(
    weights: WeightsLike, names: tuple[Hashable, ...], models: tuple[object, ...]
) -> list[Number]:
    """Put the weights in the models' order. Their labels may be the names, or the models."""
    if weights is None:
        return [Fraction(1, len(models)) for _ in models]
    entries = labelled(weights, "weights", names)
    if entries is None:
        return read_list(weights, "weights")
    with suppress(TypeError):  # A model that cannot be hashed is no label.
        if len(entries) == len(models) and entries.keys() == set(models):
            return [entries[model] for model in models]
    try:
        return in_order(entries, names, "weights", absent=None)
    except InvalidInput:
        raise InvalidInput(
            f"weights has the labels {brief(list(entries))}, but the models are named "
            f"{brief(list(names))}. To name them, pass the models as a mapping too."
        ) from None
