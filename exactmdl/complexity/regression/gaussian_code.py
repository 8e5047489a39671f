"""Coding one-step errors as Gaussian, with a variance that is given or fitted."""

from collections.abc import Iterable, Iterator

from exactmdl.complexity.measures import SquaredError, length_of_squares
from exactmdl.complexity.regression.errors import Choices
from exactmdl.exact import INFINITY, CodeLength, InvalidInput, Number, Real, brief

FITTED = "fitted"


class GaussianCode:
    """n errors whose squares sum to S cost S/(2σ²) + (n/2) ln 2πσ² nats.

    A fitted σ² is S/n, where this is least. A change of unit then adds one amount to every
    length, and S = 0 costs −∞ in any unit.
    """

    def __init__(self, variance: Number) -> None:
        if not isinstance(variance, str) or not variance.isalpha():
            variance = SquaredError(variance).variance
        elif variance != FITTED:
            raise InvalidInput(f'variance is {brief(variance)}. Give a number, or "{FITTED}".')
        self.variance = variance

    def length(self, squares: Real, n: int) -> CodeLength:
        return self._length_under(squares, n, self._variance(squares, n))

    def steps(self, total: Real, n: int, squares: Iterable[Real]) -> Iterator[CodeLength]:
        """The terms of that length, given those of S."""
        variance = self._variance(total, n)
        return (self._length_under(square, 1, variance) for square in squares)

    def _variance(self, squares: Real, n: int) -> Real:
        return squares / n if self.variance == FITTED else Real(self.variance)

    @staticmethod
    def _length_under(squares: Real, n: int, variance: Real) -> CodeLength:
        if not variance:
            return CodeLength(nats=-INFINITY)
        return length_of_squares(squares, n, variance)


class ErrorCode:
    """The predictive code on several models' errors.

    Under a given or a fitted variance alike, the shortest past is that with the least S so far.
    """

    def __init__(self, code: GaussianCode, choices: Choices) -> None:
        self._code, self._choices = code, choices
        self.leaders = choices.leaders

    def length(self) -> CodeLength:
        return self._code.length(self._choices.total, len(self.leaders))

    def steps(self) -> Iterator[CodeLength]:
        return self._code.steps(self._choices.total, len(self.leaders), self._choices.squares())
