"""Hypothesis strategies that draw from the regions of the quantities.

>>> import hypothesis
>>> hypothesis.find(counts(), lambda counts: True)
[3, 7]
"""

from collections.abc import Iterable
from operator import itemgetter
from typing import Any

from hypothesis import strategies as st

from exactmdl.verify.quantities import QuantityLike, find
from exactmdl.verify.sampling import Region, Source, frozen, thawed

__all__ = ["counts", "inputs", "integers", "model_classes", "regressions", "sequences", "tables"]

Regions = Iterable[str] | None
# Hypothesis gives up on an example that takes thousands of draws.
MOST_CHOICES = 400


@st.composite
def _drawn(draw: st.DrawFn, region: Region) -> tuple[Any, ...] | None:
    size, made = draw(st.sampled_from(region.sizes)), 0
    rest = Source.seeded(str(draw(st.integers(0, 2**32))))

    def integer(low: int, high: int) -> int:
        nonlocal made
        made += 1
        return draw(st.integers(low, high)) if made <= MOST_CHOICES else rest.integer(low, high)

    return region.sample(Source(integer), size)


def inputs(quantity: QuantityLike, regions: Regions = None) -> st.SearchStrategy[tuple[Any, ...]]:
    """Tuples of a quantity's arguments, from all its regions or from those named.

    >>> import hypothesis
    >>> hypothesis.find(inputs("log_binomial", ["lopsided"]), lambda arguments: True)
    (800000, 2)
    """
    quantity, parts = find(quantity), list[st.SearchStrategy[Any]]()
    for region in quantity.named_regions(regions):
        parts += [st.sampled_from(list(map(frozen, region.examples)))] if region.examples else []
        parts += [_drawn(region)] if region.sizes else []
    valid = st.one_of(parts).filter(lambda drawn: drawn is not None and quantity.domain(*drawn))
    return valid.map(lambda arguments: tuple(thawed(arguments)))


def integers(regions: Regions = None) -> st.SearchStrategy[int]:
    """Positive integers: the argument of `universal_length`."""
    return inputs("universal_length", regions).map(itemgetter(0))


def counts(regions: Regions = None) -> st.SearchStrategy[list[int]]:
    """Lists of counts: the argument of `laplace`."""
    return inputs("laplace", regions).map(itemgetter(0))


def tables(regions: Regions = None) -> st.SearchStrategy[list[list[int]]]:
    """Contingency tables: the argument of `g_statistic`."""
    return inputs("g_statistic", regions).map(itemgetter(0))


def sequences(regions: Regions = None) -> st.SearchStrategy[tuple[str, str]]:
    """Pairs of a sequence and its alphabet."""
    return inputs("markov_length", regions).map(itemgetter(0, 1))


def regressions(regions: Regions = None) -> st.SearchStrategy[tuple[Any, ...]]:
    """Pairs of a response and its rows of regressors, of full rank."""
    return inputs("least_squares", regions)


def model_classes(regions: Regions = None) -> st.SearchStrategy[tuple[Any, ...]]:
    """Triples of i.i.d. models as rows of probabilities, their weights, and a history."""
    return inputs("select", regions)
