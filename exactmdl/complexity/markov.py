"""Choosing the order of a Markov chain."""

from collections.abc import Iterable

from exactmdl.complexity.complexities import Complexity
from exactmdl.exact import InvalidInput, brief, limits, read_integer
from exactmdl.models import AlphabetLike, Model, Symbol, read_alphabet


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
    from exactmdl.complexity.markov_family import MarkovFamily

    symbols, max_order = read_alphabet(alphabet), read_integer(max_order, "max_order")
    if len(symbols) < 2:
        raise InvalidInput(
            f"alphabet is {brief(symbols)}, which leaves nothing to code. "
            "List every symbol that could have occurred."
        )
    limits.MARKOV_ORDER.check(max_order, "Lower max_order.")
    return Complexity(MarkovFamily(sequence, symbols, max_order))
