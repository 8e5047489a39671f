"""Exact arithmetic coding with any model, as in Poland and Hutter's Proposition 30.

It computes `definitions.code_interval`; tests/models/test_arithmetic_coding.py holds it to that.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice
from typing import TypeGuard

from flint import fmpq, fmpz

from exactmdl.exact import (
    InvalidInput,
    brief,
    check_fraction_bits,
    fold,
    limits,
    read_integer,
    to_fraction,
)
from exactmdl.inputs import Symbol
from exactmdl.models.ball_coding import (
    CodeWord,
    Decoded,
    Mixture,
    decode_in_balls,
    encode_in_balls,
    word_bits,
)
from exactmdl.models.histories import Encoded, encode
from exactmdl.models.immutable import is_unchanged
from exactmdl.models.partitions import Cell
from exactmdl.models.protocol import Model, check_machine

_ADVICE = "Code the sequence in shorter pieces. Its code length still works."
_GUARD_BITS = 64
_SHORT = 100  # Up to this many symbols, a mixture's exact rows are as fast as balls.


def code_interval(model: Model, sequence: Iterable[Symbol]) -> tuple[Fraction, Fraction]:
    """Return (F, F + ν(x)), the ends of the sequence's half-open interval.

    For a measure, F is the probability of the strings of this length that come before x in
    lexicographic order. What a semimeasure loses stays unused, at the top of each interval.

    >>> from exactmdl.models import Bernoulli
    >>> code_interval(Bernoulli("1/5"), "10")
    (Fraction(4, 5), Fraction(24, 25))
    """
    x = _read(model, sequence)
    if _runs_in_balls(model) and len(x) > _SHORT:
        word_bits(model, x)  # This refuses what is too long.
    low, width, whole, _ = _nest(_cells(model, x))
    return to_fraction(fmpq(low, whole)), to_fraction(fmpq(low + width, whole))


def arithmetic_encode(model: Model, sequence: Iterable[Symbol], *, prefix_free: bool = True) -> str:
    """Return ⌈F 2ᴸ⌉ in L = ⌈−log₂ ν(x)⌉ + 1 bits, where F starts the `code_interval`.

    Among the sequences of one length, no word begins with another. With `prefix_free=False`,
    L is one less, as in the paper. Those words differ, but one may begin with another.

    >>> from exactmdl.models import Bernoulli
    >>> pairs = "00", "01", "10", "11"
    >>> [arithmetic_encode(Bernoulli("1/5"), x) for x in pairs]
    ['00', '1011', '1101', '111110']
    >>> [arithmetic_encode(Bernoulli("1/5"), x, prefix_free=False) for x in pairs]
    ['0', '110', '111', '11111']
    """
    x, word = _read(model, sequence), None
    if _runs_in_balls(model) and len(x) > _SHORT:
        word = encode_in_balls(model, x, prefix_free)
    return _written(*word or _word(_nest(_cells(model, x)), prefix_free))


def arithmetic_decode(
    model: Model, word: str, length: int, *, prefix_free: bool = True
) -> tuple[Symbol, ...]:
    """Return the sequence of this length that `arithmetic_encode` turns into the word.

    Any bits may follow a prefix-free word. Bits that are no code word raise InvalidInput.

    >>> from exactmdl.models import Bernoulli
    >>> arithmetic_decode(Bernoulli("1/5"), "1101" + "00", 2)
    (1, 0)
    """
    length = read_integer(length, "length")
    limits.SINGLE_STEPS.check(length, _ADVICE)
    check_fraction_bits(len(read_bits(word, "word")), _ADVICE)
    check_machine(model, Model, "model")
    decoded = None
    if _runs_in_balls(model) and length > _SHORT:
        decoded = decode_in_balls(model, word, length, prefix_free)
    places, found = decoded or _Decoder(model, length).read(word, prefix_free)
    if found is None or _written(*found) != (word[: found[1]] if prefix_free else word):
        raise InvalidInput(
            f"word={brief(word)} is not the code of {length:,} symbols under {brief(model)}. "
            "Check that it is complete, and that it was made with this model and `prefix_free`."
        )
    return tuple(map(model.alphabet.__getitem__, places))


def read_bits(bits: str, name: str) -> str:
    """Return a string of the characters 0 and 1.

    >>> read_bits("0110", "word")
    '0110'
    """
    if not isinstance(bits, str) or bits.strip("01"):
        raise InvalidInput(f"{name}={brief(bits)} must be a string of the characters 0 and 1.")
    return bits


def _runs_in_balls(model: Model) -> TypeGuard[Mixture]:
    return isinstance(model, Mixture) and is_unchanged(model)


def _read(model: Model, sequence: Iterable[Symbol]) -> Encoded:
    check_machine(model, Model, "model")
    limits.SINGLE_STEPS.check(len(x := encode(sequence, model.alphabet, "sequence")), _ADVICE)
    return x


def _written(number: fmpz, bits: int) -> str:
    return format(int(number), "b").zfill(bits) if bits else ""


def _word(cell: Cell, prefix_free: bool) -> CodeWord:
    """⌈F 2ᴸ⌉ and L."""
    low, width, whole, _ = cell
    bits = whole.bit_length() - width.bit_length()
    bits += (width << bits < whole) + bool(prefix_free)
    return ((low << bits) + whole - 1) // whole, bits


def _empty_cell(model: Model) -> Cell:
    """The cell of the empty sequence."""
    mass = model.checked_mass()
    return Cell(fmpz(0), fmpz(mass.numerator), fmpz(mass.denominator), 0)


def _cells(model: Model, x: Encoded) -> Iterator[Cell]:
    cell, partition_in = _empty_cell(model), model._partitions()
    state, read = model.start, 0
    for place in x.places:
        if not cell.width:
            break
        yield cell
        cell, read = partition_in(state).cell(place), read + 1
        if cell.width:
            state = model.step(state, x.alphabet[place])
    if not cell.width:
        raise InvalidInput(
            f"The first {read:,} symbols of the sequence have probability 0 under "
            f"{brief(model)}, so it has no code word."
        )
    yield cell


def _nest(cells: Iterable[Cell]) -> Cell:
    """Put each of one or more cells inside the one before, joining parts of like size."""
    pending, parts, bits = iter(cells), [], 0
    while run := list(islice(pending, 32)):
        parts.append(_join(run))
        bits += parts[-1].whole.bit_length()
        check_fraction_bits(bits, _ADVICE)
    return fold(lambda outer, inner: _join([outer, inner]), parts)


def _join(cells: list[Cell]) -> Cell:
    low, width, whole, symbols = cells[0]
    for start, share, parts, more in cells[1:]:
        low, width, whole = low * parts + width * start, width * share, whole * parts
        symbols += more
    # A gcd pays only where rows are long fractions, as a mixture's are, and those telescope.
    if whole.bit_length() > 64 * symbols:
        common = whole.gcd(width).gcd(low)
        low, width, whole = low // common, width // common, whole // common
    return Cell(low, width, whole, symbols)


class _Decoder:
    """Finds the sequence whose interval holds a point, in nearly linear time.

    The leading half of the point's bits decides about half of the symbols. Their cell is then
    taken out of the point at once. Rounding is outwards, so every symbol found is certain.
    """

    def __init__(self, model: Model, length: int):
        self.empty, self.partition_in = _empty_cell(model), model._partitions()
        self.model, self.state, self.length = model, model.start, length
        self.places: list[int] = []

    def read(self, word: str, prefix_free: bool) -> Decoded:
        """Follow the point that the word spells."""
        cell = self.decode(fmpz(int(word or "0", 2)), len(word))
        return Decoded(self.places, None if cell is None else _word(cell, prefix_free))

    def decode(self, point: fmpz, bits: int) -> Cell | None:
        """The cell that holds point/2^bits, unless there is none as wide as 2^−bits."""
        cell = self.empty
        while cell.width << bits >= cell.whole:
            above, below = point * cell.whole - (cell.low << bits), cell.width << bits
            if above >= below:
                break
            if len(self.places) == self.length:
                return cell
            precision = bits + _GUARD_BITS
            low = (above << precision) // below
            inner = self._some(low, low + 1, precision) or self._one(above, above, below)
            if inner is None:
                break
            cell = _nest([cell, inner])
        return None

    def _some(self, low: fmpz, high: fmpz, bits: int) -> Cell | None:
        """Read the symbols that all of [low, high)/2^bits agrees on, and return their cell."""
        cells, one = [], fmpz(1) << bits
        while len(self.places) < self.length:
            cell = None
            if bits > 8 * _GUARD_BITS:
                unknown = (high - low).bit_length()
                if (drop := unknown - _GUARD_BITS) > 0:
                    low, high, bits, one = low >> drop, -(-high >> drop), bits - drop, one >> drop
                    continue
                drop = bits // 2
                cell = self._some(low >> drop, -(-high >> drop), bits - drop)
            if not (cell := cell or self._one(low, high, one)):
                break
            cells.append(cell)
            start, width, whole, _ = cell
            start <<= bits
            low, high = (low * whole - start) // width, -((start - high * whole) // width)
        return _nest(cells) if cells else None

    def _one(self, low: fmpz, high: fmpz, one: fmpz) -> Cell | None:
        """Read a symbol if its cell holds low/one and reaches up to high/one."""
        partition = self.partition_in(self.state)
        point = low * partition.denominator // one
        if point >= partition.covered:
            return None
        place = partition.place_of(point)
        cell = partition.cell(place)
        if high * cell.whole > (cell.low + cell.width) * one:
            return None
        self.places.append(place)
        self.state = self.model.step(self.state, self.model.alphabet[place])
        return cell
