"""Turning a long sequence into an array of positions in its alphabet."""

from collections.abc import Iterable, Sized
from typing import Any

import numpy as np

from exactmdl.complexity.grams import Integers
from exactmdl.exact import InvalidInput, limits, read_list
from exactmdl.models import Alphabet, Symbol, read_history


def encode(sequence: Any, alphabet: Alphabet) -> Integers:
    """Read a sequence as `read_history` would, but ask it about each distinct symbol only once."""
    sequence = _sized(sequence)
    limits.SYMBOLS.check(len(sequence))
    places = {symbol: i for i, symbol in enumerate(alphabet)}
    dtype = np.min_scalar_type(len(alphabet) - 1)
    try:
        codes = _small_integers(sequence)
        if codes is None:
            distinct: Any = list(set(sequence))
            found = map(places.__getitem__, read_history(distinct, alphabet))
            place_of = dict(zip(distinct, found, strict=True))
            return np.fromiter(map(place_of.__getitem__, sequence), dtype, len(sequence))
        present = np.zeros(int(codes.max(initial=0)) + 1, bool)
        present[codes] = True
        distinct = np.flatnonzero(present).tolist()
        if isinstance(sequence, str):
            # A string of several letters can be ambiguous, so let this stay one.
            distinct = "".join(map(chr, distinct)) + sequence[1:2]
        table = np.zeros(len(present), dtype)
        table[present] = [places[s] for s in read_history(distinct, alphabet)][: present.sum()]
        return table[codes]
    except (InvalidInput, TypeError):
        listed = sequence.tolist() if type(sequence) is np.ndarray else sequence
        read_history(listed, alphabet, "sequence")  # This names the first bad position.
        raise


def _sized(sequence: Iterable[Symbol]) -> Any:
    flat_array = isinstance(sequence, np.ndarray) and sequence.ndim == 1
    if flat_array or isinstance(sequence, str | bytes | bytearray):
        return sequence
    return read_list(sequence, "sequence")


def _small_integers(sequence: Sized) -> Integers | None:
    """The sequence as an array of integers that can index a short table, if it is one."""
    if isinstance(sequence, str):
        return np.frombuffer(sequence.encode("utf-32-le", "surrogatepass"), "<u4")
    if isinstance(sequence, bytes | bytearray):
        return np.frombuffer(sequence, np.uint8)
    if type(sequence) is np.ndarray and sequence.dtype.kind in "iu":
        return sequence if 0 <= sequence.min(initial=0) <= sequence.max(initial=0) < 2**21 else None
    return None
