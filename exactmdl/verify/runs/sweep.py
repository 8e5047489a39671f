"""Judging a function on every input up to a size.

A sample of the domain shows which conventions the function follows. Every input is then measured
under them. The sample and a selection of the failures go to the diagnosis that `check` uses.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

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
from exactmdl.verify.reports.extent import at_the_extremes, sweep_summary
from exactmdl.verify.reports.layout import ReportText
from exactmdl.verify.reports.report import Report
from exactmdl.verify.runs.calling import arity_of, first_calls
from exactmdl.verify.runs.pipeline import MAX_ULPS, Run
from exactmdl.verify.subjects.answers import Answer, read_answer
from exactmdl.verify.subjects.function import TIMEOUT, Runner, name_of
from exactmdl.verify.subjects.program import Command, as_function

SweepProgress: TypeAlias = Callable[[int, int], object]  # It gets the inputs done, and all.

SWEPT = "swept"  # The region of a sweep's inputs.
# About how many inputs the sample has. A convention that it misses costs a second pass over the
# whole domain, and a larger sample makes the diagnosis slower.
SAMPLE = 600
# Inputs of the sample up to this size count as ordinary, and must be answered. They are also tried
# with the arguments in other orders, where a large one may hang.
ORDINARY_SIZE = 40
# The inputs in a batch, for a function that is not vectorized. Progress is reported after each
# batch, and its errors are measured together.
PLAIN_ROWS = 2048
ROWS_ADVICE = "A row's answer must not depend on the other rows."


@dataclass(frozen=True, repr=False)
class SweepReport(Report):
    """A report whose counts and worst error are those of the whole domain.

    `worst_input` has the largest finite error. `trials` holds only a sample and some failures.
    """

    totals: RegionError = field(kw_only=True)
    worst_input: Arguments | None = field(kw_only=True)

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
    """The passes of one function over a domain. `keep` is the user's `where`, if there is one.

    on_one_input   the function, made to take one input if it is vectorized
    stopped        whether it has stopped answering
    changed        the first input that it changed, with what it made of it
    """

    function: Callable[..., object]
    quantity: Quantity
    domain: InputEnumeration
    keep: Callable[[Arguments], bool] | None
    vectorized: bool
    timeout: Number | None

    def __post_init__(self) -> None:
        self.on_one_input = self._on_one_row if self.vectorized else self.function
        self.stopped = False
        self.changed: dict[Arguments, str] = {}

    def allows(self, arguments: Arguments) -> bool:
        """Tell whether the input is in the quantity's domain, and `where` accepts it."""
        return self.quantity.domain(*arguments) and (self.keep is None or self.keep(arguments))

    def case(self, arguments: Arguments) -> Case:
        """Return an input as a case for the diagnosis. A slow function may skip a large one."""
        size = self.quantity.size(*arguments)
        if size <= ORDINARY_SIZE:
            return Case(ORDINARY, arguments, size)
        return Case(SWEPT, arguments, size, further=True)

    def run(self, judge: Judge, reading: Reading, progress: SweepProgress) -> Tally:
        """Measure every input, or stop where the function stops answering."""
        tally = Tally(judge, reading)
        measure = self._measure_in_bulk if self.vectorized else self._measure_in_turn
        # The domain of a closed form in `arrays` leaves out at most the empty input, the first.
        filter_every_batch = self.keep is not None or not self.quantity.bulk
        done = 0
        most_rows = None if self.vectorized else PLAIN_ROWS
        for listed in self.domain.batches(most_rows):
            batch_judge = Judge(judge.quantity, judge.tolerance)  # A judge keeps all its values.
            batch = listed
            if filter_every_batch or done == 0:
                batch = listed.rows(
                    [self._is_input(a, batch_judge, reading) for a in listed.inputs()]
                )
            if batch.size:
                measure(batch, batch_judge, tally)
            if self.stopped:
                break
            done += listed.size
            progress(done, self.domain.length)
        return tally

    def _is_input(self, arguments: Arguments, judge: Judge, reading: Reading) -> bool:
        """Tell whether a listed input is to be counted, as measured or as refused."""
        if not self.allows(arguments):
            return False
        # An empty input with no value goes without saying. All that a formula refuses is counted.
        if self.quantity.size(*arguments) or isinstance(self.quantity, FormulaQuantity):
            return True
        return judge.unscaled(arguments, reading) is not None

    def _measure_in_turn(self, batch: Batch, judge: Judge, tally: Tally) -> list[Answer]:
        """Call the function on each input, add the errors to the tally, and return the answers."""
        runner = Runner(self.on_one_input, self.timeout)
        inputs = batch.inputs()
        for arguments in inputs:
            runner.ask(arguments)
            if runner.late or runner.abandoned:
                self.stopped = True
                break
        if runner.changed and not self.changed:
            first = next(iter(runner.changed))
            self.changed[first] = runner.changed[first]
        answers = list(runner.answers.values())
        errors = judge.errors(inputs[: len(answers)], answers, tally.reading)
        tally.add(errors, lambda i: (inputs[i], answers[i]))
        return answers

    def _measure_in_bulk(self, batch: Batch, judge: Judge, tally: Tally) -> None:
        """Call a vectorized function on the whole batch, and add the errors to the tally."""
        results = []

        # The runner is there for its clock and its handling of errors. It must not read the result,
        # which it would do entry by entry.
        def call() -> int:
            results.append(self._on_batch(batch))
            return 0

        outcome = Runner(call, self.timeout).ask(())
        if not results:  # Find the rows at fault.
            alone = self._measure_in_turn(batch, judge, tally)
            if outcome and not outcome.late and not any(answer.failure for answer in alone):
                raise InvalidInput(
                    f"On {batch.size} rows at once the function {outcome.failure}, but on none of "
                    "them alone. A vectorized function must take any number of rows."
                )
            return
        returned = _entries(results[0], batch.size)
        if returned is not None:
            shared = (np.broadcast_to(x, (batch.size, *np.shape(x))) for x in batch.shared)
            errors = judge.bulk_errors((*batch.columns, *shared), returned, tally.reading)
            tally.add(errors, lambda i: (batch.rows([i]).inputs()[0], read_answer(returned[i])))
        elif batch.size == 1:  # For one row it may return a bare number.
            self._measure_in_turn(batch, judge, tally)
        else:
            raise InvalidInput(
                f"A vectorized function returns an entry for each row, but for {batch.size} it"
                f" returned {brief(results[0])}."
            )

    def _on_batch(self, batch: Batch) -> object:
        """Call a vectorized function. It gets copies, which show any change that it makes."""
        copies = [column.copy(order="K") for column in batch.columns]
        result = self.function(*copies, *thawed(batch.shared))
        if not self.changed and not all(map(np.array_equal, copies, batch.columns)):
            pairs = zip(copies, batch.columns, strict=True)
            columns = tuple(np.reshape(copy, column.shape) for copy, column in pairs)
            after = Batch(columns, batch.shared)
            for old, new in zip(batch.inputs(), after.inputs(), strict=True):
                if old != new:
                    self.changed[old] = shown(new)
                    break
        return result

    def _on_one_row(self, *arguments: object) -> object:
        """Call a vectorized function on a batch of one input."""
        varying = arguments[: len(arguments) - len(self.domain.shared)]
        batch = Batch(tuple(np.array([x]) for x in varying), self.domain.shared)
        result = self._on_batch(batch)
        entries = _entries(result, 1)
        return result if entries is None else entries[0]  # `squeeze` leaves a bare number.


def _entries(result: Any, rows: int) -> NDArray[np.generic] | None:
    """Return a vectorized function's result as an array, or None if it has no entry per row."""
    if is_pandas(result) and len(result) == rows:
        result = result.reindex(range(rows))  # Its labels are the rows' places.
    try:
        array = np.ma.filled(result, np.nan) if np.ma.is_masked(result) else np.asarray(result)
    except ValueError:  # Ragged rows.
        return None
    return array if array.shape[:1] == (rows,) else None


def sweep(
    function: Callable[..., object] | Command,
    quantity: QuantityLike,
    *,
    arguments: NamedKinds = None,
    max_size: Number | None = None,
    symbols: Number | None = None,
    vectorized: bool = False,
    rows: Number = 2,
    parameters: Mapping[str, object] | None = None,
    where: Callable[..., bool] | None = None,
    max_ulps: Number = MAX_ULPS,
    conventions: str | Iterable[str] = (),
    format: str = "binary64",
    rel_tol: Number = 0,
    abs_tol: Number = 0,
    accept: str | None = None,
    timeout: Number | None = TIMEOUT,
    progress: SweepProgress | None = None,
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
    fixed = labelled({} if parameters is None else parameters, "parameters")
    if fixed is None:
        raise InvalidInput(f"parameters is {brief(parameters)}, but it must be a dict by name.")
    most = largest_size(quantity, fixed) if max_size is None else read_integer(max_size, "max_size")
    if vectorized and (not callable(function) or str in quantity.arguments.values()):
        raise InvalidInput("Only a Python function of numbers can be vectorized.")
    width = None if symbols is None else read_integer(symbols, "symbols", 1)
    height = read_integer(rows, "rows", 1)
    with as_function(function, format) as call:
        domain = InputEnumeration(quantity, most, width, height, fixed, arity_of(call, quantity))
        job = _Sweep(call, quantity, domain, keep, vectorized, timeout)
        return _report(job, declared, tolerance, progress or (lambda done, total: None))


def _report(
    job: _Sweep, declared: Reading, tolerance: Tolerance, progress: SweepProgress
) -> SweepReport:
    """Diagnose a sample, measure the domain under its conventions, and diagnose again."""
    runner = Runner(job.on_one_input, job.timeout)
    runner.name = name_of(job.function)
    sample = [job.case(arguments) for arguments in job.domain.sample(SAMPLE, job.allows)]
    if not sample:
        raise InvalidInput(f"No input of {job.quantity.name} lies in this domain. Widen it.")
    judge = first_calls(runner, Judge(job.quantity, tolerance), sample, declared)
    run = Run(runner, judge, declared, judge.with_values(sample, declared))
    run.inside = lambda arguments: job.domain.holds(arguments) and job.allows(arguments)

    def diagnose(reading: Reading) -> Report:
        runner.changed |= job.changed
        return run.report(run.evidence(), reading)

    report = diagnose(run.declared)
    tallies: dict[Reading, Tally] = {}
    # Failures that the sample missed may point to other conventions, which need their own pass.
    while report.measured.reading not in tallies:
        reading = report.measured.reading
        tally = job.run(judge, reading, progress)
        tallies[reading] = tally
        selected = tally.kept | dict(tally.last_failure)
        runner.answers.update(selected)
        if job.stopped:
            runner.late = True
        changed = [arguments for arguments in job.changed if runner.ask(arguments) is not None]
        cases = {*run.cases, *map(job.case, [*selected, *changed])}
        run.cases = sorted(cases, key=lambda case: (case.size, case.arguments))
        report = diagnose(reading)
    return _with_totals(report, tallies[report.measured.reading], job)


def _with_totals(report: Report, tally: Tally, job: _Sweep) -> SweepReport:
    """Return the report on the sample, with the totals of the whole domain before it."""
    untried = 0
    if job.stopped:  # It is at least 1, which marks the sweep as unfinished.
        untried = max(job.domain.length - tally.inputs - tally.refused, 1)
    totals = list(sweep_summary(report, tally, untried))
    if isinstance(job.quantity, FormulaQuantity):
        totals.insert(1, f"The domain has {', '.join(job.domain.ranges())}.")
    if report.verdict == "correct":
        explanation = totals
        text = ReportText(tuple(totals))
    else:
        advice = [ROWS_ADVICE] if job.vectorized and report.cause == "state" else []
        explanation = [*totals, report.explanation, *advice]
        text = ReportText((*totals, *report.text.lead, *advice), tuple(at_the_extremes(report)))
    values = {f.name: getattr(report, f.name) for f in fields(report)}
    values |= {"explanation": " ".join(explanation), "text": text}
    values |= {"untried": untried, "skipped": 0, "refused": tally.refused}
    worst_input = None if tally.worst is None else tuple(thawed(tally.worst))
    return SweepReport(**values, totals=tally.summary, worst_input=worst_input)
