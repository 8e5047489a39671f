"""Measuring a function on the inputs of a baseline, so that a test fails if it has got worse."""

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from exactmdl.exact import InvalidInput, Number, brief
from exactmdl.filters.balls import Doubles
from exactmdl.inputs import read_list
from exactmdl.verify.errors.measuring import BatchErrors, Judge
from exactmdl.verify.errors.regressions import allowances
from exactmdl.verify.errors.tolerance import read_bound, read_tolerance
from exactmdl.verify.files.stored import BASELINE, opened
from exactmdl.verify.inputs.arguments import Arguments, shown
from exactmdl.verify.inputs.encoding import read_inputs
from exactmdl.verify.inputs.regions import Case
from exactmdl.verify.quantities import NamedKinds, QuantityLike, read_quantity
from exactmdl.verify.quantities.quantity import Quantity
from exactmdl.verify.reports.counterexample import Counterexample, counterexample
from exactmdl.verify.subjects.answers import Answer
from exactmdl.verify.subjects.function import TIMEOUT, Runner, name_of
from exactmdl.verify.subjects.given import GIVEN, given_case, read_rows
from exactmdl.verify.subjects.program import Command, as_function

# A function, a program's command, or the rows of `check_results`.
Implementation: TypeAlias = Callable[..., object] | Command | Iterable[Sequence[object]]


class Regression(NamedTuple):
    """A region with so many `inputs` that have got worse, and the errors on the smallest."""

    region: str
    inputs: int
    stored_ulps: float
    ulps: float
    counterexample: Counterexample


@dataclass(frozen=True, repr=False)
class Comparison:
    """Today's errors beside a baseline's. It is true if there is no regression.

    The two worst errors are the largest finite ones.
    """

    inputs: int
    stored_worst_ulps: float
    worst_ulps: float
    regressions: tuple[Regression, ...]

    def __bool__(self) -> bool:
        return not self.regressions

    def __repr__(self) -> str:
        return f"Comparison({'no worse' if self else 'worse'} on {self.inputs} inputs)"


class Baseline:
    """A file of `save_baseline`, with its `.quantity`, `.conventions` and float `.format`.

    >>> import tempfile
    >>> from exactmdl.verify import check_results, save_baseline
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_baseline(check_results([((5,), 5)], "elias_gamma"), f"{folder}/errors.json")
    ...     Baseline(f"{folder}/errors.json", "elias_gamma").compare([((5,), 6)])
    Comparison(worse on 1 inputs)
    """

    def __init__(
        self, path: str | os.PathLike[str], quantity: QuantityLike, *, arguments: NamedKinds = None
    ) -> None:
        quantity = read_quantity(quantity, arguments)
        try:
            data = Path(path).read_bytes()
        except OSError as error:
            raise InvalidInput(
                f"Cannot read {path}: {error.strerror}. save_baseline (--save-baseline) writes it."
            ) from None
        with opened(data, BASELINE, str(path)) as document:
            forms = {form.name: form for form in (quantity, *quantity.forms)}
            if document["quantity"] not in forms:
                raise InvalidInput(f"it is for {brief(document['quantity'])}, not {quantity.name}.")
            self.quantity = forms[document["quantity"]]
            self._reading = self.quantity.reading(document["conventions"])
            self._tolerance = read_tolerance(document["float_format"], 0, 0, 0)
            self._stored_ulps = _read_cases(document["cases"], self.quantity)
        self.conventions = tuple(variant.name for variant in self._reading)
        self.format = self._tolerance.format

    def compare(
        self, implementation: Implementation, *, slack: Number = 1, timeout: Number | None = TIMEOUT
    ) -> Comparison:
        """Measure a function, a program or results, by the rule of `assert_no_worse`."""
        factor = float(read_bound(slack, "slack"))
        judge = Judge(self.quantity, self._tolerance)
        answers = self._answers(implementation, timeout)
        cases = [case for case in self._stored_ulps if case.arguments in answers]
        cases.sort(key=lambda case: case.size)
        inputs = [case.arguments for case in cases]
        now = judge.errors(inputs, [answers[arguments] for arguments in inputs], self._reading)
        for i in np.flatnonzero(~now.compared):
            given_case(self.quantity, inputs[i], self._reading)  # It raises the reference's reason.

        stored = np.array([self._stored_ulps[case] for case in cases])
        regions = np.array([case.region for case in cases])
        rounding = _envelope_in_ulps(now, judge)
        allowed = allowances(stored, now.ulps, rounding, regions, judge.epsilon, factor)
        worse = now.failed & (now.ulps > allowed)

        regressions = []
        for region in dict.fromkeys(regions[worse].tolist()):
            rows = np.flatnonzero(worse & (regions == region))
            smallest = rows[0]
            example = counterexample(
                name_of(implementation),
                inputs[smallest],
                answers[inputs[smallest]],
                judge.exact(inputs[smallest], self._reading),
                judge.tolerance._replace(max_ulps=read_bound(allowed[smallest], "slack")),
            )
            stored_ulps, ulps = float(stored[smallest]), float(now.ulps[smallest])
            regressions.append(Regression(region, len(rows), stored_ulps, ulps, example))
        return Comparison(
            len(cases), _largest_finite(stored), _largest_finite(now.ulps), tuple(regressions)
        )

    def _answers(self, implementation: Any, timeout: Number | None) -> dict[Arguments, Answer]:
        """Run a function or a program on the stored inputs, or look them up in results."""
        if not callable(implementation) and not isinstance(implementation, str | os.PathLike):
            implementation = read_list(implementation, "implementation")
            # The list holds the rows of results, or else the words of a command.
            if implementation and isinstance(implementation[0], tuple | list):
                return self._answers_in_rows(implementation)
        with as_function(implementation, self.format) as function:
            runner = Runner(function, timeout)
            runner.run(list(self._stored_ulps))
        return runner.answers

    def _answers_in_rows(self, rows: Sequence[object]) -> dict[Arguments, Answer]:
        _, answers = read_rows(rows, self.quantity, self._reading)
        missing = [case.arguments for case in self._stored_ulps if case.arguments not in answers]
        if missing:
            raise InvalidInput(
                f"The results lack {len(missing)} of the baseline's inputs, such as "
                f"{shown(missing[0])}. Compute them, or save a baseline of these results."
            )
        return answers


def _read_cases(stored: Iterable[Mapping[str, Any]], quantity: Quantity) -> dict[Case, float]:
    """Return the cases of a baseline's JSON, each with its stored error in ulps."""
    main_regions = {GIVEN, *(region.name for region in quantity.regions if not region.further)}
    cases = {}
    for case in stored:
        inputs = read_inputs(case["inputs"], quantity)
        ulps = float(case["ulps"])
        if math.isnan(ulps) or ulps < 0:
            raise InvalidInput(f"it holds an error of {ulps} ulps.")
        region = str(case["region"])
        # A slow function may skip what it may skip in `check`, and what cannot get worse.
        is_optional = region not in main_regions or ulps == math.inf
        cases[Case(region, inputs, quantity.size(*inputs), further=is_optional)] = ulps
    if not cases:
        raise InvalidInput("it has no cases.")
    return cases


def _envelope_in_ulps(errors: BatchErrors, judge: Judge) -> Doubles:
    """Return the error that rounding explains at each input, in ulps of its exact value."""
    if judge.tolerance.decisions:  # Rounding either can flip a decision, or cannot.
        return np.where(errors.envelope > 0, np.inf, 0)
    _, exponent = np.frexp(np.where(errors.exact == 0, 1, errors.exact))  # 0 has the ulp of 1.
    ulp: Doubles = judge.epsilon * 2.0 ** (exponent - 1)
    with np.errstate(all="ignore"):
        return errors.envelope / ulp


def _largest_finite(ulps: Doubles) -> float:
    return float(ulps[ulps < math.inf].max(initial=0))


def assert_no_worse(
    function: Implementation,
    quantity: QuantityLike,
    path: str | os.PathLike[str],
    *,
    arguments: NamedKinds = None,
    where: Callable[..., bool] | None = None,
    slack: Number = 1,
    timeout: Number | None = TIMEOUT,
) -> None:
    """Raise AssertionError if an implementation has become less accurate on the stored inputs.

    It is a function, a command as for `check_program`, or results as for `check_results`. It fails
    if an error is newly unbounded, if one is 32 times the level of those stored for like inputs,
    or if a region's errors have grown steadily. `slack` multiplies what is allowed. Where
    accuracy has improved overall, any error that rounding explains passes.

    `arguments` and `where` describe a reference of your own, as they did for the check.

    >>> import tempfile
    >>> from exactmdl.codes import kt
    >>> from exactmdl.verify import check, save_baseline
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_baseline(check(kt, "kt", max_size=9), f"{folder}/kt.json")
    ...     assert_no_worse(lambda c: kt(c).bits.to_float("binary32"), "kt", f"{folder}/kt.json")
    Traceback (most recent call last):
    AssertionError: ...
    """
    __tracebackhide__ = True
    baseline = Baseline(path, read_quantity(quantity, arguments, where))
    comparison = baseline.compare(function, slack=slack, timeout=timeout)
    if comparison.regressions:
        lines = [f"{baseline.quantity.name} is less accurate than {path}"]
        for worse in comparison.regressions:
            lines.append(f"{worse.region}: {worse.ulps:.3g} ulps, up from {worse.stored_ulps:.3g}")
            lines.append(f"  {worse.counterexample}")
        raise AssertionError("\n".join(lines))
