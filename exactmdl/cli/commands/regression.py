"""`exactmdl regression`: predictive least squares."""

from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any, Generic, NamedTuple, TypedDict

import click

from exactmdl import complexity as library
from exactmdl.cli.options import Whole, reporting
from exactmdl.cli.output.report import (
    Chart,
    CommandReport,
    Curve,
    Exact,
    Fact,
    Facts,
    ReportTable,
    Section,
)
from exactmdl.cli.output.selection import (
    complexities,
    lengths_chart,
    models_table,
    ranked_tables,
    sizes_chart,
    winner,
)
from exactmdl.cli.reading import dates
from exactmdl.cli.reading.files import InputPath, read_file
from exactmdl.cli.reading.layout_options import (
    FILE_OPTIONS,
    ROW_LABELS,
    LayoutOptions,
    read_or_advise,
)
from exactmdl.cli.reading.regression_data import RegressionData, read_data
from exactmdl.complexity.family import ModelKey
from exactmdl.exact import InvalidInput, Real, limits, read_choice

CURVE_POINTS = 200  # Enough for a smooth curve. Each is computed in exact arithmetic.


class FitSettings(TypedDict):
    """The keyword arguments that all of the library's regressions take."""

    order: str
    intercept: bool
    start: int
    variance: str


class Search(NamedTuple, Generic[ModelKey]):
    """The models compared: what is chosen, each one's name, and the terms of any one.

    `option` is the one that would bring in larger models.
    """

    subject: str
    complexity: library.RegressionComplexity[ModelKey]
    name: Callable[[ModelKey], str]
    terms: Callable[[ModelKey], list[str]]
    option: str | None = None


def power_name(variable: str, exponent: int) -> str:
    return variable if exponent == 1 else f"{variable}^{exponent}"


def search(
    data: RegressionData, degree: int | None, lags: int | None, subsets: bool, how: FitSettings
) -> Search[Any]:
    """Compare the models that the options ask for. Each kind has keys of its own type."""
    y, *columns = data.columns
    names = data.names[1:]
    if lags is not None:
        return Search(
            "Autoregressive order",
            library.autoregressive_complexity(y, lags, **how),
            "order {}".format,
            lambda p: [f"lag {i + 1}" for i in range(p)],
            "--lags",
        )
    if degree is not None:
        if len(columns) != 1:
            raise InvalidInput(
                f"--degree needs one regressor, not {len(columns)}. Name it with --regressors."
            )
        return Search(
            "Polynomial degree",
            library.polynomial_complexity(y, columns[0], degree, **how),
            "degree {}".format,
            lambda d: [power_name(names[0], i + 1) for i in range(d)],
            "--degree",
        )
    rows = list(zip(*columns, strict=True)) if columns else [()] * len(y)
    if subsets:
        return Search(
            "Subset of regressors",
            library.subset_complexity(y, rows, **how),
            lambda subset: " + ".join(names[i] for i in subset) or "intercept",
            lambda subset: [names[i] for i in subset],
        )
    intercepts = 1 if how["intercept"] else 0
    return Search(
        "Number of regressors",
        library.regression_complexity(y, rows, **how),
        lambda k: f"up to {names[k - 1 - intercepts]}" if k > intercepts else "intercept",
        lambda k: names[: k - intercepts],
    )


def start_up_facts(
    start_up: library.StartUp | None, names: Mapping[Hashable, str]
) -> tuple[Facts, str]:
    """Return the facts, and a warning, if the first rows decide which model wins.

    Early fits rest on few rows, and their errors can outweigh all later ones.
    """
    if start_up is None:
        return Facts("start_up", []), ""
    rows, share = start_up.rows, start_up.share
    best = names[start_up.best]
    facts = [Fact("rows", None, rows), Fact("best", None, best), Fact("share", None, share)]
    return Facts("start_up", facts), (
        f"Start-up rows decide this: with --start {rows}, the shortest code is {best}. Those rows"
        f" cause {100 * share:.0f}% of its squared errors."
    )


def floats(values: list[Fraction] | tuple[Fraction, ...]) -> list[float]:
    return [float(Real(value)) for value in values]


def curve_chart(
    data: RegressionData, estimate: tuple[Fraction, ...], name: str, intercept: bool
) -> Chart:
    y, u = data.columns
    low, high = min(u), max(u)
    grid = [low + (high - low) * i / CURVE_POINTS for i in range(CURVE_POINTS + 1)]
    slopes = estimate[1:] if intercept else estimate
    rows = library.powers(grid, len(slopes))
    curve = library.fitted_values(estimate, rows, intercept=intercept)
    series = [
        Curve("data", floats(u), floats(y), "points"),
        Curve(name, floats(grid), floats(curve)),
    ]
    x_label = data.dated[0] if data.dated else data.names[1]
    return Chart("The fitted polynomial", x_label, data.names[0], series)


def estimate_table(estimate: tuple[Fraction, ...], terms: list[str]) -> ReportTable:
    columns = {"term": "Term", "coefficient": "Coefficient", "exact": "Exactly"}
    rows = [(term, Real(a), Exact(a)) for term, a in zip(terms, estimate, strict=True)]
    return ReportTable("estimate", columns, rows)


@click.command("regression")
@click.argument("file", type=InputPath())
@click.option("--response", "-y", metavar="NAME", help="The column to predict. Default: y.")
@click.option(
    "--regressors",
    "-x",
    metavar="NAMES",
    multiple=True,
    help="Columns to predict it from, in order, as a,b,c. Default: all others.",
)
@click.option(
    "--degree",
    type=Whole(0, limits.COEFFICIENTS),
    help="Choose a polynomial of at most this degree.",
)
@click.option(
    "--lags",
    type=Whole(0, limits.COEFFICIENTS),
    help="Choose an autoregression with at most this many lags.",
)
@click.option("--subsets", is_flag=True, help="Choose among all subsets of the regressors.")
@click.option(
    "--order",
    type=click.Choice(library.ORDERS),
    default="given",
    show_default=True,
    help="The order in which the rows are coded.",
)
@click.option(
    "--fit",
    metavar="MODEL",
    help="Give the coefficients of this model, or of the 'largest'. Default: the shortest.",
)
@click.option("--intercept/--no-intercept", default=True, help="Whether the models have one.")
@click.option("--start", type=Whole(), default=0, help="Learn from this many rows free of charge.")
@click.option(
    "--variance",
    metavar="V",
    default="fitted",
    show_default=True,
    help="Of the errors. 1 gives the paper's figures.",
)
@FILE_OPTIONS
@ROW_LABELS
@click.option(
    "--dates", type=click.Choice([*dates.ORDERS, "none"]), help="The order of day, month and year."
)
@click.option(
    "--reverse/--no-reverse",
    default=None,
    help="Whether to take the rows last to first. By default their dates tell.",
)
@click.option(
    "--trim",
    is_flag=True,
    default=None,
    help="Leave out the first and last rows that lack a value.",
)
@click.option(
    "--totals", type=click.Choice(["none", "row"]), help="Whether the last row is totals."
)
@reporting(plot="the code lengths, and a polynomial's curve,")
def command(
    file: str,
    degree: int | None,
    lags: int | None,
    subsets: bool,
    order: str,
    fit: str | None,
    intercept: bool,
    start: int,
    variance: str,
    **options: Any,
) -> CommandReport:
    """Choose a linear regression by predictive least squares.

    FILE is a CSV or similar file with one observation a row; - is standard input. By default the
    models take the first 0, 1, 2, ... regressors. Each row is predicted from the rows before it.
    """
    searches_asked_for = [degree is not None, lags is not None, subsets]
    if searches_asked_for.count(True) > 1:
        raise InvalidInput("Give only one of --degree, --lags and --subsets.")
    if lags is not None and options["regressors"]:
        raise InvalidInput(
            "--lags predicts the response from its own past: leave out --regressors."
        )
    source = read_file(file, options.pop("encoding"), options.pop("sheet"))
    data = read_or_advise(partial(read_data, source), LayoutOptions(lags=lags, **options))
    how = FitSettings(order=order, intercept=intercept, start=start, variance=variance)
    found = search(data, degree, lags, subsets, how)
    complexity = found.complexity
    if not any(complexity.parameters.values()):
        raise InvalidInput("With --no-intercept and no regressor, there is nothing to fit.")
    names = {key: found.name(key) if k else "zero" for key, k in complexity.parameters.items()}
    keys = {"largest": list(names)[-1], **{name: key for key, name in names.items()}}
    fitted = complexity.best if fit is None else keys[read_choice(fit, keys, "--fit")]
    estimate = complexity.estimate_at(fitted)
    terms = found.terms(fitted) if estimate else []
    if estimate and intercept:
        terms = ["intercept", *terms]
    facts = [
        Fact("response", "Response", data.names[0]),
        Fact("regressors", "Regressors", data.names[1:]),
        Fact("intercept", None if intercept else "Intercept", intercept),
        Fact("start", "Rows not charged" if start else None, start),
        Fact("observations", "Rows coded", complexity.observations),
        Fact("order", "Order of rows", order),
        Fact("variance", "Variance", variance),
        Fact("fit", "Coefficients of", None if fit is None else names[fitted]),
    ]
    models = models_table(complexity, names, {key: complexity.squared_error(key) for key in names})
    start_up, caveat = start_up_facts(complexity.start_up, names)
    sections: list[Section] = [
        Facts("input", data.facts + facts),
        *(ranked_tables(complexity, names, models) if subsets else [models]),
        start_up,
        complexities(complexity, names, predictive=order != "best"),
        estimate_table(estimate, terms),
    ]

    def charts(unit: str) -> list[Chart]:
        chart_of_lengths = sizes_chart if subsets else lengths_chart
        panels = [chart_of_lengths(complexity, names, unit)]
        if degree is not None:
            panels.append(curve_chart(data, estimate, names[fitted], intercept))
        return panels

    title = f"{found.subject} by predictive least squares"
    return CommandReport(
        title, sections, winner(complexity, names, found.option), charts, caveat=caveat
    )
