"""Alphabets: the symbols that may occur, in order."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias

from exactmdl.exact import InvalidInput, brief, limits, read_integer
from exactmdl.inputs.time_order import read_sequence

Symbol: TypeAlias = Any
Alphabet: TypeAlias = tuple[Symbol, ...]
AlphabetLike: TypeAlias = int | Iterable[Hashable]


def read_alphabet(alphabet: AlphabetLike) -> Alphabet:
    """Return the symbols in order. A number k stands for 0, ..., k − 1, a string for its letters.

    >>> read_alphabet(3), read_alphabet("ab"), read_alphabet(["rain", "sun"])
    ((0, 1, 2), ('a', 'b'), ('rain', 'sun'))
    """
    if not isinstance(alphabet, Iterable):
        alphabet = range(read_integer(alphabet, "alphabet", minimum=1))
    symbols = tuple(read_sequence(alphabet, "alphabet", limits.ALPHABET))
    try:
        distinct = len(set(symbols))
    except TypeError:
        raise InvalidInput(f"alphabet={brief(alphabet)} must hold hashable symbols.") from None
    if not symbols or distinct != len(symbols):
        raise InvalidInput(f"alphabet={brief(alphabet)} must list at least one symbol, each once.")
    return symbols


def places(alphabet: Alphabet) -> dict[Symbol, int]:
    """Map each symbol to its position in the alphabet, which is also its position in a row."""
    return {symbol: i for i, symbol in enumerate(alphabet)}


def spellings(alphabet: Alphabet) -> dict[Hashable, Symbol]:
    """Map each symbol, and its text, to the symbol."""
    by_text: dict[Hashable, Symbol] = {str(symbol): symbol for symbol in alphabet}
    return by_text | {symbol: symbol for symbol in alphabet}
