"""Reading Dirichlet's α, and matching it to the counts."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias, TypeVar

from flint import fmpq

from exactmdl.exact import Number, limits, read_positive, to_fmpq
from exactmdl.exact.rationals import height
from exactmdl.inputs import (
    Alphabet,
    AlphabetLike,
    CountsLike,
    in_order,
    is_one_value,
    is_pandas,
    labelled,
    read_alphabet,
    read_list,
    unread_counts,
)

T = TypeVar("T")
AlphaLike: TypeAlias = Number | CountsLike


def _alphabet_of(counts: Any, alpha: Any) -> AlphabetLike | None:
    """The alphabet in which counts meet α: its labels if both have some, and else 0, 1, …."""
    if is_one_value(alpha):
        return None
    names, keys = labelled(alpha, "alpha"), labelled(counts, "counts")
    if names is None:
        return None if keys is None else len(alpha)
    return len(counts) if keys is None else list(names)


def read_prior(value: Number, name: str) -> fmpq:
    """Read one positive parameter."""
    return to_fmpq(read_positive(value, name))


def read_alpha(
    alpha: AlphaLike, alphabet: Alphabet, read: Callable[[Any, str], T]
) -> tuple[T, ...]:
    """Read Dirichlet's α with `read`: one number for all symbols, or one for each."""
    if is_one_value(alpha):
        return (read(alpha, "alpha"),) * len(alphabet)
    entries = in_order(alpha, alphabet, "alpha", absent=None)
    return tuple(read(a, f"alpha[{i}]") for i, a in enumerate(entries))


def counts_and_alpha(
    counts: Any, alpha: Any, alphabet: AlphabetLike | None
) -> tuple[list[Any], Any, Alphabet]:
    """Put counts in the order of an alphabet in which α can be read too."""
    counts, alpha = _kept(counts, "counts"), alpha if is_one_value(alpha) else _kept(alpha, "alpha")
    if alphabet is None and (alphabet := _alphabet_of(counts, alpha)) is None:
        entries = unread_counts(counts)
        return entries, alpha, tuple(range(len(entries)))
    symbols = read_alphabet(alphabet)
    return in_order(counts, symbols, "counts"), alpha, symbols


def _kept(values: Any, name: str) -> Any:
    """A collection that can be read twice, which a generator cannot."""
    return values if is_pandas(values) or isinstance(values, Mapping) else read_list(values, name)


def check_priors(priors: Iterable[fmpq], uses: int = 1) -> None:
    """Refuse priors so long that the terms which each hold one would not fit in memory."""
    limits.FORM_BITS.check(
        uses * sum(map(height, priors)), "A prior with fewer digits still works."
    )
