"""A verdict as a report and a plot."""

import math
import shlex
from collections.abc import Sequence

from exactmdl import verify
from exactmdl.cli.output.plots import LARGEST_VALUE
from exactmdl.cli.output.report import (
    Chart,
    CommandReport,
    Curve,
    Fact,
    Facts,
    Lines,
    Printable,
    ReportTable,
    Threshold,
)
from exactmdl.exact import Real, brief
from exactmdl.verify.reports.layout import HEADINGS, LEGEND, LONGEST_LINE, error_cells, wrapped

COLUMNS = "region", *verify.RegionError._fields
REGRESSION_COLUMNS: dict[str, str | None] = {
    "region": "Region",
    "inputs": "Inputs worse",
    "stored_ulps": "Ulps then",
    "ulps": "Ulps now",
    "line": None,
}
REGRESSION_LEGEND = "The errors in each row are those of its smallest input that got worse."
LEAST_ULPS = 0.01  # A logarithmic axis has no place for an exact answer.
HEADROOM = 30  # Unbounded errors are drawn this factor above all others, to stand apart from them.
LARGEST_DRAWN = LARGEST_VALUE / (2 * HEADROOM)  # It can still be drawn after that factor.


def charts(outcome: verify.Report) -> list[Chart]:
    """Error against size. Unbounded errors are rings above the rest."""
    finite = [trial.ulps for trial in outcome.trials if trial.ulps < math.inf]
    allowed = float(Real(outcome.tolerance.max_ulps))
    ceiling = HEADROOM * min(max(1, allowed, *finite), LARGEST_DRAWN)
    places = {trial: float(min(max(trial.size, 1), LARGEST_DRAWN)) for trial in outcome.trials}
    series = []
    for region in dict.fromkeys(trial.region for trial in outcome.trials):
        trials = [trial for trial in outcome.trials if trial.region == region]
        heights = [min(max(trial.ulps, LEAST_ULPS), ceiling) for trial in trials]
        series.append(Curve(region, [places[trial] for trial in trials], heights, "points"))
    if unbounded := [x for trial, x in places.items() if trial.ulps == math.inf]:
        series.append(Curve("unbounded", unbounded, [ceiling] * len(unbounded), "winner"))
    lines = []
    if 0 < allowed < ceiling and not outcome.tolerance.decisions:
        lines.append(Threshold(f"{allowed:g} ulps", allowed))
    title = f"{outcome.quantity.name}: {outcome.verdict}"
    y_label = f"Error in ulps ({LEAST_ULPS} stands for any less)"
    return [
        Chart(title, "Size of the input", y_label, series, log_x=True, log_y=True, thresholds=lines)
    ]


def _counterexample(example: verify.Counterexample | None, as_input: bool) -> Facts:
    """Give a failing input. With `as_input`, text shows it as a line that a program would read."""
    if example is None:
        return Facts("counterexample", [])
    line = verify.input_line(example.arguments)
    is_short = max(len(line), len(example.line)) <= LONGEST_LINE
    input_line = line.replace("\t", " <tab> ") if as_input and is_short else None
    too_long = None if is_short else f"{brief(example.arguments)}, which --json gives in full"
    return Facts(
        "counterexample",
        [
            Fact("input", None, line),
            Fact(None, "Input line", input_line),
            Fact(None, "Input", too_long),
            Fact("exact", "Exact", example.exact),
            Fact("returned", "Returned", None if example.failure else example.returned),
            Fact("failure", "Instead it", example.failure),
            Fact("line", "To paste" if len(example.line) <= LONGEST_LINE else None, example.line),
        ],
    )


def _region_tables(outcome: verify.Report) -> list[ReportTable]:
    """Give the errors in each region twice: in full for JSON, and abridged for text."""
    json_rows: list[list[Printable]] = []
    text_rows: list[list[Printable]] = []
    for name, errors in outcome.regions.items():
        counts: list[Printable] = [name, errors.inputs, errors.failed, errors.unbounded]
        json_rows.append([*counts, *errors.figures()])
        text_rows.append([*counts, *error_cells(errors, outcome.tolerance)])
    return [
        ReportTable("regions", dict.fromkeys(COLUMNS), json_rows, shown=()),
        ReportTable(None, dict(zip(COLUMNS, HEADINGS, strict=True)), text_rows),
    ]


def report(
    outcome: verify.Report, source: Sequence[Fact], advice: str | None, as_input: bool
) -> CommandReport:
    """Report a verdict. `source` says what was checked. `advice` is added if the check failed."""
    summary = [
        Fact("quantity", None, outcome.quantity.name),
        *source,
        Fact("verdict", "Verdict", outcome.verdict),
        Fact("conventions", "Conventions" if outcome.conventions else None, outcome.conventions),
        Fact("mistake", "Mistake", outcome.mistake),
        Fact("cause", "Cause", outcome.cause),
        Fact("trigger", "Fails when", outcome.trigger),
        Fact("residual", "Off by", None if outcome.residual is None else str(outcome.residual)),
        Fact("recipe", "Recipe", outcome.recipe),
        *(Fact(f"size_for_{d}_digits", None, size) for d, size in outcome.digits.items()),
        Fact("broken_laws", None, outcome.broken_laws),
        Fact("tolerance", "Tolerance", str(outcome.tolerance)),
        Fact("worst_ulps", None, repr(outcome.worst_ulps)),
        Fact("inputs", None, outcome.inputs),
        Fact("untried", None, outcome.untried),
        Fact("skipped", None, outcome.skipped),
        Fact("refused", None, outcome.refused),
        Fact("certified", None, outcome.certified),
        Fact("everyday_worst_absolute", None, repr(outcome.everyday.worst_absolute)),
        Fact("everyday_worst_relative", None, repr(outcome.everyday.worst_relative)),
    ]
    remarks = [advice] if advice and not outcome else []
    if outcome.verdict == "convention" and outcome.conventions:
        remarks.insert(0, f"Pass --convention {shlex.quote(', '.join(outcome.conventions))}.")
    return CommandReport(
        f"{outcome.quantity.signature}: {outcome.verdict}",
        [
            Lines(wrapped([*outcome.text.lead, *remarks])),
            Facts("check", summary),
            Lines(wrapped(outcome.text.details)),
            *_region_tables(outcome),
            Lines([LEGEND]),
            _counterexample(outcome.counterexample, as_input),
        ],
        " ".join([outcome.explanation, *remarks]),
        lambda unit: charts(outcome),
        failed=not outcome,
    )


def comparison_report(
    baseline: verify.Baseline, comparison: verify.Comparison, source: Sequence[Fact]
) -> CommandReport:
    """Today's errors beside a baseline's."""
    verdict = "no worse" if comparison else "worse"
    summary = [
        Fact("quantity", None, baseline.quantity.name),
        *source,
        Fact("verdict", "Verdict", verdict),
        Fact("conventions", "Conventions" if baseline.conventions else None, baseline.conventions),
        Fact("inputs", "Inputs", comparison.inputs),
        Fact("stored_worst_ulps", "Worst ulps then", f"{comparison.stored_worst_ulps:.3g}"),
        Fact("worst_ulps", "Worst ulps now", f"{comparison.worst_ulps:.3g}"),
    ]
    rows: list[list[Printable]] = [
        [r.region, r.inputs, f"{r.stored_ulps:.3g}", f"{r.ulps:.3g}", r.counterexample.line]
        for r in comparison.regressions
    ]
    first = comparison.regressions[0].counterexample if rows else None
    return CommandReport(
        f"{baseline.quantity.signature}: {verdict} than its baseline",
        [
            Facts("check", summary),
            ReportTable("regressions", REGRESSION_COLUMNS, rows),
            Lines([REGRESSION_LEGEND] if rows else []),
            _counterexample(first, as_input=True),
        ],
        failed=not comparison,
    )
