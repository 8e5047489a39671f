"""Judging a function on every input up to a size.

A sample of the domain shows which conventions the function follows. Every input is then measured
under them, and the sample and the most telling failures go to the diagnosis that `check` uses.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from itertools import islice
from typing import Any

import numpy as np

from exactmdl.exact import InvalidInput, Number, brief, read_integer
from exactmdl.inputs import is_pandas, labelled
from exactmdl.verify.errors.measuring import Judge
from exactmdl.verify.errors.summary import RegionError
from exactmdl.verify.errors.tally import Tally
from exactmdl.verify.errors.tolerance import Tolerance, read_tolerance
from exactmdl.verify.inputs.arguments import Arguments, shown, thawed
from exactmdl.verify.inputs.enumeration import Batch, InputEnumeration, largest_size
from exactmdl.verify.inputs.narrowing import read_narrowing
from exactmdl.verify.inputs.regions import ORDINARY, Case
from exactmdl.verify.quantities import NamedKinds, QuantityLike, read_quantity
from exactmdl.verify.quantities.formulas import FormulaQuantity
from exactmdl.verify.quantities.quantity import Quantity, Reading
from exactmdl.verify.reports.extent import at_the_extremes, of_a_sweep
from exactmdl.verify.reports.layout import ReportText
from exactmdl.verify.reports.report import Report
from exactmdl.verify.runs.calling import arity_of, first_calls
from exactmdl.verify.runs.pipeline import Run
from exactmdl.verify.subjects.answers import Answer, read_answer
from exactmdl.verify.subjects.function import TIMEOUT, Runner, name_of
from exactmdl.verify.subjects.program import Command, as_function

SWEPT = "swept"
SAMPLE, ORDINARY_SIZE = 600, 40
BATCHED = "A row's answer must not depend on the other rows."
PLAIN_ROWS = 2048  # between two reports of progress


@dataclass(frozen=True, repr=False)
class SweepReport(Report):
    """A report whose counts and worst error are those of the whole domain.

    `worst_input` has the largest finite error. `trials` holds only a sample and the telling inputs.
    """

    totals: RegionError = field(kw_only=True)
    worst_input: tuple[Any, ...] | None = field(kw_only=True)

    @property
    def inputs(self) -> int:
        return self.totals.inputs

    @property
    def worst_ulps(self) -> float:
        return math.inf if self.totals.unbounded else self.totals.worst_ulps

    @property
    def regions(self) -> dict[str, RegionError]:
        return {SWEPT: self.totals}


@dataclass
class _Sweep:
    function: Callable[..., Any]
    quantity: Quantity
    domain: InputEnumeration
    keep: Callable[[Arguments], bool] | None
    vectorized: bool
    timeout: Number | None

    def __post_init__(self) -> None:
        self.one = self._one_row if self.vectorized else self.function
        self.stopped = False
        self.changed: dict[Arguments, str] = {}  # The first input that it changed.

    def _on_batch(self, batch: Batch) -> Any:
        """What a vectorized function returns. It gets copies, which show any change."""
        copies, shared = [column.copy(order="K") for column in batch.columns], thawed(batch.shared)
        result = self.function(*copies, *shared)
        if not self.changed and not all(map(np.array_equal, copies, batch.columns)):
            after = Batch(
                tuple(map(np.reshape, copies, map(np.shape, batch.columns))), batch.shared
            )
            pairs = zip(batch.inputs(), after.inputs(), strict=True)
            self.changed.update(islice(((old, shown(new)) for old, new in pairs if old != new), 1))
        return result

    def _one_row(self, *arguments: Any) -> Any:
        columns = arguments[: len(arguments) - len(self.domain.shared)]
        batch = Batch(tuple(np.array([x]) for x in columns), self.domain.shared)
        result = self._on_batch(batch)
        entries = _entries(result, 1)
        return result if entries is None else entries[0]  # `squeeze` leaves a bare number.

    def allows(self, arguments: Arguments) -> bool:
        return self.quantity.domain(*arguments) and (not self.keep or self.keep(arguments))

    def run(self, judge: Judge, reading: Reading, progress: Callable[[int, int], Any]) -> Tally:
        """Measure every input, or stop where the function stops answering."""
        tally, self.done = Tally(judge, reading), 0
        for batch in self.domain.batches(None if self.vectorized else PLAIN_ROWS):
            fresh, size = Judge(judge.quantity, judge.tolerance), batch.size  # It remembers values.
            # The domain of a closed form in `arrays` leaves out at most the empty input, the first.
            if self.keep or not self.quantity.bulk or not self.done:
                batch = batch.rows([self.is_input(a, fresh, reading) for a in batch.inputs()])
            if batch.size:
                (self._in_bulk if self.vectorized else self._in_turn)(batch, fresh, tally)
            if self.stopped:
                break
            self.done += size
            progress(self.done, self.domain.length)
        return tally

    def is_input(self, arguments: Arguments, judge: Judge, reading: Reading) -> bool:
        if not self.allows(arguments):
            return False
        # An empty input with no value goes without saying. All that a formula refuses is counted.
        is_empty = not self.quantity.size(*arguments) and not isinstance(
            self.quantity, FormulaQuantity
        )
        return not is_empty or bool(judge.unscaled(arguments, reading))

    def _in_turn(self, batch: Batch, judge: Judge, tally: Tally) -> list[Answer]:
        runner, inputs = Runner(self.one, self.timeout), batch.inputs()
        for arguments in inputs:
            runner.ask(arguments)
            if runner.late or runner.abandoned:
                self.stopped = True
                break
        self.changed = self.changed or dict(islice(runner.changed.items(), 1))
        answers = list(runner.answers.values())
        errors = judge.errors(inputs[: len(answers)], answers, tally.reading)
        tally.add(errors, lambda i: (inputs[i], answers[i]))
        return answers

    def _in_bulk(self, batch: Batch, judge: Judge, tally: Tally) -> None:
        results = []

        def call() -> int:
            results.append(self._on_batch(batch))
            return 0

        outcome = Runner(call, self.timeout).ask(())
        if not results:  # Find the rows at fault.
            alone = self._in_turn(batch, judge, tally)
            if outcome and not outcome.late and not any(answer.failure for answer in alone):
                raise InvalidInput(
                    f"On {batch.size} rows at once the function {outcome.failure}, but on none of "
                    "them alone. A vectorized function must take any number of rows."
                )
            return
        if (returned := _entries(results[0], batch.size)) is None:
            if batch.size == 1:
                self._in_turn(batch, judge, tally)
                return
            raise InvalidInput(
                f"A vectorized function returns an entry for each row, but for {batch.size} it"
                f" returned {brief(results[0])}."
            )
        shared = (np.broadcast_to(x, (batch.size, *np.shape(x))) for x in batch.shared)
        errors = judge.bulk_errors((*batch.columns, *shared), returned, tally.reading)
        tally.add(errors, lambda i: (batch.rows([i]).inputs()[0], read_answer(returned[i])))


def _entries(result: Any, rows: int) -> Any:
    """What a vectorized function returned, as an array, if it has an entry for each row."""
    if is_pandas(result) and len(result) == rows:
        result = result.reindex(range(rows))  # Its labels are the rows' places.
    try:
        array = np.ma.filled(result, np.nan) if np.ma.is_masked(result) else np.asarray(result)
    except ValueError:  # Ragged rows.
        return None
    return array if array.shape[:1] == (rows,) else None


def sweep(
    function: Callable[..., Any] | Command,
    quantity: QuantityLike,
    *,
    arguments: NamedKinds = None,
    max_size: Number | None = None,
    symbols: Number | None = None,
    vectorized: bool = False,
    rows: Number = 2,
    parameters: Mapping[str, Any] | None = None,
    where: Callable[..., bool] | None = None,
    max_ulps: Number = 4,
    conventions: str | Iterable[str] = (),
    format: str = "binary64",
    rel_tol: Number = 0,
    abs_tol: Number = 0,
    accept: str | None = None,
    timeout: Number | None = TIMEOUT,
    progress: Callable[[int, int], Any] | None = None,
) -> SweepReport:
    """`check` on every input up to a size. Its "correct" is a proof for that domain.

    The inputs are the integers, the pairs k ≤ n, the counts or sequences of so many `symbols`, or
    the tables with that many columns and `rows` rows. The function may also be a program's command.
    With `arguments`, they are all combinations of those that are not fixed. If those are integers,
    their bounds are enough and `max_size` may be left out.

    symbols      2 unless given, or all the entries that a `Sequence` was declared with
    parameters   the arguments that stay fixed, such as {"alpha": 0.5}
    vectorized   the function gets int64 arrays with one input a row, and returns an array
    progress     is called with the number of inputs done, and of all

    >>> import numpy as np
    >>> report = sweep(lambda n: 2 * np.floor(np.log2(n)) + 1, "elias_gamma", max_size=10**5,
    ...                vectorized=True)
    >>> report.verdict, report.inputs
    ('correct', 100000)
    """
    quantity = read_quantity(quantity, arguments, where)
    tolerance = read_tolerance(format, max_ulps, rel_tol, abs_tol, accept)
    declared = quantity.reading(conventions)
    keep = None if where is None else read_narrowing(where, None).keep
    if (fixed := labelled({} if parameters is None else parameters, "parameters")) is None:
        raise InvalidInput(f"parameters is {brief(parameters)}, but it must be a dict by name.")
    most = largest_size(quantity, fixed) if max_size is None else read_integer(max_size, "max_size")
    if vectorized and (not callable(function) or str in quantity.arguments.values()):
        raise InvalidInput("Only a Python function of numbers can be vectorized.")
    width = None if symbols is None else read_integer(symbols, "symbols", 1)
    shape = width, read_integer(rows, "rows", 1)
    with as_function(function, format) as call:
        domain = InputEnumeration(quantity, most, *shape, fixed, arity_of(call, quantity))
        job = _Sweep(call, quantity, domain, keep, vectorized, timeout)
        return _report(job, declared, tolerance, progress or (lambda done, total: None))


def _report(
    job: _Sweep, declared: Reading, tolerance: Tolerance, progress: Callable[[int, int], Any]
) -> SweepReport:
    quantity, runner = job.quantity, Runner(job.one, job.timeout)
    runner.name = name_of(job.function)

    def case(arguments: Arguments) -> Case:
        size = quantity.size(*arguments)
        small = size <= ORDINARY_SIZE  # A slow function may be spared the rest of the sample.
        return Case(ORDINARY if small else SWEPT, arguments, size, further=not small)

    def diagnose(reading: Reading) -> Report:
        runner.changed |= job.changed
        return run.report(run.evidence(), reading)

    drawn = [case(a) for a in job.domain.sample(SAMPLE, job.allows)]
    if not drawn:
        raise InvalidInput(f"No input of {quantity.name} lies in this domain. Widen it.")
    judge = first_calls(runner, Judge(quantity, tolerance), drawn, declared)
    run = Run(runner, judge, declared, judge.with_values(drawn, declared))
    run.inside = lambda arguments: job.domain.holds(arguments) and job.allows(arguments)
    report, tallies = diagnose(run.declared), dict[Reading, Tally]()
    # Failures that the sample missed may point to other conventions, which need their own pass.
    while (reading := report.measured.reading) not in tallies:
        tally = tallies[reading] = job.run(judge, reading, progress)
        telling = tally.kept | dict(tally.last_failure)
        runner.answers.update(telling)
        runner.late |= job.stopped
        changed = [arguments for arguments in job.changed if runner.ask(arguments)]
        cases = {*run.cases, *map(case, [*telling, *changed])}
        run.cases = sorted(cases, key=lambda case: (case.size, case.arguments))
        report = diagnose(reading)
    tally = tallies[reading]
    untried = max(job.domain.length - tally.inputs - tally.refused, 1) if job.stopped else 0
    return _of_domain(report, tally, untried, job)


def _of_domain(report: Report, tally: Tally, untried: int, job: _Sweep) -> SweepReport:
    """The report on the sample, with the totals of the whole domain before it."""
    told = [*of_a_sweep(report, tally, untried)]
    if isinstance(job.quantity, FormulaQuantity):
        told.insert(1, f"The domain has {', '.join(job.domain.ranges())}.")
    rule = [BATCHED] if job.vectorized and report.cause == "state" else []
    text = ReportText(tuple(told))
    if not report:
        text = ReportText((*told, *report.text.lead, *rule), tuple(at_the_extremes(report)))
        told += [report.explanation, *rule]
    values = {f.name: getattr(report, f.name) for f in fields(report)}
    values |= {"explanation": " ".join(told), "text": text}
    values |= {"untried": untried, "skipped": 0, "refused": tally.refused}
    worst = tally.worst and tuple(thawed(tally.worst))
    return SweepReport(**values, totals=tally.summary, worst_input=worst)
