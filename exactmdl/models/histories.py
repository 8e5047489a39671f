"""Reading a sequence of symbols, and counting its blocks."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

from exactmdl.exact import InvalidInput, brief, limits
from exactmdl.inputs import Alphabet, Symbol, check_time_order, places, read_sequence, spellings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from exactmdl.models.grams import IntegerArray

_UnreadSymbols: TypeAlias = "Sequence[object] | NDArray[np.generic]"

_CHUNK = 1 << 18  # symbols that numpy handles at a time, which bounds its memory
_LONG = 50_000  # From here on, counting with numpy repays its import.
_BYTE_VALUES = 256
_SHOWN_SYMBOLS = 10  # A repr shows this many, so that it fits on a line.
# On an alphabet this small, one quick pass for each symbol is cheaper than a Counter.
_FEW_SYMBOLS = 4
# A shorter history is read item by item, as it would not repay a table for `bytes.translate`.
_WORTH_TRANSLATING = 200


class Encoded:
    """A sequence kept as `places`, the position of each symbol in the alphabet. `encode` makes one.

    A place takes one byte, or four if the alphabet has more than 256 symbols.

    >>> x = encode("abba", ("a", "b"))
    >>> list(x.places), x.counts(), x.symbols(1, 3), x.blocks(3)
    ([0, 1, 1, 0], (2, 2), ('b', 'b'), {('a', 'b', 'b'): 1, ('b', 'b', 'a'): 1})
    """

    def __init__(self, places: "bytes | array[int]", alphabet: Alphabet):
        self.places, self.alphabet = places, alphabet
        self._counts: tuple[int, ...] = ()
        self._blocks: dict[int, dict[tuple[Symbol, ...], int]] = {}

    def __len__(self) -> int:
        return len(self.places)

    def __iter__(self) -> Iterator[Symbol]:
        return map(self.alphabet.__getitem__, self.places)

    def __add__(self, other: "Encoded") -> "Encoded":
        first: Any = self.places  # One alphabet has one kind of places.
        return Encoded(first + other.places, self.alphabet)

    def __repr__(self) -> str:
        return brief(self.symbols(0, _SHOWN_SYMBOLS))

    def symbols(self, start: int, stop: int | None = None) -> tuple[Symbol, ...]:
        """A slice of the sequence."""
        return tuple(map(self.alphabet.__getitem__, self.places[start:stop]))

    def to_array(self) -> "IntegerArray":
        """The places as a numpy array, with no copy."""
        import numpy as np

        return np.asarray(memoryview(self.places))

    def counts(self) -> tuple[int, ...]:
        """How often each symbol occurs. Counted once for all models that ask."""
        if not self._counts:
            size = len(self.alphabet)
            if size <= _FEW_SYMBOLS and len(self) < _LONG:
                self._counts = tuple(map(self.places.count, range(size)))
            else:
                seen = self.blocks(1)
                self._counts = tuple([seen.get((symbol,), 0) for symbol in self.alphabet])
        return self._counts

    def blocks(self, length: int) -> dict[tuple[Symbol, ...], int]:
        """How often each block of this length occurs. Counted once for all models that ask."""
        if length not in self._blocks:
            if len(self) < _LONG:
                shifts = (islice(self, shift, None) for shift in range(length))
                self._blocks[length] = dict(Counter(zip(*shifts, strict=False)))
            else:
                tallies = self.tallies(length - 1).items()
                self._blocks[length] = {self._unpacked(key, length): n for key, n in tallies}
        return self._blocks[length]

    @property
    def bits(self) -> int:
        """The width of a place in the keys of `tallies`."""
        return max(len(self.alphabet) - 1, 1).bit_length()

    def tallies(self, depth: int) -> Counter[int]:
        """Count each symbol that has a context of this depth, with that context.

        A key holds the context's places, newest first, and then the symbol's.
        """
        import numpy as np

        from exactmdl.models.grams import gram_numbers

        found: Counter[int] = Counter()
        base = 1 << self.bits
        size = base ** (depth + 1)
        for start in range(0, len(self) - depth, _CHUNK):
            backwards = self.to_array()[start : start + depth + _CHUNK][::-1].copy()
            contexts = gram_numbers(backwards[1:], base, depth)
            keys = contexts.astype(np.min_scalar_type(size - 1))  # Python's integers past 64 bits
            keys = keys << self.bits | backwards[: len(keys)]
            if size <= len(keys):
                by_key = np.bincount(keys)
                distinct, counts = np.flatnonzero(by_key), by_key[by_key > 0]
            else:
                distinct, counts = np.unique(keys, return_counts=True)
            found.update(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))
            limits.TREE_CONTEXTS.check(len(found), "A smaller depth has fewer.")
        return found

    def _unpacked(self, key: int, length: int) -> tuple[Symbol, ...]:
        """Turn a key of `tallies` into its block of symbols, oldest first."""
        bits = self.bits
        symbol, *context = [self.alphabet[(key >> bits * i) % (1 << bits)] for i in range(length)]
        return *context, symbol


def encode(history: Iterable[Symbol], alphabet: Alphabet, name: str = "history") -> Encoded:
    """Read a history. A symbol may be given as its text."""
    if isinstance(history, Encoded) and history.alphabet == alphabet:
        return history
    items = _unread_symbols(history, name)
    is_text = isinstance(items, str) and len(items) > 1
    if is_text and any(len(str(symbol)) != 1 for symbol in alphabet):
        raise InvalidInput(
            f"{name}={brief(history)} is a string, but not every symbol of {brief(alphabet)} "
            "is one character. Pass a list of symbols."
        )
    index = places(alphabet)
    known: dict[object, int] = {
        spelling: index[symbol] for spelling, symbol in spellings(alphabet).items()
    }
    fits_bytes = len(alphabet) <= _BYTE_VALUES
    if fits_bytes:
        translated = _translated(items, known)
        if translated is not None:
            return Encoded(translated, alphabet)
    try:
        found = map(known.__getitem__, _one_by_one(items))
        return Encoded(bytes(found) if fits_bytes else array("I", found), alphabet)
    except (KeyError, TypeError):
        t, item = next((t, s) for t, s in enumerate(_one_by_one(items)) if not _is_in(s, known))
        raise InvalidInput(
            f"{name} has {brief(item)} at position {t}, "
            f"which is not in the alphabet {brief(alphabet)}."
        ) from None


def _unread_symbols(history: Iterable[object], name: str) -> _UnreadSymbols:
    """Return the items in order. An array stays one, as a list can be 40 times its size."""
    given = history
    if hasattr(history, "to_numpy") and getattr(history, "ndim", None) == 1:
        given = history.to_numpy()  # It is a Series, an Index or pandas' own array.
    if not _is_array(given):
        return read_sequence(history, name, limits.SYMBOLS)
    check_time_order(history, name)
    limits.SYMBOLS.check(len(given))
    return given


def _is_array(items: Any) -> "TypeGuard[NDArray[np.generic]]":
    """Whether it is a flat numpy array of plain numbers or text, with no masked entries."""
    kind = getattr(getattr(items, "dtype", None), "kind", "O")
    return kind in "biufU" and items.ndim == 1 and not hasattr(items, "mask")


def _one_by_one(items: _UnreadSymbols) -> Iterable[object]:
    """Return the items as Python's objects. An array is converted a chunk at a time."""
    if not _is_array(items):
        return items
    chunks = (items[t : t + _CHUNK].tolist() for t in range(0, len(items), _CHUNK))
    return chain.from_iterable(chunks)


def _translated(items: _UnreadSymbols, known: dict[object, int]) -> bytes | None:
    """Return the places, found without a Python loop, if every item fits a byte and is known."""
    if len(items) < _WORTH_TRANSLATING:
        return None
    raw = _as_bytes(items)
    if raw is None:
        return None
    if isinstance(items, str):
        letters = [s for s in known if isinstance(s, str) and len(s) == 1 and s.isascii()]
        table = {ord(letter): known[letter] for letter in letters}
    else:
        table = {n: known[n] for n in known if type(n) is int and 0 <= n < _BYTE_VALUES}
    unknown_bytes = raw.translate(None, delete=bytes(table))
    if unknown_bytes:
        return None
    if all(byte == place for byte, place in table.items()):
        return raw
    return raw.translate(bytes.maketrans(bytes(table), bytes(table.values())))


def _as_bytes(items: Any) -> bytes | None:
    """Return a byte for each item, or None if some item is no ASCII letter or small integer."""
    if isinstance(items, str):
        return items.encode() if items.isascii() else None
    if _is_array(items):
        fits = items.dtype.kind in "biu" and 0 <= items.min() <= items.max() < _BYTE_VALUES
        return items.astype("uint8", copy=False).tobytes() if fits else None
    try:
        return bytes(items)
    except (TypeError, ValueError):
        return None


def _is_in(item: object, known: dict[object, int]) -> bool:
    try:
        return item in known
    except TypeError:
        return False


class History(tuple[Symbol, ...]):
    """A tuple whose symbols are known to lie in `alphabet`. `read_history` makes one.

    >>> read_history("0110", (0, 1)).alphabet
    (0, 1)
    """

    alphabet: Alphabet


def read_history(history: Iterable[Symbol], alphabet: Alphabet, name: str = "history") -> History:
    """Return a history as a tuple of the alphabet's symbols. A symbol may be given as its text.

    >>> read_history("0110", (0, 1)), read_history(["sun"], ("rain", "sun"))
    ((0, 1, 1, 0), ('sun',))
    """
    result = History(encode(history, alphabet, name))
    result.alphabet = alphabet
    return result
