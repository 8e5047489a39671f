"""The nonpredictive length (2.7) of an i.i.d. model, from counts."""

from collections.abc import Iterable
from fractions import Fraction

from exactmdl.codes import maximum_likelihood
from exactmdl.exact import CodeLength, Number, log
from exactmdl.inputs import AlphabetLike, read_counts


def parameter_cost(k: int, n: int) -> CodeLength:
    """(k/2) log n, the cost in (2.7) of stating k parameters. With no data it is 0."""
    return CodeLength(nats=log(max(n, 1)) * Fraction(k, 2))


def two_part_counts(
    counts: Iterable[Number], *, alphabet: AlphabetLike | None = None
) -> CodeLength:
    """−log(maximum likelihood) + (k/2) log n of (2.7), for m counts and k = m − 1.

    >>> two_part_counts([2, 2])
    CodeLength(5 bits)
    """
    read = read_counts(counts, alphabet=alphabet)
    return maximum_likelihood(read) + parameter_cost(len(read) - 1, sum(read))
