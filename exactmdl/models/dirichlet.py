"""The adaptive rules of Laplace and of Krichevsky and Trofimov."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from operator import add

from exactmdl.codes import formulas
from exactmdl.codes.evaluation import length
from exactmdl.codes.priors import AlphaLike, read_alpha
from exactmdl.exact import CodeLength, fold, limits, read_positive, to_fmpq, to_fraction
from exactmdl.inputs import AlphabetLike, Symbol
from exactmdl.models.counting import CountingModel
from exactmdl.models.finite import describe, is_numbered, row_text
from exactmdl.models.histories import encode
from exactmdl.models.partitions import CountPartition, Partition, common_denominator, cuts_of
from exactmdl.models.protocol import Path, State, shortcut
from exactmdl.models.rows import Row

# A row's bits count this many times against the limit on masses. It is a judgement: each entry
# has two long integers and takes a gcd, so a row is dearer than a list of masses of its size.
_ROW_COST_FACTOR = 8


class Dirichlet(CountingModel):
    """The rule ν(a|x) = (nₐ + αₐ)/(n + Σα), where x has n symbols and nₐ of them are a.

    `alpha` is one positive number for all symbols, or one for each. The state is the counts.
    A whole string's probability is `codes.dirichlet`.

    >>> Dirichlet([1, 2, 3], alphabet=3).predict("00")
    {0: Fraction(3, 8), 1: Fraction(1, 4), 2: Fraction(3, 8)}
    """

    def __init__(self, alpha: AlphaLike, alphabet: AlphabetLike):
        super().__init__(alphabet)
        self.alpha = read_alpha(alpha, self.alphabet, read_positive)
        self._ratios = [a.as_integer_ratio() for a in self.alpha]
        self.alpha_sum = to_fraction(fold(add, map(to_fmpq, self.alpha)))

    def row(self, state: State) -> Row:
        self._check_row_size()
        sum_numerator, sum_denominator = self.alpha_sum.as_integer_ratio()
        whole = sum(state) * sum_denominator + sum_numerator  # n + Σα, times that denominator
        entries = zip(state, self._ratios, strict=True)
        return tuple([Fraction((n * q + p) * sum_denominator, q * whole) for n, (p, q) in entries])

    @shortcut
    def _partitions(self) -> Callable[[State], Partition]:
        self._check_row_size()
        scale = common_denominator(self.alpha)
        return partial(CountPartition, scale, cuts_of(self.alpha, scale))

    def _check_row_size(self) -> None:
        row_bits = len(self.alphabet) * self.alpha_sum.denominator.bit_length()
        limits.MASS_BITS.check(_ROW_COST_FACTOR * row_bits, "Code lengths still work.")

    @shortcut
    def probability(self, history: Iterable[Symbol]) -> Fraction:
        return self.code_length(history).probability

    @shortcut
    def code_length(self, history: Iterable[Symbol]) -> CodeLength:
        return self._length(encode(history, self.alphabet).counts())

    def _length(self, counts: tuple[int, ...]) -> CodeLength:
        return length(formulas.dirichlet(counts, [*map(to_fmpq, self.alpha)]))

    @shortcut
    def predict(self, history: Iterable[Symbol]) -> dict[Symbol, Fraction]:
        row = self.row(encode(history, self.alphabet).counts())
        return dict(zip(self.alphabet, row, strict=True))

    def path_to(self, counts: tuple[int, ...]) -> Path:
        limits.RISING_FACTORS.check(
            sum(counts), "The rule's own code length and predictions still work."
        )
        return Path.of(counts, self._length(counts).probability)

    @shortcut
    def entry_range(self, horizon: int) -> tuple[Fraction, Fraction]:
        return min(self.alpha) / (horizon + self.alpha_sum), Fraction(1)

    @shortcut
    def never_leaks(self) -> bool:
        return True

    @shortcut
    def is_factorizable(self) -> bool:
        return len(self.alphabet) == 1

    def _parameters(self) -> tuple[object, ...]:
        return Dirichlet, self.alphabet, self.alpha

    def __repr__(self) -> str:
        shown = []
        if type(self) is Dirichlet:  # The name of a subclass stands for its α.
            shown.append(row_text(self.alpha))
        if is_numbered(self.alphabet):
            shown.append(str(len(self.alpha)))
        return describe(self, *shown)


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
