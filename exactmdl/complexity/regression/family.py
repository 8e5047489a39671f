"""Linear predictors on chosen columns of a design, with Gaussian errors (Example 2)."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from exactmdl.complexity.family import Engine, ModelKey, PredictiveCode
from exactmdl.complexity.regression.design import ColumnIndices, Design
from exactmdl.complexity.regression.errors import ORDERS, OneStepErrors
from exactmdl.complexity.regression.gaussian_code import ErrorCode, GaussianCode
from exactmdl.exact import CodeLength, InvalidInput, Number, Real, read_choice, read_integer


class LinearFamily(Engine[ModelKey, tuple[Fraction, ...]]):
    """Each key names some columns of a design. The rows from `start` on are charged."""

    def __init__(
        self,
        design: Design,
        models: Mapping[ModelKey, ColumnIndices],
        order: str,
        start: int,
        variance: Number = 1,
    ) -> None:
        order, start = read_choice(order, ORDERS, "order"), read_integer(start, "start")
        if start >= len(design):
            raise InvalidInput(f"start leaves none of the {len(design)} rows to code. Lower it.")
        sizes = {key: len(columns) for key, columns in models.items()}
        super().__init__(sizes, len(design) - start)
        self.design, self.models = design, models
        self._code = GaussianCode(variance)
        self.errors = OneStepErrors(design, list(models.values()), order, start)

    def squared_error(self, key: ModelKey) -> Real:
        return self.errors.total(self.models[key])

    def steps(self, key: ModelKey) -> Iterator[CodeLength]:
        squares = self.errors.squares(self.models[key])
        return self._code.steps(self.squared_error(key), self.observations, squares)

    def length(self, key: ModelKey) -> CodeLength:
        return self._code.length(self.squared_error(key), self.observations)

    def least_residual(self, key: ModelKey) -> Real:
        return self.errors.least_residual(self.models[key])

    def maximum_likelihood(self, key: ModelKey) -> CodeLength:
        return self._code.length(self.least_residual(key), self.observations)

    def estimate(self, key: ModelKey) -> tuple[Fraction, ...]:
        coefficients = self.design.least_squares(self.models[key])
        return tuple(coefficients.get(column, Fraction(0)) for column in self.models[key])

    def predictive_code(self, keys: Sequence[ModelKey]) -> PredictiveCode:
        return ErrorCode(self._code, self.errors.choices([self.models[key] for key in keys]))
