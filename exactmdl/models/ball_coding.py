"""Arithmetic coding in balls, for mixtures, whose exact rows grow with the history.

The word has L bits, so the interval's ends matter only to about 2^−L. Where a ball cannot decide,
the functions here return None and the exact coder takes over. So the words are the same:
tests/models/test_ball_coding.py compares them.
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from flint import arb, fmpz

from exactmdl.exact import limits
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.models.histories import Encoded
from exactmdl.models.protocol import Model, State

# The precision beyond the word's length, which absorbs the rounding of all the steps. With fewer
# bits, the balls would more often fail to decide.
_GUARD_BITS = 128
# A step takes longer the more masses it changes. From this many on, a mixture counts against the
# limit in proportion to their number.
_FEW_PARTS = 25
# The length of a word is needed only to within a bit, so a coarse enclosure is enough.
_LENGTH_ACCURACY_BITS = 32
# Any amount of other data may follow a word, so the decoder's precision is at most this many bits a
# symbol. A word that is really longer goes to the exact decoder.
_MOST_BITS_PER_SYMBOL = 32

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
    def _in_balls(self) -> BallMachine:
        """Return the same model in balls."""

    @abstractmethod
    def _parts(self) -> int:
        """How many masses a step changes."""


class _Interval:
    """[low, low + width), narrowed one symbol at a time, with ends known to about 2^−bits."""

    def __init__(self, model: Mixture, bits: int):
        self._machine = model._in_balls()
        self._bits = bits + _GUARD_BITS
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
        """Narrow to the cell of a symbol, which begins at `cut`."""
        self.low = cut
        self._enter(at_precision(self.precision, self._machine.step, self._state, place))

    def narrow_to(self, point: arb, size: int) -> int | None:
        """Narrow to the last of `size` cells that begins at or below the point.

        Return its place, or None if the balls cannot tell which cell that is.
        """
        place, stop = 0, size
        low = self.low
        while place + 1 < stop:
            middle = (place + stop) // 2
            cut = self.cut(middle)
            if cut <= point:
                place, low = middle, cut
            elif cut > point:
                stop = middle
            else:
                return None
        self.narrow(place, low)
        return place

    def word(self, prefix_free: bool) -> CodeWord | None:
        """Return ⌈low · 2ᴸ⌉ and L, or None if the balls leave either in doubt."""
        bits = at_precision(FIRST_PRECISION, lambda: (-self.width.log_base(2)).ceil().unique_fmpz())
        if bits is None:
            return None
        length = int(bits) + 1 if prefix_free else int(bits)
        point = (self.low * (fmpz(1) << length)).ceil().unique_fmpz()
        return None if point is None else (point, length)


def _check_size(model: Mixture, symbols: int, bits: int) -> None:
    work = symbols * bits * max(model._parts() / _FEW_PARTS, 1)
    limits.MIXTURE_CODING.check(work, "Code shorter pieces. The code length still works.")


def checked_word_length(model: Mixture, x: Encoded) -> int | None:
    """Return a bound on the word's length, or None if ν(x) = 0. Raise TooLarge past the limit."""
    needed = model.code_length(x).bits
    if needed.is_infinite:
        return None
    _, upper = needed.enclosure(_LENGTH_ACCURACY_BITS)
    bits = int(upper) + 2  # One bit rounds up, and one makes the word prefix-free.
    _check_size(model, len(x), bits)
    return bits


def encode_in_balls(model: Mixture, x: Encoded, prefix_free: bool) -> CodeWord | None:
    """Return the code word of x, or None if ν(x) = 0 or the balls cannot decide."""
    bits = checked_word_length(model, x)
    if bits is None:
        return None

    def run() -> CodeWord | None:
        interval = _Interval(model, bits)
        for place in x.places:
            interval.narrow(place, interval.cut(place))
        return interval.word(prefix_free)

    return at_precision(bits + _GUARD_BITS, run)


class Decoded(NamedTuple):
    """The decoded symbols, as places in the alphabet, and their code word.

    The word is None if the bits do not lead to as many symbols as were asked for.
    """

    places: list[int]
    word: CodeWord | None


def decode_in_balls(model: Mixture, word: str, length: int, prefix_free: bool) -> Decoded | None:
    """Decode `length` symbols from the word. Return None if the balls cannot decide."""
    bits = min(len(word), _MOST_BITS_PER_SYMBOL * length)
    _check_size(model, length, bits)

    def run() -> Decoded | None:
        interval = _Interval(model, bits)
        places: list[int] = []
        point = arb((fmpz(int(word or "0", 2)), -len(word)))
        narrowest = arb((1, -len(word)))
        while not interval.width < narrowest:
            if len(places) == length:
                found = interval.word(prefix_free)
                return None if found is None else Decoded(places, found)
            if interval.precision < _GUARD_BITS - 1:  # The word is longer than `bits`.
                return None
            place = interval.narrow_to(point, len(model.alphabet))
            if place is None:
                return None
            places.append(place)
        return Decoded(places, None)

    return at_precision(bits + _GUARD_BITS, run)
