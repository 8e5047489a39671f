"""Turning a long sequence into an array of positions in its alphabet."""

from collections.abc import Sized
from typing import Any

import numpy as np

from exactmdl.complexity.fixed_point import Integers
from exactmdl.exact import InvalidInput, limits
from exactmdl.models import Alphabet, read_history
from exactmdl.models.symbols import places, read_sequence


def encode(sequence: Any, alphabet: Alphabet) -> Integers:
    """Read a sequence as `read_history` would, but ask it about each distinct symbol only once."""
    if isinstance(sequence, np.ndarray) and sequence.ndim == 1:
        limits.SYMBOLS.check(len(sequence))
    else:
        sequence = read_sequence(sequence, "sequence", limits.SYMBOLS)
    index = places(alphabet)
    dtype = np.min_scalar_type(len(alphabet) - 1)
    try:
        codes = _small_integers(sequence)
        if codes is None:
            distinct: Any = list(set(sequence))
            found = map(index.__getitem__, read_history(distinct, alphabet))
            place_of = dict(zip(distinct, found, strict=True))
            return np.fromiter(map(place_of.__getitem__, sequence), dtype, len(sequence))
        present = np.zeros(int(codes.max(initial=0)) + 1, bool)
        present[codes] = True
        distinct = np.flatnonzero(present).tolist()
        if isinstance(sequence, str):
            # A string of several letters can be ambiguous, so let this stay one.
            distinct = "".join(map(chr, distinct)) + sequence[1:2]
        table = np.zeros(len(present), dtype)
        table[present] = [index[s] for s in read_history(distinct, alphabet)][: present.sum()]
        return table[codes]
    except (InvalidInput, TypeError):
        listed = sequence.tolist() if type(sequence) is np.ndarray else sequence
        read_history(listed, alphabet, "sequence")  # This names the first bad position.
        raise


def _small_integers(sequence: Sized) -> Integers | None:
    """The sequence as an array of integers that can index a short table, if it is one."""
    if isinstance(sequence, str):
        return np.frombuffer(sequence.encode("utf-32-le", "surrogatepass"), "<u4")
    if isinstance(sequence, bytes | bytearray):
        return np.frombuffer(sequence, np.uint8)
    if type(sequence) is np.ndarray and sequence.dtype.kind in "iu":
        return sequence if 0 <= sequence.min(initial=0) <= sequence.max(initial=0) < 2**21 else None
    return None
