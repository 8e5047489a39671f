"""Reading alphabets, histories and rows of probabilities."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from math import lcm
from typing import Any, TypeAlias, TypeGuard

from exactmdl.exact import (
    InvalidInput,
    Number,
    brief,
    limits,
    read_list,
    read_probability,
)
from exactmdl.exact.data import Alphabet as Alphabet
from exactmdl.exact.data import AlphabetLike as AlphabetLike
from exactmdl.exact.data import Symbol as Symbol
from exactmdl.exact.data import read_alphabet as read_alphabet
from exactmdl.exact.data import read_sequence as read_sequence
from exactmdl.exact.data import spellings

Row: TypeAlias = tuple[Fraction, ...]
RowLike: TypeAlias = Iterable[Number] | Mapping[Any, Number]


def places(alphabet: Alphabet) -> dict[Symbol, int]:
    """Where each symbol stands in the alphabet, and so in a row."""
    return {symbol: i for i, symbol in enumerate(alphabet)}


class History(tuple[Symbol, ...]):
    """A sequence whose symbols are known to lie in `alphabet`. `read_history` makes one.

    >>> read_history("0110", (0, 1)).blocks(2)
    Counter({(0, 1): 1, (1, 1): 1, (1, 0): 1})
    """

    alphabet: Alphabet
    _blocks: dict[int, Counter[tuple[Symbol, ...]]]

    def blocks(self, length: int) -> Counter[tuple[Symbol, ...]]:
        """How often each block of this length occurs. Counted once for all models that ask."""
        if length not in self._blocks:
            shifts = (islice(self, shift, None) for shift in range(length))
            self._blocks[length] = Counter(zip(*shifts, strict=False))
        return self._blocks[length]


def read_history(history: Iterable[Symbol], alphabet: Alphabet, name: str = "history") -> History:
    """Return a history as a tuple of the alphabet's symbols. A symbol may be given as its text.

    >>> read_history("0110", (0, 1)), read_history(["sun"], ("rain", "sun"))
    ((0, 1, 1, 0), ('sun',))
    """
    if isinstance(history, History) and history.alphabet == alphabet:
        return history
    known = spellings(alphabet)
    ambiguous = isinstance(history, str) and len(history) > 1
    if ambiguous and any(len(str(symbol)) != 1 for symbol in alphabet):
        raise InvalidInput(
            f"{name}={brief(history)} is a string, but not every symbol of {brief(alphabet)} "
            "is one character. Pass a list of symbols."
        )
    items = read_sequence(history, name, limits.SYMBOLS)
    try:
        result = History(map(known.__getitem__, items))
    except (KeyError, TypeError):
        place = next(i for i, s in enumerate(items) if not _is_in(s, known))
        raise InvalidInput(
            f"{name} has {brief(items[place])} at position {place}, "
            f"which is not in the alphabet {brief(alphabet)}."
        ) from None
    result.alphabet, result._blocks = alphabet, {}
    return result


def read_row(row: RowLike, alphabet: Alphabet, name: str) -> Row:
    """Return next-symbol probabilities in alphabet order. They may sum to less than 1.

    A mapping from symbols may leave out those of probability 0.

    >>> read_row({"b": "1/2"}, ("a", "b"), "row")
    (Fraction(0, 1), Fraction(1, 2))
    """
    entries = row_entries(row, alphabet, name)
    result = tuple([p if _is_plain(p) else read_probability(p, name) for p in entries])
    if leak_sign(result) < 0:
        raise InvalidInput(f"{name} must sum to at most 1, but the sum is {brief(sum(result))}.")
    return result


def _is_plain(p: object) -> TypeGuard[Fraction]:
    """Whether p is a Fraction ≥ 0 of Python's integers. One made of numpy's can overflow."""
    if type(p) is not Fraction:
        return False
    numerator, denominator = p.as_integer_ratio()
    return type(numerator) is type(denominator) is int and numerator >= 0


def leak_sign(row: Row) -> int:
    """The sign of 1 − Σ row, found without the gcds of a sum of Fractions."""
    above, below = 1, 1
    for p in row:
        numerator, denominator = p.as_integer_ratio()
        common = lcm(below, denominator)
        above, below = above * (common // below) - numerator * (common // denominator), common
    return (above > 0) - (above < 0)


def row_entries(row: RowLike, alphabet: Alphabet, name: str) -> Sequence[Number]:
    """One unread entry for each symbol."""
    if type(row) is tuple:
        entries: Sequence[Number] = row
    elif isinstance(row, Mapping):
        given = dict(zip(read_history(list(row), alphabet, name), row.values(), strict=True))
        if len(given) < len(row):
            raise InvalidInput(f"{name}={brief(row)} names a symbol twice.")
        entries = [given.get(symbol, 0) for symbol in alphabet]
    else:
        entries = read_list(row, name)
    if len(entries) != len(alphabet):
        raise InvalidInput(
            f"{name}={brief(row)} must have one entry for each symbol of {brief(alphabet)}."
        )
    return entries


def list_rows(
    rows: Iterable[RowLike], alphabet: AlphabetLike | None, name: str
) -> tuple[Alphabet, list[RowLike]]:
    """The rows, still unread, and their alphabet: by default the symbols named, or 0, 1, ..."""
    listed = [r if isinstance(r, Mapping) else read_list(r, name) for r in read_list(rows, name)]
    if not listed or (alphabet is None and not any(listed)):
        raise InvalidInput(f"{name} is empty. Give a probability for each symbol.")
    if alphabet is None:
        named = {symbol: None for row in listed if isinstance(row, Mapping) for symbol in row}
        alphabet = list(named) or max(map(len, listed))
    return read_alphabet(alphabet), [*listed]


def _is_in(item: object, spellings: dict[Any, Symbol]) -> bool:
    try:
        return item in spellings
    except TypeError:
        return False
