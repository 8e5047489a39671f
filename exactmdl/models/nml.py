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
from exactmdl.models.finite import describe
from exactmdl.models.histories import encode
from exactmdl.models.protocol import Path, State, shortcut
from exactmdl.models.rows import Row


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
        whole, seen = self._completions(state), dict(zip(state, self.alphabet, strict=True))
        entries = {  # Symbols with equal counts have equal entries.
            count: to_fraction(fmpq(self._completions(NML.step(self, state, symbol)), whole))
            for count, symbol in seen.items()
        }
        return tuple(map(entries.__getitem__, state))

    def path_to(self, counts: tuple[int, ...]) -> Path | None:
        if sum(counts) > self.length:
            return None
        mass = fmpq(self._completions(counts), self._completions(self.start))
        return Path.of(counts, to_fraction(mass))

    @shortcut
    def code_length(self, history: Iterable[Symbol]) -> CodeLength:
        symbols = encode(history, self.alphabet)
        whole = len(symbols) == self.length
        return nml(symbols.counts()) if whole else super().code_length(symbols)

    def _completions(self, counts: tuple[int, ...]) -> fmpz:
        limits.NML_WORK.check(
            max(len(counts) - 1, 1) * self.length**2,
            "The code length of a whole sequence still works.",
        )
        return _completions(tuple(sorted(counts)), self.length)

    @shortcut
    def entry_range(self, horizon: int) -> tuple[Fraction, Fraction]:
        # One more of any symbol multiplies Π nₐ^nₐ by at least 1, and by less than e·n.
        least = Fraction(1, 3 * self.length * len(self.alphabet) or 1)
        return least if horizon <= self.length else Fraction(0), Fraction(1)

    @shortcut
    def is_factorizable(self) -> bool:
        return len(self.alphabet) == 1 or self.length < 2

    def _parameters(self) -> tuple[object, ...]:
        return NML, self.alphabet, self.length

    def __repr__(self) -> str:
        plain = self.alphabet == tuple(range(len(self.alphabet)))
        return describe(self, str(self.length), *[f"alphabet={len(self.alphabet)}"] * plain)


@lru_cache(maxsize=4096)
def _completions(counts: tuple[int, ...], length: int) -> fmpz:
    """Σ Π nₐ^nₐ over the strings of this length whose beginning has these counts.

    With r symbols to come, that is r! [zʳ] Πₐ Σⱼ (cₐ + j)^(cₐ + j) zʲ/j!.
    """
    left, powers = length - sum(counts), _self_powers(length)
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


@lru_cache(maxsize=2)
def _self_powers(most: int) -> list[fmpz]:
    return [fmpz(n) ** n for n in range(most + 1)]


@lru_cache(maxsize=4)
def _binomials(n: int) -> list[fmpz]:
    return list(accumulate(range(n), lambda c, j: c * (n - j) // (j + 1), initial=fmpz(1)))
