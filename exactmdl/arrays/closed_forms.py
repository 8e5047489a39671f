"""Each formula of `codes.formulas` as a function of arrays."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactmdl.arrays.balls import Ball, Doubles
from exactmdl.arrays.evaluation import by_lookup, by_series
from exactmdl.arrays.inputs import read_array, read_pairs, read_whole
from exactmdl.arrays.settling import Job, Rows, doubles
from exactmdl.codes import HypothesisTest, formulas
from exactmdl.codes.arguments import read_alpha, read_prior
from exactmdl.codes.signatures import exact_twin, example_call, function_for
from exactmdl.codes.terms import Formula
from exactmdl.exact import Real, read_choice
from exactmdl.exact.data import is_frame, is_numbering, is_pandas

# How many of the last axes one input fills, by the name of the formula's first argument.
AXES = {"counts": 1, "weights": 1, "values": 1, "table": 2, "tables": 3}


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


def _numbers(form: Callable[..., Any], chunk: Rows) -> tuple[Any, Any]:
    """The chunk as the formula takes it, and which entries it may take."""
    if form is formulas.gaussian_length:
        if chunk.dtype.kind == "f":
            return Ball(chunk.astype(np.float64)), True
        signed = chunk.astype(np.int64)
        return Ball.of(signed), (signed < 0) == (chunk < 0)
    counts, valid = read_whole(chunk)
    if form in formulas.OF_WEIGHTS and chunk.dtype.kind == "f" and not valid.all():
        return Ball(chunk.astype(np.float64)), chunk >= 0
    if form is formulas.log_binomial:
        valid = valid & (chunk <= chunk[:, :1])
    sums_fit = int(counts.max()) * chunk[0].size < 2**62
    return counts if sums_fit else Ball.of(counts), valid


def _columns(numbers: Any, axes: int) -> Any:
    """Nested lists in the shape of one input, each entry a column with a number for every row."""
    if isinstance(numbers, Ball):
        moved = Ball(*(np.moveaxis(part, 0, -1).copy() for part in numbers))
        return _nested(moved, moved.high.shape[:axes])
    return _nested(np.moveaxis(numbers, 0, -1).copy(), numbers.shape[1:])


def _nested(array: Any, shape: tuple[int, ...]) -> Any:
    return [_nested(array[i], shape[1:]) for i in range(shape[0])] if shape else array


def _parameters(arguments: dict[str, Any], data: Any, width: int) -> dict[str, Any]:
    """Read α and the sample size, which all rows share. α's labels name a frame's columns."""
    named = is_frame(data) and not is_numbering(data.columns)
    alphabet = tuple(data.columns if named else range(width))
    return {
        name: read_alpha(x, alphabet, read_prior) if name == "alpha" else read_prior(x, name)
        for name, x in arguments.items()
    }


def job_for(
    form: Callable[..., Any], arguments: dict[str, Any], unit: str, part: str = "statistic"
) -> Job:
    """The work of one call. Of a test it computes one `part`."""
    bits = in_bits(unit) and form not in formulas.STATISTICS
    (name, data), *rest = arguments.items()

    def exactly(*given: Any, **keywords: Any) -> Real:
        value = exact_twin(form)(*given, **keywords)
        value = getattr(value, part) if isinstance(value, HypothesisTest) else value
        return value if isinstance(value, Real) else value.bits if bits else value.nats

    if is_pandas(data) and data.ndim == AXES.get(name):  # One input, whose labels may matter.
        return Job(np.zeros(1), (), [], lambda _: exactly(**arguments))
    pair = name == "n"
    rows, shape = read_pairs(*arguments.values()) if pair else read_array(data, name, AXES[name])
    parameters = {} if pair else _parameters(dict(rest), data, rows.shape[-1])

    def formula(columns: Any) -> Formula:
        made = form(*columns) if pair else form(columns, **parameters)
        if isinstance(made, Formula):
            return made
        return made.alternative - made.null if part == "statistic" else getattr(made, part)  # type: ignore[no-any-return]

    def stage(chunk: Rows, quick: bool) -> Ball:
        numbers, valid = _numbers(form, chunk)
        terms = formula(_columns(numbers, chunk.ndim - 1))
        ball = (
            by_lookup(terms, bits, len(rows)) if quick and not isinstance(numbers, Ball) else None
        )
        ball = by_series(terms, bits, quick) if ball is None else ball
        if valid is not True:  # The exact path then names the fault.
            ball.radius = np.where(valid.reshape(len(chunk), -1).all(axis=1), ball.radius, np.inf)
        return ball

    stages = [lambda chunk: stage(chunk, True), lambda chunk: stage(chunk, False)]
    malformed = not rows.size or (form is formulas.fair_coin_test and rows.shape[1] != 2)
    return Job(
        rows,
        shape,
        [] if rows.dtype == object or malformed else stages,
        lambda row: exactly(*row) if pair else exactly(row, **parameters),
    )


def _rounded(form: Callable[..., Any], arguments: dict[str, Any], unit: str = "nats") -> Doubles:
    return doubles(job_for(form, arguments, unit))


def _tested(form: Callable[..., Any], arguments: dict[str, Any], unit: str) -> HypothesisTests:
    parts = [doubles(job_for(form, arguments, unit, part)) for part in HypothesisTests._fields[:3]]
    return HypothesisTests(parts[0], parts[1], parts[2], ~np.signbit(parts[2]))


def _function(form: Callable[..., Any]) -> Callable[..., Any]:
    is_test, has_unit = form in formulas.TESTS, form not in formulas.STATISTICS
    call = example_call(form) + ".statistic" * is_test
    example = (
        ">>> from exactmdl import arrays, codes\n"
        f">>> float(arrays.{call}) == float(codes.{call}{'.bits' * has_unit})\nTrue\n"
    )
    options = {"unit": "bits"} if has_unit else {}
    return function_for(form, _tested if is_test else _rounded, options, "exactmdl.arrays", example)


FUNCTIONS = {form.__name__: _function(form) for form in formulas.ALL}
