"""A verdict as a report and a plot."""

import math
import shlex
from collections.abc import Sequence

from exactmdl import verify
from exactmdl.cli.output.report import Chart, Fact, Facts, Report, Series, Table, Value
from exactmdl.exact import Real

COLUMNS: dict[str, str | None] = {
    "region": "Region",
    "inputs": "Inputs",
    "failed": "Failed",
    "unbounded": "Unbounded",
    "worst_ulps": "Worst ulps",
    "mean_ulps": "Mean ulps",
    "worst_absolute": "Worst absolute",
}
LEAST_ULPS = 0.01  # A logarithmic axis has no place for an exact answer.


def charts(outcome: verify.Report) -> list[Chart]:
    """Error against size. Unbounded errors are rings above the rest."""
    finite = [trial.ulps for trial in outcome.trials if trial.ulps < math.inf]
    allowed = float(Real(outcome.tolerance.max_ulps))
    ceiling = 30 * min(max(1, allowed, *finite), 1e300)
    places = {trial: math.log10(max(trial.size, 1)) for trial in outcome.trials}
    series = []
    for region in outcome.regions:
        trials = [trial for trial in outcome.trials if trial.region == region]
        heights = [min(max(trial.ulps, LEAST_ULPS), ceiling) for trial in trials]
        series.append(Series(region, [places[trial] for trial in trials], heights, "points"))
    if unbounded := [x for trial, x in places.items() if trial.ulps == math.inf]:
        series.append(Series("unbounded", unbounded, [ceiling] * len(unbounded), "winner"))
    if 0 < allowed < ceiling and not outcome.tolerance.decisions:
        span = [min(places.values()), max(places.values())]
        series.append(Series(f"{allowed:g} ulps", span, [allowed] * 2, "dashed"))
    title = f"{outcome.quantity.name}: {outcome.verdict}"
    y_label = f"Error in ulps ({LEAST_ULPS} stands for any less)"
    return [Chart(title, "Size of the input, as a power of 10", y_label, series, log_y=True)]


def _counterexample(example: verify.Counterexample | None, as_input: bool) -> Facts:
    if example is None:
        return Facts("counterexample", [])
    line = verify.input_line(example.arguments)
    return Facts(
        "counterexample",
        [
            Fact("input", None, line),
            Fact(None, "Input line", line.replace("\t", " <tab> ") if as_input else None),
            Fact("exact", "Exact", example.exact),
            Fact("returned", "Returned", None if example.failure else example.returned),
            Fact("failure", "Instead it", example.failure),
            Fact("line", "To paste", example.line),
        ],
    )


def report(
    outcome: verify.Report, source: Sequence[Fact], advice: Sequence[str | None], printed: bool
) -> Report:
    """`source` says what was checked. `advice` is added where the check failed."""
    rows: list[list[Value]] = [
        [name, errors.inputs, errors.failed, errors.unbounded, *errors.figures()]
        for name, errors in outcome.regions.items()
    ]
    summary = [
        Fact("quantity", None, outcome.quantity.name),
        *source,
        Fact("verdict", "Verdict", outcome.verdict),
        Fact("conventions", "Conventions" if outcome.conventions else None, outcome.conventions),
        Fact("mistake", "Mistake", outcome.mistake),
        Fact("broken_laws", None, outcome.broken_laws),
        Fact("tolerance", "Tolerance", str(outcome.tolerance)),
        Fact("worst_ulps", None, repr(outcome.worst_ulps)),
        Fact("inputs", None, len(outcome.trials)),
        Fact("untried", None, outcome.untried),
    ]
    if outcome.verdict == "convention" and outcome.conventions:
        advice = [f"Pass --convention {shlex.quote(', '.join(outcome.conventions))}.", *advice]
    return Report(
        f"{outcome.quantity.signature}: {outcome.verdict}",
        [
            Facts("check", summary),
            Table("regions", COLUMNS, rows),
            _counterexample(outcome.counterexample, printed),
        ],
        " ".join(filter(None, [outcome.explanation, *([] if outcome else advice)])),
        lambda unit: charts(outcome),
        failed=not outcome,
    )
