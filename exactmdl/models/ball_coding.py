"""Arithmetic coding in balls, for mixtures, whose exact rows grow with the history.

The word has L bits, so the interval's ends matter only to about 2^−L. Where a ball cannot decide,
the functions here return None and the exact coder takes over. So the words are the same:
tests/models/test_arithmetic_coding.py compares them.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from flint import arb, fmpz

from exactmdl.exact import limits, to_fmpq
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.models.histories import Encoded
from exactmdl.models.protocol import Model, State

# Each symbol costs some products of numbers as long as the word.
MIXTURE_CODING = limits.Limit("symbols times bits in the arithmetic code of a mixture", 2 * 10**9)

_GUARD_BITS = 128

Word: TypeAlias = tuple[fmpz, int]  # a code word as a number, and its length


class BallMachine(NamedTuple):
    """A model whose rows are balls at flint's current precision. It steps by place."""

    start: State
    row: Callable[[State], Sequence[arb]]
    step: Callable[[State, int], State]


class Mixture(Model):
    """A model whose exact rows are long fractions, and which can give them as balls."""

    @abstractmethod
    def _in_balls(self) -> BallMachine: ...


class _Interval:
    """[low, low + width), narrowed one symbol at a time, with ends known to about 2^−bits."""

    def __init__(self, model: Mixture, bits: int):
        self._machine, self._bits = model._in_balls(), bits + _GUARD_BITS
        self._state = self._machine.start
        self.low, self.width = arb(0), arb(to_fmpq(model.checked_mass()))

    def room(self) -> int:
        """The bits of the width that still matter. The narrower it is, the fewer."""
        mantissa, exponent = self.width.mid().man_exp()
        return self._bits + int(exponent) + mantissa.bit_length()

    def row(self) -> Sequence[arb]:
        return at_precision(self.room(), self._machine.row, self._state)

    def narrow(self, row: Sequence[arb], place: int) -> None:
        self.low += at_precision(self.room(), self._step, row, place)

    def _step(self, row: Sequence[arb], place: int) -> arb:
        below = self.width * sum(row[:place])
        self.width *= row[place]
        self._state = self._machine.step(self._state, place)
        return below

    def word(self, prefix_free: bool) -> Word | None:
        """⌈low · 2ᴸ⌉ and L."""
        bits = at_precision(FIRST_PRECISION, lambda: (-self.width.log_base(2)).ceil().unique_fmpz())
        if bits is None:
            return None
        length = int(bits) + bool(prefix_free)
        point = (self.low * (fmpz(1) << length)).ceil().unique_fmpz()
        return None if point is None else (point, length)


def _check_size(symbols: int, bits: float) -> None:
    MIXTURE_CODING.check(symbols * bits, "Code shorter pieces. The code length still works.")


def word_bits(model: Mixture, x: Encoded) -> int | None:
    """A bound on the length of the word, or None if ν(x) = 0. Past the limit it raises TooLarge."""
    needed = model.code_length(x).bits
    if needed.is_infinite:
        return None
    bits = int(needed.enclosure(32)[1]) + 2
    _check_size(len(x), bits)
    return bits


def encode_in_balls(model: Mixture, x: Encoded, prefix_free: bool) -> Word | None:
    """The word of x."""
    if (bits := word_bits(model, x)) is None:
        return None

    def run() -> Word | None:
        interval = _Interval(model, bits)
        for place in x.places:
            interval.narrow(interval.row(), place)
        return interval.word(prefix_free)

    return at_precision(bits + _GUARD_BITS, run)


class Decoded(NamedTuple):
    """The places that a point leads to, and their word. That is None if they run out too soon."""

    places: list[int]
    word: Word | None


def decode_in_balls(model: Mixture, word: str, length: int, prefix_free: bool) -> Decoded | None:
    """Follow the point that the word spells through `length` symbols."""
    bits = min(len(word), 32 * length)  # Any amount of other data may follow the word.
    _check_size(length, bits)

    def run() -> Decoded | None:
        interval, places = _Interval(model, bits), list[int]()
        point = arb((fmpz(int(word or "0", 2)), -len(word)))
        while len(places) < length:
            if interval.room() < _GUARD_BITS - 1 or not interval.width > 0:
                too_narrow = interval.width < arb((1, -len(word)))
                return Decoded(places, None) if too_narrow else None
            row, offset = interval.row(), point - interval.low
            place = at_precision(interval.room(), _place_of, offset, interval.width, row)
            if place is None or place == len(row):
                return None if place is None else Decoded(places, None)
            places.append(place)
            interval.narrow(row, place)
        found = interval.word(prefix_free)
        return None if found is None else Decoded(places, found)

    return at_precision(bits + _GUARD_BITS, run)


def _place_of(offset: arb, width: arb, row: Sequence[arb]) -> int | None:
    """The cell that holds offset/width, or len(row) if that is in the part that the row leaks."""
    point = offset / width
    for place, end in enumerate(accumulate(row)):
        if not point >= end:
            return place if point < end else None
    return len(row)
