"""Tests of a hypothesis by code length (Rissanen, Section 5)."""

from dataclasses import dataclass

from exactmdl.codes import formulas
from exactmdl.codes.evaluation import length
from exactmdl.codes.kinds import exact_formula
from exactmdl.exact import CodeLength
from exactmdl.inputs import CountsLike, TableLike


@dataclass(frozen=True)
class HypothesisTest:
    """The lengths of the same data under two hypotheses. The shorter wins, and the null wins ties.

    >>> HypothesisTest(CodeLength(bits=3), CodeLength(bits=5))
    HypothesisTest(statistic=CodeLength(2 bits), accepts_null=True)
    """

    null: CodeLength
    alternative: CodeLength

    @property
    def statistic(self) -> CodeLength:
        """D = alternative − null."""
        return self.alternative - self.null

    @property
    def accepts_null(self) -> bool:
        """Whether D ≥ 0."""
        return self.alternative >= self.null

    def __repr__(self) -> str:
        if self.null.nats.is_infinite:  # ∞ − ∞ has no value.
            return f"HypothesisTest(null={self.null!r}, alternative={self.alternative!r})"
        return f"HypothesisTest(statistic={self.statistic!r}, accepts_null={self.accepts_null})"


def fair_coin_test(counts: CountsLike) -> HypothesisTest:
    """Test a fair coin against any coin: D = log((n+1)!/(n0! n1!)) − n (5.1).

    >>> fair_coin_test([3, 7]).accepts_null, fair_coin_test([2, 8]).accepts_null
    (True, False)
    """
    return HypothesisTest(*map(length, exact_formula(formulas.fair_coin_test, counts)))


def independence_test(table: TableLike) -> HypothesisTest:
    """Test independence of rows and columns against the free model: D = log(P_I / P_F).

    >>> test = independence_test([[1198, 1493], [557, 1278]])
    >>> f"{test.statistic:.3f}", test.accepts_null
    ('-62.086 bits', False)
    """
    return HypothesisTest(*map(length, exact_formula(formulas.independence_test, table)))
