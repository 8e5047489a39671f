"""The code length of a Markov chain, and the choice of its order."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from exactmdl.complexity.complexities import Complexity
from exactmdl.exact import (
    CodeLength,
    InvalidInput,
    Number,
    brief,
    limits,
    read_integer,
    read_positive,
)
from exactmdl.models import Alphabet, AlphabetLike, Model, Symbol, read_alphabet

if TYPE_CHECKING:
    from exactmdl.complexity.markov.family import MarkovFamily


def markov_complexity(
    sequence: Iterable[Symbol], alphabet: AlphabetLike, max_order: int
) -> Complexity[int | None, Model]:
    """Choose among the uniform code, whose key is None, and the orders 0 to `max_order`.

    Order o on m symbols has k = m^o (m − 1) parameters. It codes its first o symbols uniformly,
    and each later one by Laplace's rule in its context: (n_ca + 1)/(n_c + m). The final estimate
    is the chain with those probabilities at the end of the sequence.

    >>> c = markov_complexity("0110110110110100", "01", 3)
    >>> [length.probability.denominator for length in c.lengths.values()]
    [65536, 194480, 105840, 18000, 8000]
    >>> c.estimate.predict("011")
    {'0': Fraction(5, 6), '1': Fraction(1, 6)}
    """
    return Complexity(_family(sequence, alphabet, max_order, "max_order"))


def markov_length(
    sequence: Iterable[Symbol], alphabet: AlphabetLike, order: int, *, alpha: Number = 1
) -> CodeLength:
    """L(x|k) of one order: log m for each of the first `order` symbols, then Laplace's rule.

    Each context runs a rule of its own, (n_ca + α)/(n_c + mα). α = 1/2 gives the KT rule.

    >>> markov_length("0110110110110100", "01", 3).probability
    Fraction(1, 8000)
    """
    alpha, order = read_positive(alpha, "alpha"), read_integer(order, "order")
    return _family(sequence, alphabet, order, "order").length(order, alpha)


def _family(
    sequence: Iterable[Symbol], alphabet: AlphabetLike, order: int, name: str
) -> "MarkovFamily":
    from exactmdl.complexity.markov.family import MarkovFamily  # It loads numpy.

    return MarkovFamily(sequence, *read_chains(alphabet, order, name))


def read_chains(alphabet: AlphabetLike, order: int, name: str) -> tuple[Alphabet, int]:
    """Read the alphabet of some chains, and their highest order, which has this name."""
    symbols, order = read_alphabet(alphabet), read_integer(order, name)
    if len(symbols) < 2:
        raise InvalidInput(
            f"alphabet is {brief(symbols)}, which leaves nothing to code. "
            "List every symbol that could have occurred."
        )
    limits.MARKOV_ORDER.check(order, f"Lower {name}.")
    return symbols, order
