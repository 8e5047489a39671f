"""Exact arithmetic coding with any model, as in Poland and Hutter's Proposition 30.

A *cell* is the part of [0, 1) that belongs to some symbols. The cell of a sequence is found by
putting the cell of each symbol inside that of the symbols before it.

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
    checked_word_length,
    decode_in_balls,
    encode_in_balls,
)
from exactmdl.models.histories import Encoded, encode
from exactmdl.models.immutable import is_unchanged
from exactmdl.models.partitions import Cell
from exactmdl.models.protocol import Model, check_machine

_ADVICE = "Code the sequence in shorter pieces. Its code length still works."
_SHORT = 100  # Up to this many symbols, a mixture's exact rows are as fast as balls.
# The decoder keeps this many bits of a point beyond those that it needs. The symbols do not depend
# on it, but with fewer, rounding more often leaves a symbol to a slow exact step.
_GUARD_BITS = 64
# The decoder halves a point of more bits than this. A shorter one would be mostly guard bits.
_HALVING_BITS = 8 * _GUARD_BITS
# So many cells are joined in a plain loop, which is cheaper than a tree while numbers are short.
_CELLS_AT_ONCE = 32
# Rows count as long fractions if they average more bits than this, which is one machine word.
_LONG_ROW_BITS = 64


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
        checked_word_length(model, x)  # This refuses what is too long.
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
    x = _read(model, sequence)
    word = None
    if _runs_in_balls(model) and len(x) > _SHORT:
        word = encode_in_balls(model, x, prefix_free)
    if word is None:
        word = _code_word(_nest(_cells(model, x)), prefix_free)
    return _as_text(word)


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
    if decoded is None:
        decoded = _Decoder(model, length).read(word, prefix_free)
    if decoded.word is None or not _matches(word, decoded.word, prefix_free):
        raise InvalidInput(
            f"word={brief(word)} is not the code of {length:,} symbols under {brief(model)}. "
            "Check that it is complete, and that it was made with this model and `prefix_free`."
        )
    return tuple(map(model.alphabet.__getitem__, decoded.places))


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
    x = encode(sequence, model.alphabet, "sequence")
    limits.SINGLE_STEPS.check(len(x), _ADVICE)
    return x


def _as_text(word: CodeWord) -> str:
    number, bits = word
    return format(int(number), "b").zfill(bits) if bits else ""


def _matches(given: str, word: CodeWord, prefix_free: bool) -> bool:
    """Tell whether the given bits are this word. Other bits may follow a prefix-free word."""
    text = _as_text(word)
    return given.startswith(text) if prefix_free else given == text


def _code_word(cell: Cell, prefix_free: bool) -> CodeWord:
    """Return ⌈F 2ᴸ⌉ and L, for the cell that starts at F."""
    low, width, whole, _ = cell
    bits = whole.bit_length() - width.bit_length()  # ⌈log₂(whole/width)⌉, or one less
    if width << bits < whole:
        bits += 1
    if prefix_free:
        bits += 1
    return ((low << bits) + whole - 1) // whole, bits


def _empty_cell(model: Model) -> Cell:
    """The cell of the empty sequence."""
    mass = model.checked_mass()
    return Cell(fmpz(0), fmpz(mass.numerator), fmpz(mass.denominator), 0)


def _cells(model: Model, x: Encoded) -> Iterator[Cell]:
    """Yield the cell of the empty sequence, and then that of each symbol in its row."""
    cell = _empty_cell(model)
    partition_in = model._partitions()
    state = model.start
    symbols_read = 0
    for place in x.places:
        if not cell.width:
            break
        yield cell
        cell = partition_in(state).cell(place)
        symbols_read += 1
        if cell.width:
            state = model.step(state, x.alphabet[place])
    if not cell.width:
        raise InvalidInput(
            f"The first {symbols_read:,} symbols of the sequence have probability 0 under "
            f"{brief(model)}, so it has no code word."
        )
    yield cell


def _nest(cells: Iterable[Cell]) -> Cell:
    """Put each of one or more cells inside the one before, joining parts of like size."""
    pending = iter(cells)
    parts = []
    bits = 0
    while run := list(islice(pending, _CELLS_AT_ONCE)):
        parts.append(_join(run))
        bits += parts[-1].whole.bit_length()
        check_fraction_bits(bits, _ADVICE)
    return fold(lambda outer, inner: _join([outer, inner]), parts)


def _join(cells: list[Cell]) -> Cell:
    """Put each of a few cells inside the one before, from the left to the right."""
    low, width, whole, symbols = cells[0]
    for start, share, parts, more in cells[1:]:
        low, width, whole = low * parts + width * start, width * share, whole * parts
        symbols += more
    # A gcd pays only where rows are long fractions, as a mixture's are, and those telescope.
    if whole.bit_length() > _LONG_ROW_BITS * symbols:
        common = whole.gcd(width).gcd(low)
        low, width, whole = low // common, width // common, whole // common
    return Cell(low, width, whole, symbols)


class _Decoder:
    """Finds the sequence whose interval holds a point, in nearly linear time.

    The leading half of the point's bits decides about half of the symbols. Their cell is then
    taken out of the point at once. Rounding is outwards, so every symbol found is certain.
    """

    def __init__(self, model: Model, length: int):
        self.model, self.length = model, length
        self.empty = _empty_cell(model)
        self.partition_in = model._partitions()
        self.state = model.start
        self.places: list[int] = []

    def read(self, word: str, prefix_free: bool) -> Decoded:
        """Decode the point whose binary digits are the word."""
        cell = self.decode(fmpz(int(word or "0", 2)), len(word))
        return Decoded(self.places, None if cell is None else _code_word(cell, prefix_free))

    def decode(self, point: fmpz, bits: int) -> Cell | None:
        """Return the cell that holds point/2^bits, or None if none is as wide as 2^−bits."""
        cell = self.empty
        while cell.width << bits >= cell.whole:
            # The point lies at the share offset/width of the cell.
            offset = point * cell.whole - (cell.low << bits)
            width = cell.width << bits
            if offset >= width:
                break
            if len(self.places) == self.length:
                return cell
            precision = bits + _GUARD_BITS
            low = (offset << precision) // width
            inner = self._read_symbols(low, low + 1, precision)
            if inner is None:  # Rounding hid the next symbol, so take the exact point.
                inner = self._read_symbol(offset, offset, width)
            if inner is None:
                break
            cell = _nest([cell, inner])
        return None

    def _read_symbols(self, low: fmpz, high: fmpz, bits: int) -> Cell | None:
        """Read the symbols that all of [low, high)/2^bits agrees on, and return their cell."""
        cells = []
        one = fmpz(1) << bits
        while len(self.places) < self.length:
            cell = None
            if bits > _HALVING_BITS:
                useless_bits = (high - low).bit_length() - _GUARD_BITS
                if useless_bits > 0:
                    low, high = _shifted_outwards(low, high, useless_bits)
                    bits -= useless_bits
                    one >>= useless_bits
                    continue
                half = bits // 2
                cell = self._read_symbols(*_shifted_outwards(low, high, half), bits - half)
            if cell is None:
                cell = self._read_symbol(low, high, one)
            if cell is None:
                break
            cells.append(cell)
            # Stretch the cell to all of [0, 1). Round low down and high up.
            start, width, whole, _ = cell
            start <<= bits
            low = (low * whole - start) // width
            high = -((start - high * whole) // width)
        return _nest(cells) if cells else None

    def _read_symbol(self, low: fmpz, high: fmpz, one: fmpz) -> Cell | None:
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


def _shifted_outwards(low: fmpz, high: fmpz, bits: int) -> tuple[fmpz, fmpz]:
    """Return ⌊low/2^bits⌋ and ⌈high/2^bits⌉."""
    return low >> bits, -(-high >> bits)
