"""Each formula of `codes.formulas` as a function of arrays."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactmdl import codes
from exactmdl.arrays.columns import StackedColumns
from exactmdl.arrays.evaluation import by_cancellation, by_lookup, by_series
from exactmdl.arrays.inputs import read_array, read_numbers, read_side_by_side
from exactmdl.arrays.parameters import RowParameter, varies
from exactmdl.arrays.rounding import InputRows, Job, doubles
from exactmdl.codes import formulas
from exactmdl.codes.kinds import ALPHA, EXACT_READERS, kinds_of
from exactmdl.codes.priors import counts_and_alpha, read_alpha, read_prior
from exactmdl.codes.signatures import ClosedForm, example_call, function_for
from exactmdl.codes.terms import Formula
from exactmdl.exact import Real, read_choice
from exactmdl.filters.balls import Ball, Doubles
from exactmdl.inputs import in_order, is_frame, is_numbering, is_one_value, is_pandas, read_alphabet


class HypothesisTests(NamedTuple):
    """The fields of a `HypothesisTest`, as arrays. Each length is rounded on its own.

    >>> from exactmdl import arrays
    >>> arrays.fair_coin_test([[3, 7], [2, 8]]).accepts_null
    array([ True, False])
    """

    null: Doubles
    alternative: Doubles
    statistic: Doubles
    accepts_null: NDArray[np.bool_]


def in_bits(unit: str) -> bool:
    """Read a unit."""
    return read_choice(unit, ("bits", "nats"), "unit") == "bits"


def _read_alpha(alpha: Any, counts: Any, size: int) -> tuple[Any, ...]:
    """α for each column. The labels of a DataFrame's columns meet it as those of a Series do."""
    if not is_frame(counts) or is_numbering(counts.columns) or is_one_value(alpha):
        return read_alpha(alpha, tuple(range(size)), read_prior)
    columns = read_alphabet(counts.columns)
    _, alpha, symbols = counts_and_alpha(dict.fromkeys(columns, 0), alpha, None)
    priors = dict(zip(symbols, read_alpha(alpha, symbols, read_prior), strict=True))
    return tuple(in_order(priors, columns, "alpha", absent=None))


class Call:
    """A formula with its arguments. A parameter is the same for all rows, or lies beside each."""

    def __init__(self, form: ClosedForm, arguments: dict[str, Any], unit: str = "nats") -> None:
        self._form, self._exact = form, getattr(codes, form.__name__)
        self._bits = in_bits(unit) and form not in formulas.STATISTICS
        kinds = kinds_of(form)
        data = {name: x for name, x in arguments.items() if kinds[name].entry != "parameter"}
        self._shape: tuple[int, ...]
        name, first = next(iter(data.items()))
        self._kind, self._passes = kinds[name], 1
        self._parameters = {name: x for name, x in arguments.items() if name not in data}
        self._is_paired = len(data) > 1
        self._by_row: RowParameter | None = None
        for its_name, x in self._parameters.items():
            if varies(x, kinds[its_name]):
                self._by_row = RowParameter(x, its_name, kinds[its_name])
                self._rows, self._shape = self._read_beside(self._by_row, first, name)
                return
        if any(is_pandas(x) and x.ndim == self._kind.axes for x in data.values()):
            only = tuple(data.values()) if self._is_paired else first  # Its labels matter.
            self._rows, self._shape = np.fromiter([only], object), ()
            return
        if self._is_paired:
            self._rows, self._shape = read_side_by_side(data, self._kind.axes)
        else:
            self._rows, self._shape = read_array(first, name, self._kind.axes)
        for name, x in self._parameters.items():
            if kinds[name] is ALPHA:
                self._parameters[name] = alpha = _read_alpha(x, first, self._rows.shape[-1])
                self._passes = len(set(map(id, alpha)))
            else:
                self._parameters[name] = read_prior(x, name)

    def _read_beside(
        self, parameter: RowParameter, data: Any, name: str
    ) -> tuple[InputRows, tuple[int, ...]]:
        """The rows and the result's shape, where the parameter differs from row to row."""
        kind = self._kind
        parameter.check_labels(data, name)
        if is_pandas(data) and data.ndim == kind.axes:  # One input, which may hold its totals.
            data = kind.read(EXACT_READERS[kind.entry], data, name, None)
        rows, shape = read_array(data, name, kind.axes)
        return parameter.beside(rows.reshape(shape + rows.shape[1:]), name, kind.axes)

    def _applied(
        self, function: ClosedForm, data: Any, parameters: dict[str, Any], part: str
    ) -> Any:
        """The formula or the exact function on one input. Of a test it gives one part."""
        result = function(*(data if self._is_paired else [data]), **parameters)
        return getattr(result, part) if self._form in formulas.TESTS else result

    def job(self, part: str = "statistic") -> Job:
        """The work of the call, or of one part of a test."""

        def exactly(row: Any) -> Real:
            parameters = self._parameters
            if by_row := self._by_row:
                row, parameters = row[0], {by_row.name: by_row.exact(row[1])}
            value = self._applied(self._exact, row, parameters, part)
            return value if isinstance(value, Real) else value.bits if self._bits else value.nats

        def stage(evaluate: Callable[[Formula, int], Ball]) -> Callable[[InputRows], Ball]:
            def on(chunk: InputRows) -> Ball:
                parameters = self._parameters
                if by_row := self._by_row:
                    chunk, parameters = chunk[:, 0], {by_row.name: by_row.columns(chunk[:, 1])}
                numbers, valid = read_numbers(chunk, self._kind.entry)
                formula = self._applied(
                    self._form, StackedColumns.of_rows(numbers), parameters, part
                )
                ball = evaluate(formula, len(chunk))
                if valid is not True:  # The exact path then names the fault.
                    valid = valid.reshape(len(chunk), -1).all(axis=1)
                    ball.radius = np.where(valid, ball.radius, np.inf)
                return ball

            return on

        def quickly(formula: Formula, _: int) -> Ball:
            found = by_lookup(formula, self._bits, len(self._rows))
            return by_series(formula, self._bits, quick=True) if found is None else found

        def carefully(formula: Formula, _: int) -> Ball:
            return by_series(formula, self._bits, quick=False)

        stages = list(map(stage, [quickly, by_cancellation, carefully]))
        return Job(self._rows, self._shape, stages, exactly, self._passes)


def _rounded(form: ClosedForm, arguments: dict[str, Any], unit: str = "nats") -> Any:
    call = Call(form, arguments, unit)
    if form not in formulas.TESTS:
        return doubles(call.job())
    null, alternative, statistic = (doubles(call.job(part)) for part in HypothesisTests._fields[:3])
    # A negative statistic that is too small for a double is still rounded to −0.
    return HypothesisTests(null, alternative, statistic, ~np.signbit(statistic))


def _function(form: ClosedForm) -> Callable[..., Any]:
    call, has_unit = example_call(form), form not in formulas.STATISTICS
    example = (
        ">>> from exactmdl import arrays, codes\n"
        f">>> float(arrays.{call}) == float(codes.{call}{'.bits' * has_unit})\nTrue\n"
    )
    options = {"unit": "bits"} if has_unit else {}
    return function_for(form, _rounded, options, "exactmdl.arrays", example)


FUNCTIONS = {form.__name__: _function(form) for form in formulas.ALL}
