"""`exactmdl regression`: predictive least squares."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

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
    ModelNames,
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
from exactmdl.exact import InvalidInput, Real, limits, read_choice

CURVE_POINTS = 200


class Search(NamedTuple):
    """The models compared: what is chosen, each one's name, and the terms of any one."""

    subject: str
    complexity: library.RegressionComplexity[Any]
    name: Callable[[Any], str]
    terms: Callable[[Any], list[str]]
    option: str | None = None


def search(
    data: RegressionData, degree: int | None, lags: int | None, subsets: bool, **how: Any
) -> Search:
    (y, *columns), names, constant = data.columns, data.names[1:], int(how["intercept"])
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
            lambda d: [names[0] + f"^{i + 1}" * (i > 0) for i in range(d)],
            "--degree",
        )
    rows = list(zip(*columns, strict=True)) or [()] * len(y)
    if subsets:
        return Search(
            "Subset of regressors",
            library.subset_complexity(y, rows, **how),
            lambda subset: " + ".join(names[i] for i in subset) or "intercept",
            lambda subset: [names[i] for i in subset],
        )
    return Search(
        "Number of regressors",
        library.regression_complexity(y, rows, **how),
        lambda k: f"up to {names[k - 1 - constant]}" if k > constant else "intercept",
        lambda k: names[: k - constant],
    )


def start_up_facts(start_up: library.StartUp | None, names: ModelNames) -> tuple[Facts, str]:
    """Early fits rest on few rows, and their errors can outweigh all later ones."""
    if start_up is None:
        return Facts("start_up", []), ""
    rows, best, share = start_up.rows, names[start_up.best], start_up.share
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
    rows = library.powers(grid, max(len(estimate) - intercept, 0))
    curve = library.fitted_values(estimate, rows, intercept=intercept)
    series = [
        Curve("data", floats(u), floats(y), "points"),
        Curve(name, floats(grid), floats(curve)),
    ]
    return Chart("The fitted polynomial", (data.dated or data.names[1:])[0], data.names[0], series)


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
    if (degree is not None) + (lags is not None) + subsets > 1:
        raise InvalidInput("Give only one of --degree, --lags and --subsets.")
    if lags is not None and options["regressors"]:
        raise InvalidInput(
            "--lags predicts the response from its own past: leave out --regressors."
        )
    source = read_file(file, options.pop("encoding"), options.pop("sheet"))
    data = read_or_advise(partial(read_data, source), LayoutOptions(lags=lags, **options))
    how = {"order": order, "intercept": intercept, "start": start, "variance": variance}
    found = search(data, degree, lags, subsets, **how)
    complexity = found.complexity
    if not any(complexity.parameters.values()):
        raise InvalidInput("With --no-intercept and no regressor, there is nothing to fit.")
    names = {key: found.name(key) if k else "zero" for key, k in complexity.parameters.items()}
    keys = {"largest": list(names)[-1], **{name: key for key, name in names.items()}}
    fitted = complexity.best if fit is None else keys[read_choice(fit, keys, "--fit")]
    estimate = complexity.estimate_at(fitted)
    terms = ["intercept"] * intercept + found.terms(fitted) if estimate else []
    facts = [
        Fact("response", "Response", data.names[0]),
        Fact("regressors", "Regressors", data.names[1:]),
        Fact("intercept", None if intercept else "Intercept", intercept),
        Fact("start", "Rows not charged" if start else None, start),
        Fact("observations", "Rows coded", complexity.observations),
        Fact("order", "Order of rows", order),
        Fact("variance", "Variance", variance),
        Fact("fit", "Coefficients of", fit and names[fitted]),
    ]
    models = models_table(complexity, names, {key: complexity.squared_error(key) for key in names})
    start_up, caveat = start_up_facts(complexity.start_up, names)
    sections: list[Section] = [
        Facts("input", data.facts + facts),
        *(ranked_tables(complexity, names, models) if subsets else [models]),
        start_up,
        complexities(complexity, names, predictive=order != "best"),
        ReportTable(
            "estimate",
            {"term": "Term", "coefficient": "Coefficient", "exact": "Exactly"},
            [(term, Real(a), Exact(a)) for term, a in zip(terms, estimate, strict=True)],
        ),
    ]

    def charts(unit: str) -> list[Chart]:
        curve = [] if degree is None else [curve_chart(data, estimate, names[fitted], intercept)]
        return [(sizes_chart if subsets else lengths_chart)(complexity, names, unit), *curve]

    title = f"{found.subject} by predictive least squares"
    return CommandReport(
        title, sections, winner(complexity, names, found.option), charts, caveat=caveat
    )
