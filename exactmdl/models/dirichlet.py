"""The adaptive rules of Laplace and of Krichevsky and Trofimov."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from math import lcm
from typing import final

from exactmdl.codes import dirichlet
from exactmdl.exact import (
    CodeLength,
    InvalidInput,
    Number,
    brief,
    limits,
    read_list,
    read_parameter,
)
from exactmdl.models.finite import describe, row_text
from exactmdl.models.protocol import BuiltInModel, Path, State
from exactmdl.models.symbols import (
    AlphabetLike,
    History,
    Row,
    Symbol,
    places,
    read_alphabet,
    read_history,
    row_entries,
)


class Dirichlet(BuiltInModel):
    """The rule ν(a|x) = (nₐ + αₐ)/(n + Σα), where x has n symbols and nₐ of them are a.

    `alpha` is one positive number for all symbols, or one for each. The state is the counts.

    >>> Dirichlet([1, 2, 3], alphabet=3).predict("00")
    {0: Fraction(3, 8), 1: Fraction(1, 4), 2: Fraction(3, 8)}
    """

    def __init__(self, alpha: Number | Iterable[Number], alphabet: AlphabetLike):
        self.alphabet = read_alphabet(alphabet)
        if isinstance(alpha, str) or not isinstance(alpha, Iterable):
            alpha = [alpha] * len(self.alphabet)
        entries = row_entries(alpha, self.alphabet, "alpha")
        self.alpha = tuple(read_parameter(a, "alpha") for a in read_list(entries, "alpha"))
        if min(self.alpha) <= 0:
            raise InvalidInput(f"alpha must be positive, not {brief(min(self.alpha))}.")
        self.start = (0,) * len(self.alphabet)
        self._place = places(self.alphabet)
        self._unit = lcm(*(a.denominator for a in self.alpha))
        self._offsets = [int(a * self._unit) for a in self.alpha]

    @final
    def row(self, state: State) -> Row:
        scaled = [n * self._unit + a for n, a in zip(state, self._offsets, strict=True)]
        whole = sum(scaled)
        return tuple([Fraction(n, whole) for n in scaled])

    def checked_row(self, state: State) -> Row:
        return self.row(state)

    def step(self, state: State, symbol: Symbol) -> State:
        counts = list(state)
        counts[self._place[symbol]] += 1
        return tuple(counts)

    def probability(self, history: Iterable[Symbol]) -> Fraction:
        return self.code_length(history).probability

    def code_length(self, history: Iterable[Symbol]) -> CodeLength:
        return dirichlet(self._counts(history), self.alpha)

    def predict(self, history: Iterable[Symbol]) -> dict[Symbol, Fraction]:
        return dict(zip(self.alphabet, self.row(self._counts(history)), strict=True))

    def _counts(self, history: Iterable[Symbol]) -> tuple[int, ...]:
        blocks = read_history(history, self.alphabet).blocks(1)
        return tuple(blocks[(symbol,)] for symbol in self.alphabet)

    def follow(self, history: History) -> Path:
        limits.RISING_FACTORS.check(
            len(history), "The rule's own code length and predictions still work."
        )
        counts = self._counts(history)
        powers = Counter[int]()
        for n, first in zip(counts, self._offsets, strict=True):
            powers.update(self._rising(first, n))
        powers.subtract(self._rising(sum(self._offsets), len(history)))
        return Path(counts, powers)

    def _rising(self, first: int, n: int) -> range:
        return range(first, first + n * self._unit, self._unit)

    def entry_range(self, horizon: int) -> tuple[Fraction, Fraction]:
        return min(self.alpha) / (horizon + sum(self.alpha)), Fraction(1)

    def never_leaks(self) -> bool:
        return True

    def is_factorizable(self) -> bool:
        return len(self.alphabet) == 1

    def is_uniformly_stochastic(self) -> bool:
        return self.is_factorizable()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Dirichlet):
            return NotImplemented
        return (self.alphabet, self.alpha) == (other.alphabet, other.alpha)

    def __hash__(self) -> int:
        return hash((self.alphabet, self.alpha))

    def __repr__(self) -> str:
        named = type(self) is not Dirichlet
        plain = self.alphabet == tuple(range(len(self.alphabet)))
        return describe(
            self, *[row_text(self.alpha)] * (not named), *[str(len(self.alpha))] * plain
        )


class Laplace(Dirichlet):
    """Laplace's rule (nₐ + 1)/(n + k) on k symbols.

    >>> Laplace(alphabet=2).probability("0110")
    Fraction(1, 30)
    """

    def __init__(self, alphabet: AlphabetLike):
        super().__init__(1, alphabet)


class KT(Dirichlet):
    """The Krichevsky–Trofimov rule (nₐ + ½)/(n + k/2) on k symbols.

    >>> KT(alphabet=2).probability("0110")
    Fraction(3, 128)
    """

    def __init__(self, alphabet: AlphabetLike):
        super().__init__(Fraction(1, 2), alphabet)
