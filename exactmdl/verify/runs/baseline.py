"""Measuring a function on the inputs of a baseline, so that a test fails if it has got worse."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from exactmdl.exact import InvalidInput, Number, brief
from exactmdl.inputs import read_list
from exactmdl.verify.errors.measuring import Judge
from exactmdl.verify.errors.regressions import allowances
from exactmdl.verify.errors.tolerance import read_bound, read_tolerance
from exactmdl.verify.files.stored import BASELINE, opened
from exactmdl.verify.inputs.arguments import Arguments, shown
from exactmdl.verify.inputs.encoding import read_inputs
from exactmdl.verify.inputs.regions import Case
from exactmdl.verify.quantities import NamedKinds, QuantityLike, read_quantity
from exactmdl.verify.reports.counterexample import Counterexample, counterexample
from exactmdl.verify.subjects.answers import Answer
from exactmdl.verify.subjects.function import TIMEOUT, Runner, name_of
from exactmdl.verify.subjects.given import GIVEN, given_case, read_rows
from exactmdl.verify.subjects.program import Command, as_function

# A function, a program's command, or the rows of `check_results`.
Implementation: TypeAlias = Callable[..., Any] | Command | Iterable[Sequence[Any]]


class Regression(NamedTuple):
    """The inputs of one region that have got worse, and the errors in ulps on the smallest."""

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
            self.quantity = quantity = forms[document["quantity"]]
            self._reading = quantity.reading(document["conventions"])
            self._tolerance = read_tolerance(document["float_format"], 0, 0, 0)
            self._ulps: dict[Case, float] = {}
            main = {GIVEN, *(region.name for region in quantity.regions if not region.further)}
            for case in document["cases"]:
                inputs, ulps = read_inputs(case["inputs"], quantity), float(case["ulps"])
                if not ulps >= 0:
                    raise InvalidInput(f"it holds an error of {ulps} ulps.")
                # A slow function is spared what `check` would spare it, and what cannot get worse.
                region, size = str(case["region"]), quantity.size(*inputs)
                further = region not in main or ulps == math.inf
                self._ulps[Case(region, inputs, size, further)] = ulps
            if not self._ulps:
                raise InvalidInput("it has no cases.")
        self.conventions = tuple(variant.name for variant in self._reading)
        self.format = self._tolerance.format

    def compare(
        self, implementation: Implementation, *, slack: Number = 1, timeout: Number | None = TIMEOUT
    ) -> Comparison:
        """Measure a function, a program or results, by the rule of `assert_no_worse`."""
        factor, judge = float(read_bound(slack, "slack")), Judge(self.quantity, self._tolerance)
        answers = self._answers(implementation, timeout)
        cases = sorted((c for c in self._ulps if c.arguments in answers), key=lambda c: c.size)
        inputs = [case.arguments for case in cases]
        now = judge.errors(inputs, [answers[a] for a in inputs], self._reading)
        stored = np.array([self._ulps[case] for case in cases])
        regions = np.array([case.region for case in cases])
        ulp = judge.epsilon * 2.0 ** (np.frexp(np.where(now.exact == 0, 1, now.exact))[1] - 1)
        with np.errstate(all="ignore"):
            rounding = now.envelope / ulp
        if judge.tolerance.decisions:
            rounding = np.where(now.envelope > 0, np.inf, 0)
        for i in np.flatnonzero(~now.compared):
            given_case(self.quantity, inputs[i], self._reading)
        allowed = allowances(stored, now.ulps, rounding, regions, judge.epsilon, factor)
        worse = now.failed & (now.ulps > allowed)
        regressions = []
        for region in dict.fromkeys(regions[worse].tolist()):
            i, *others = np.flatnonzero(worse & (regions == region))
            line = counterexample(
                name_of(implementation),
                inputs[i],
                answers[inputs[i]],
                judge.exact(inputs[i], self._reading),
                judge.tolerance._replace(max_ulps=read_bound(allowed[i], "slack")),
            )
            errors = float(stored[i]), float(now.ulps[i])
            regressions.append(Regression(region, 1 + len(others), *errors, line))
        then, today = (float(ulps[ulps < math.inf].max(initial=0)) for ulps in (stored, now.ulps))
        return Comparison(len(cases), then, today, tuple(regressions))

    def _answers(self, implementation: Any, timeout: Number | None) -> dict[Arguments, Answer]:
        if not callable(implementation) and not isinstance(implementation, str | os.PathLike):
            implementation = read_list(implementation, "implementation")
            if implementation and isinstance(implementation[0], tuple | list):
                return self._given(implementation)
        with as_function(implementation, self.format) as function:
            runner = Runner(function, timeout)
            runner.run(list(self._ulps))
        return runner.answers

    def _given(self, rows: Sequence[Any]) -> dict[Arguments, Answer]:
        _, answers = read_rows(rows, self.quantity, self._reading, 0)
        if missing := [case.arguments for case in self._ulps if case.arguments not in answers]:
            raise InvalidInput(
                f"The results lack {len(missing)} of the baseline's inputs, such as "
                f"{shown(missing[0])}. Compute them, or save a baseline of these results."
            )
        return answers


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
    if regressions := baseline.compare(function, slack=slack, timeout=timeout).regressions:
        lines = (
            f"{r.region}: {r.ulps:.3g} ulps, up from {r.stored_ulps:.3g}\n  {r.counterexample}"
            for r in regressions
        )
        raise AssertionError(
            "\n".join([f"{baseline.quantity.name} is less accurate than {path}", *lines])
        )
