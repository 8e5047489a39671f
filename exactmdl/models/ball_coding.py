"""Arithmetic coding in balls, for mixtures, whose exact rows grow with the history.

The word has L bits, so the interval's ends matter only to about 2^−L. Where a ball cannot decide,
the functions here return None and the exact coder takes over. So the words are the same:
tests/models/test_arithmetic_coding.py compares them.
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from flint import arb, fmpz

from exactmdl.exact import limits
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.models.histories import Encoded
from exactmdl.models.protocol import Model, State

_GUARD_BITS = 128
_FEW_PARTS = 25  # A mixture of more counts for more against the limit.

CodeWord: TypeAlias = tuple[fmpz, int]  # a code word as a number, and its length


class BallMachine(NamedTuple):
    """A model in balls at flint's current precision. A state stands for a history x."""

    start: State
    mass: Callable[[State], arb]  # ν(x)
    before: Callable[[State, int], arb]  # Σ ν(xa) over the symbols a before a place
    step: Callable[[State, int], State]


class Mixture(Model):
    """A model whose exact rows are long fractions, and which can run in balls."""

    _has_growing_rows = True

    @abstractmethod
    def _in_balls(self) -> BallMachine: ...

    @abstractmethod
    def _parts(self) -> int:
        """How many masses a step changes."""


class _Interval:
    """[low, low + width), narrowed one symbol at a time, with ends known to about 2^−bits."""

    def __init__(self, model: Mixture, bits: int):
        self._machine, self._bits = model._in_balls(), bits + _GUARD_BITS
        self.low = arb(0)
        self._enter(self._machine.start)

    def _enter(self, state: State) -> None:
        self._state, self.width = state, self._machine.mass(state)
        mantissa, exponent = self.width.mid().man_exp()
        # The narrower the interval, the fewer bits of its width still matter.
        self.precision = self._bits + int(exponent) + mantissa.bit_length()

    def cut(self, place: int) -> arb:
        """Where the cell of a symbol begins."""
        if not place:
            return self.low
        return self.low + at_precision(self.precision, self._machine.before, self._state, place)

    def narrow(self, place: int, cut: arb) -> None:
        self.low = cut
        self._enter(at_precision(self.precision, self._machine.step, self._state, place))

    def narrow_to(self, point: arb, size: int) -> int | None:
        """Narrow to the last of `size` cells that begins at or below the point, and return it."""
        place, stop, low = 0, size, self.low
        while place + 1 < stop:
            middle = (place + stop) // 2
            if (cut := self.cut(middle)) <= point:
                place, low = middle, cut
            elif cut > point:
                stop = middle
            else:
                return None
        self.narrow(place, low)
        return place

    def word(self, prefix_free: bool) -> CodeWord | None:
        """⌈low · 2ᴸ⌉ and L."""
        bits = at_precision(FIRST_PRECISION, lambda: (-self.width.log_base(2)).ceil().unique_fmpz())
        if bits is None:
            return None
        length = int(bits) + bool(prefix_free)
        point = (self.low * (fmpz(1) << length)).ceil().unique_fmpz()
        return None if point is None else (point, length)


def _check_size(model: Mixture, symbols: int, bits: int) -> None:
    work = symbols * bits * max(model._parts() / _FEW_PARTS, 1)
    limits.MIXTURE_CODING.check(work, "Code shorter pieces. The code length still works.")


def word_bits(model: Mixture, x: Encoded) -> int | None:
    """A bound on the length of the word, or None if ν(x) = 0. Past the limit it raises TooLarge."""
    needed = model.code_length(x).bits
    if needed.is_infinite:
        return None
    bits = int(needed.enclosure(32)[1]) + 2
    _check_size(model, len(x), bits)
    return bits


def encode_in_balls(model: Mixture, x: Encoded, prefix_free: bool) -> CodeWord | None:
    """The word of x."""
    if (bits := word_bits(model, x)) is None:
        return None

    def run() -> CodeWord | None:
        interval = _Interval(model, bits)
        for place in x.places:
            interval.narrow(place, interval.cut(place))
        return interval.word(prefix_free)

    return at_precision(bits + _GUARD_BITS, run)


class Decoded(NamedTuple):
    """The places that a point leads to, and their word. That is None if they run out too soon."""

    places: list[int]
    word: CodeWord | None


def decode_in_balls(model: Mixture, word: str, length: int, prefix_free: bool) -> Decoded | None:
    """Follow the point that the word spells through `length` symbols."""
    bits = min(len(word), 32 * length)  # Any amount of other data may follow the word.
    _check_size(model, length, bits)

    def run() -> Decoded | None:
        interval, places = _Interval(model, bits), list[int]()
        point = arb((fmpz(int(word or "0", 2)), -len(word)))
        narrowest = arb((1, -len(word)))
        while not interval.width < narrowest:
            if len(places) == length:
                found = interval.word(prefix_free)
                return None if found is None else Decoded(places, found)
            if interval.precision < _GUARD_BITS - 1:
                return None
            if (place := interval.narrow_to(point, len(model.alphabet))) is None:
                return None
            places.append(place)
        return Decoded(places, None)

    return at_precision(bits + _GUARD_BITS, run)
