"""Shtarkov's normalised maximum likelihood, as a model of the sequences of one length.

tests/models/test_nml.py holds it to sums of `definitions.maximum_likelihood` over all strings.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import accumulate
from operator import mul

from flint import fmpq, fmpz, fmpz_poly

from exactmdl.codes import nml
from exactmdl.exact import CodeLength, limits, read_integer, to_fraction
from exactmdl.inputs import AlphabetLike, Symbol
from exactmdl.models.counting import CountingModel
from exactmdl.models.finite import describe, is_numbered
from exactmdl.models.histories import encode
from exactmdl.models.protocol import Path, State, shortcut
from exactmdl.models.rows import Row

_ABOVE_E = 3  # the least integer above Euler's number
# Results are kept, as a row asks again for what the row before it computed. The sizes of the caches
# only trade memory for time. A sum is one long integer, but a table holds `length` of them.
_KEPT_SUMS = 4096
_KEPT_POWER_TABLES = 2
_KEPT_BINOMIAL_TABLES = 4


class NML(CountingModel):
    """ν(x) = Π (nₐ/n)^nₐ / C for a string of n = `length` symbols, where C is `codes.nml_sum`.

    A shorter string has the mass of all its completions. The sequence ends after n symbols, so
    later rows are zeros. No other distribution has a smaller worst regret against i.i.d. models.

    >>> NML(2, alphabet=2).probability("01"), NML(2, alphabet=2).predict("0")
    (Fraction(1, 10), {0: Fraction(4, 5), 1: Fraction(1, 5)})
    """

    def __init__(self, length: int, alphabet: AlphabetLike):
        super().__init__(alphabet)
        self.length = read_integer(length, "length")

    def row(self, state: State) -> Row:
        if sum(state) >= self.length:
            return (Fraction(0),) * len(state)
        whole = self._completions(state)
        # Symbols with equal counts have equal entries, so one of them stands for all.
        symbol_by_count = dict(zip(state, self.alphabet, strict=True))
        entries = {}
        for count, symbol in symbol_by_count.items():
            after = NML.step(self, state, symbol)
            entries[count] = to_fraction(fmpq(self._completions(after), whole))
        return tuple(map(entries.__getitem__, state))

    def path_to(self, counts: tuple[int, ...]) -> Path | None:
        if sum(counts) > self.length:
            return None
        mass = fmpq(self._completions(counts), self._completions(self.start))
        return Path.of(counts, to_fraction(mass))

    @shortcut
    def code_length(self, history: Iterable[Symbol]) -> CodeLength:
        symbols = encode(history, self.alphabet)
        if len(symbols) == self.length:
            return nml(symbols.counts())
        return super().code_length(symbols)

    def _completions(self, counts: tuple[int, ...]) -> fmpz:
        limits.NML_WORK.check(
            max(len(counts) - 1, 1) * self.length**2,
            "The code length of a whole sequence still works.",
        )
        return _completions(tuple(sorted(counts)), self.length)

    @shortcut
    def entry_range(self, horizon: int) -> tuple[Fraction, Fraction]:
        if horizon > self.length:
            return Fraction(0), Fraction(1)
        # One more of any symbol multiplies Π nₐ^nₐ by at least 1, and by less than e·n.
        return Fraction(1, max(_ABOVE_E * self.length * len(self.alphabet), 1)), Fraction(1)

    @shortcut
    def is_factorizable(self) -> bool:
        return len(self.alphabet) == 1 or self.length < 2

    def _parameters(self) -> tuple[object, ...]:
        return NML, self.alphabet, self.length

    def __repr__(self) -> str:
        shown = [str(self.length)]
        if is_numbered(self.alphabet):
            shown.append(f"alphabet={len(self.alphabet)}")
        return describe(self, *shown)


@lru_cache(maxsize=_KEPT_SUMS)
def _completions(counts: tuple[int, ...], length: int) -> fmpz:
    """Σ Π nₐ^nₐ over the strings of this length whose beginning has these counts.

    With r symbols to come, that is r! [zʳ] Πₐ Σⱼ (cₐ + j)^(cₐ + j) zʲ/j!.
    """
    left = length - sum(counts)
    powers = _self_powers(length)
    *others, last = [powers[count : count + left + 1] for count in counts]
    if not others:
        return last[-1]
    terms = map(mul, reduce(_convolved, others), reversed(last))
    return sum(map(mul, _binomials(left), terms), fmpz(0))


def _convolved(f: list[fmpz], g: list[fmpz]) -> list[fmpz]:
    """Σⱼ C(m, j) f[j] g[m − j] for each m: the product of two exponential generating functions."""
    scales = list(accumulate(range(len(f) - 1, 0, -1), mul, initial=fmpz(1)))[::-1]  # r!/j!
    first, second = (fmpz_poly(list(map(mul, terms, scales))) for terms in (f, g))
    both = first.mul_low(second, len(f))
    return [both[m] // (scale * scales[0]) for m, scale in enumerate(scales)]


@lru_cache(maxsize=_KEPT_POWER_TABLES)
def _self_powers(most: int) -> list[fmpz]:
    return [fmpz(n) ** n for n in range(most + 1)]


@lru_cache(maxsize=_KEPT_BINOMIAL_TABLES)
def _binomials(n: int) -> list[fmpz]:
    """Return C(n, 0), …, C(n, n)."""
    return list(accumulate(range(n), lambda c, j: c * (n - j) // (j + 1), initial=fmpz(1)))
