"""Each formula of `codes.formulas` as a function of arrays."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from exactmdl import codes
from exactmdl.arrays.columns import StackedColumns
from exactmdl.arrays.evaluation import by_cancellation, by_lookup, by_series
from exactmdl.arrays.inputs import ArrayInput, read_array, read_numbers, read_side_by_side
from exactmdl.arrays.parameters import RowParameter, varies
from exactmdl.arrays.rounding import InputRows, Job, doubles
from exactmdl.codes import formulas
from exactmdl.codes.kinds import ALPHA, EXACT_READERS, kinds_of
from exactmdl.codes.priors import AlphaLike, counts_and_alpha, read_alpha, read_prior
from exactmdl.codes.signatures import ClosedForm, example_call, function_for
from exactmdl.codes.terms import Formula
from exactmdl.exact import CodeLength, Real, read_choice
from exactmdl.filters.balls import Ball, Doubles
from exactmdl.inputs import (
    in_order,
    is_default_index,
    is_frame,
    is_one_value,
    is_pandas,
    read_alphabet,
)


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
    """Read a unit, and tell whether it is "bits" rather than "nats"."""
    return read_choice(unit, ("bits", "nats"), "unit") == "bits"


def _read_alpha(alpha: AlphaLike, counts: Any, size: int) -> tuple[fmpq, ...]:
    """Read α for each of `size` symbols. A DataFrame's columns are matched with α's labels."""
    if not is_frame(counts) or is_default_index(counts.columns) or is_one_value(alpha):
        return read_alpha(alpha, tuple(range(size)), read_prior)
    columns = read_alphabet(counts.columns)
    _, alpha, symbols = counts_and_alpha(dict.fromkeys(columns, 0), alpha, None)
    priors = dict(zip(symbols, read_alpha(alpha, symbols, read_prior), strict=True))
    return tuple(in_order(priors, columns, "alpha", absent=None))


class Call:
    """A formula with its arguments, which are read as rows: one row for each entry of the result.

    The arguments are data, such as counts, and parameters, such as α. A parameter is either the
    same for all rows, or is a `RowParameter`, whose indices are stored in the rows beside the data.
    """

    def __init__(self, form: ClosedForm, arguments: Mapping[str, Any], unit: str = "nats") -> None:
        self._form = form
        self._exact_function = getattr(codes, form.__name__)
        self._in_bits = in_bits(unit) and form not in formulas.STATISTICS
        kinds = kinds_of(form)
        data = {name: x for name, x in arguments.items() if kinds[name].entry != "parameter"}
        self._parameters = {name: x for name, x in arguments.items() if name not in data}
        self._kind = kinds[next(iter(data))]
        self._is_paired = len(data) > 1  # as n and k are, or p and q
        self._passes = 1
        self._by_row = self._row_parameter()
        if self._by_row is not None:
            self._rows, self._shape = self._read_with_parameter(data, self._by_row)
        elif any(map(self._is_one_labelled_input, data.values())):
            self._rows, self._shape = self._as_one_row(data), ()
        else:
            self._rows, self._shape = self._read_data(data)
            self._read_shared_parameters(data)

    def _row_parameter(self) -> RowParameter | None:
        """Return the parameter that differs from row to row, if there is one."""
        kinds = kinds_of(self._form)
        for name, x in self._parameters.items():
            if varies(x, kinds[name]):
                return RowParameter(x, name, kinds[name])
        return None

    def _is_one_labelled_input(self, data: object) -> bool:
        """Tell whether the data is a single pandas object, such as a Series of counts."""
        return is_pandas(data) and getattr(data, "ndim", None) == self._kind.axes

    def _as_one_row(self, data: Mapping[str, ArrayInput]) -> InputRows:
        """Hold the data unread in a row of objects, so that the exact function sees its labels."""
        given = tuple(data.values())
        return np.fromiter([given if self._is_paired else given[0]], object)

    def _read_data(self, data: Mapping[str, ArrayInput]) -> tuple[InputRows, tuple[int, ...]]:
        """Return the rows and the result's shape."""
        if self._is_paired:
            return read_side_by_side(data, self._kind.axes)
        [(name, values)] = data.items()
        return read_array(values, name, self._kind.axes)

    def _read_with_parameter(
        self, data: Mapping[str, ArrayInput], parameter: RowParameter
    ) -> tuple[InputRows, tuple[int, ...]]:
        """Return the rows and the result's shape, where the parameter differs from row to row."""
        kind = self._kind
        name, values = next(iter(data.items()))
        parameter.check_labels(values, name)
        if self._is_one_labelled_input(values):  # It may hold its totals.
            values = kind.read(EXACT_READERS[kind.entry], values, name, None)
        rows, shape = read_array(values, name, kind.axes)
        return parameter.beside(rows.reshape(shape + rows.shape[1:]), name, kind.axes)

    def _read_shared_parameters(self, data: Mapping[str, ArrayInput]) -> None:
        """Replace each parameter, which is the same for all rows, by its exact value."""
        for name, x in self._parameters.items():
            if kinds_of(self._form)[name] is ALPHA:
                alpha = _read_alpha(x, next(iter(data.values())), self._rows.shape[-1])
                self._parameters[name] = alpha
                self._passes = len(set(map(id, alpha)))  # One α for all symbols is one object.
            else:
                self._parameters[name] = read_prior(x, name)

    def _apply(
        self, function: Callable[..., Any], data: Any, parameters: Mapping[str, object], part: str
    ) -> Any:
        """Call the formula, or the exact function of `codes`. Of a test, return one part."""
        arguments = data if self._is_paired else [data]
        result = function(*arguments, **parameters)
        return getattr(result, part) if self._form in formulas.TESTS else result

    def _exact_value(self, part: str, row: Any) -> Real:
        parameters = self._parameters
        if self._by_row is not None:
            row, indices = row
            parameters = {self._by_row.name: self._by_row.exact(indices)}
        value: Real | CodeLength = self._apply(self._exact_function, row, parameters, part)
        if isinstance(value, Real):
            return value
        return value.bits if self._in_bits else value.nats

    def _enclose(
        self, part: str, evaluate: Callable[[Formula, int], Ball], chunk: InputRows
    ) -> Ball:
        """Enclose the value of each row. `evaluate` takes the formula and the number of rows."""
        parameters = self._parameters
        if self._by_row is not None:
            chunk, indices = chunk[:, 0], chunk[:, 1]
            parameters = {self._by_row.name: self._by_row.columns(indices)}
        numbers, valid = read_numbers(chunk, self._kind.entry)
        formula = self._apply(self._form, StackedColumns.of_rows(numbers), parameters, part)
        ball = evaluate(formula, len(chunk))
        if valid is not True:  # A bad row is left to the exact path, which names the fault.
            valid_rows = valid.reshape(len(chunk), -1).all(axis=1)
            ball.radius = np.where(valid_rows, ball.radius, np.inf)
        return ball

    def job(self, part: str = "statistic") -> Job:
        """Return the job of computing the result, or one part of it if the formula is a test."""

        def quickly(formula: Formula, _: int) -> Ball:
            found = by_lookup(formula, self._in_bits, len(self._rows))
            return by_series(formula, self._in_bits, quick=True) if found is None else found

        def carefully(formula: Formula, _: int) -> Ball:
            return by_series(formula, self._in_bits, quick=False)

        stages = [
            partial(self._enclose, part, way) for way in (quickly, by_cancellation, carefully)
        ]
        return Job(self._rows, self._shape, stages, partial(self._exact_value, part), self._passes)


def _rounded(
    form: ClosedForm, arguments: Mapping[str, object], unit: str = "nats"
) -> Doubles | HypothesisTests:
    call = Call(form, arguments, unit)
    if form not in formulas.TESTS:
        return doubles(call.job())
    null = doubles(call.job("null"))
    alternative = doubles(call.job("alternative"))
    statistic = doubles(call.job("statistic"))
    # A negative statistic that is too small for a double is still rounded to −0.
    return HypothesisTests(null, alternative, statistic, ~np.signbit(statistic))


def _function(form: ClosedForm) -> Callable[..., Doubles | HypothesisTests]:
    has_unit = form not in formulas.STATISTICS
    call = example_call(form)
    exact_call = f"{call}.bits" if has_unit else call
    example = (
        ">>> from exactmdl import arrays, codes\n"
        f">>> float(arrays.{call}) == float(codes.{exact_call})\nTrue\n"
    )
    options = {"unit": "bits"} if has_unit else {}
    return function_for(form, _rounded, options, "exactmdl.arrays", example)


FUNCTIONS = {form.__name__: _function(form) for form in formulas.ALL}
