"""Reading Dirichlet's α, and matching it to the counts."""

from collections.abc import Callable, Collection, Iterable, Mapping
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


def _common_alphabet(counts: Collection[Number], alpha: Collection[Number]) -> AlphabetLike | None:
    """Return the alphabet by which the counts are matched with α, or None if neither has labels.

    It is α's labels if both have some. If only one has, they must be among 0, 1, ….
    """
    alpha_labels = labelled(alpha, "alpha")
    count_labels = labelled(counts, "counts")
    if alpha_labels is None:
        return None if count_labels is None else len(alpha)
    return len(counts) if count_labels is None else list(alpha_labels)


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
    counts: CountsLike, alpha: AlphaLike, alphabet: AlphabetLike | None
) -> tuple[list[Number], AlphaLike, Alphabet]:
    """Return the counts in the order of an alphabet, α, and that alphabet. No entry is read yet."""
    counts = _as_collection(counts, "counts")
    if not is_one_value(alpha):
        alpha = _as_collection(alpha, "alpha")
        if alphabet is None:
            alphabet = _common_alphabet(counts, alpha)
    if alphabet is None:
        entries = unread_counts(counts)
        return entries, alpha, tuple(range(len(entries)))
    symbols = read_alphabet(alphabet)
    return in_order(counts, symbols, "counts"), alpha, symbols


def _as_collection(values: Any, name: str) -> Collection[Number]:
    """Return the values in a form that can be read twice, which a generator cannot. Labels stay."""
    if is_pandas(values) or isinstance(values, Mapping):
        with_labels: Collection[Number] = values
        return with_labels
    return read_list(values, name)


def check_priors(priors: Iterable[fmpq], uses: int = 1) -> None:
    """Refuse priors with so many digits that `uses` copies of them would not fit in memory."""
    limits.FORM_BITS.check(
        uses * sum(map(height, priors)), "A prior with fewer digits still works."
    )
