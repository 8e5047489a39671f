"""The parts of a report that compare the models of a Complexity."""

import math
from collections.abc import Mapping

from exactmdl.cli.output.progress import announce
from exactmdl.cli.output.render import in_unit, short_probability
from exactmdl.cli.output.report import (
    BLUE,
    GREY,
    RED,
    Chart,
    Curve,
    Fact,
    Facts,
    Printable,
    ReportTable,
)
from exactmdl.cli.output.text import listing
from exactmdl.complexity import Complexity
from exactmdl.complexity.family import Estimate, ModelKey

RANKED = 10  # The models that text lists, of subsets that may run to thousands. JSON has all.
# An exact fit is drawn below the other lengths by their range over this: apart from them, but not
# so far as to flatten them.
EXACT_FIT_DIVISOR = 4
LOG_AXIS_RATIO = 20  # If lengths differ by more, a linear axis hides how the short ones differ.


def models_table(
    complexity: Complexity[ModelKey, Estimate],
    names: Mapping[ModelKey, str],
    errors: Mapping[ModelKey, Printable] | None = None,
) -> ReportTable:
    """Every model's lengths, with the shortest marked. `errors` are a regression's."""
    announce("Coding with each model")
    columns: dict[str, str | None] = {"model": "Model", "parameters": "k"}
    if errors:
        columns["squared_errors"] = "Squared errors"
    columns |= {
        "length": "Code length",
        "probability": "Probability",
        "semi_predictive": None,
        "nonpredictive": None,
    }
    semi_predictive = complexity.semi_predictive_lengths
    nonpredictive = complexity.nonpredictive_lengths
    rows = []
    for key, length in complexity.lengths.items():
        row: list[Printable] = [names[key], complexity.parameters[key]]
        if errors:
            row.append(errors[key])
        probability = None if errors else short_probability(length)
        rows.append([*row, length, probability, semi_predictive.get(key), nonpredictive[key]])
    ties = set(complexity.ties)
    marked = {i for i, key in enumerate(complexity.lengths) if key in ties}
    return ReportTable("models", columns, rows, marked, "shortest")


def ranked_tables(
    complexity: Complexity[ModelKey, Estimate], names: Mapping[ModelKey, str], models: ReportTable
) -> list[ReportTable]:
    """For many models: the shortest few, and the shortest of each size."""
    place = {key: i for i, key in enumerate(complexity.lengths)}
    few = [place[key] for key in complexity.ranking[:RANKED]]
    heading = "Model" if len(place) <= RANKED else f"The best {RANKED} of {len(place):,} models"
    sizes = [(k, names[key], complexity.lengths[key]) for k, key in complexity.best_by_size.items()]
    columns = {"parameters": "k", "model": "The best of that size", "length": "Code length"}
    return [
        models._replace(columns={**models.columns, "model": heading}, shown=few),
        ReportTable("best_by_size", columns, sizes),
    ]


def complexities(
    complexity: Complexity[ModelKey, Estimate],
    names: Mapping[ModelKey, str],
    predictive: bool = True,
) -> Facts:
    """The three stochastic complexities, and the model that attains each."""
    announce("Computing the three complexities")
    return Facts(
        "complexity",
        [
            Fact("best", None, names[complexity.best]),
            Fact(
                "predictive", "Predictive complexity", complexity.predictive if predictive else None
            ),
            Fact("semi_predictive", "Semi-predictive complexity", complexity.semi_predictive),
            Fact("semi_predictive_model", "  its model", names[complexity.semi_predictive_key]),
            Fact("nonpredictive", "Nonpredictive complexity", complexity.nonpredictive),
            Fact("nonpredictive_model", "  its model", names[complexity.nonpredictive_key]),
        ],
    )


def winner(
    complexity: Complexity[ModelKey, Estimate],
    names: Mapping[ModelKey, str],
    option: str | None = None,
) -> str:
    """The conclusion. `option` is what would bring in larger models."""
    best, *others = (names[key] for key in complexity.ties)
    tie = f", in an exact tie with {listing(others)}" if others else ""
    text = f"Shortest code: {best}{tie}."
    if option and complexity.best == list(complexity.lengths)[-1]:
        text += f" No larger model was tried; see {option}."
    return text


def heights(complexity: Complexity[ModelKey, Estimate], unit: str) -> dict[ModelKey, float]:
    """Where to draw each length. That of an exact fit is −∞, and goes below all the others."""
    y = {key: float(in_unit(length, unit)) for key, length in complexity.lengths.items()}
    finite = [value for value in y.values() if value > -math.inf]
    lowest, highest = min(finite, default=0), max(finite, default=0)
    drop = (highest - lowest) / EXACT_FIT_DIVISOR
    floor = lowest - (drop if drop else 1)
    return {key: max(value, floor) for key, value in y.items()}


def chart(
    complexity: Complexity[ModelKey, Estimate],
    names: Mapping[ModelKey, str],
    unit: str,
    x: float,
    series: list[Curve],
) -> Chart:
    """The series of code lengths, with a ring around the shortest, which stands at x."""
    y = [value for s in series for value in s.y]
    ring_label = f"shortest: {names[complexity.best]}"
    if float(complexity.lengths[complexity.best].bits) == -math.inf:
        ring_label += ", an exact fit (−∞)"
    ring = Curve(ring_label, [x], [min(y)], "winner", RED)
    is_spread_out = 0 < LOG_AXIS_RATIO * min(y) < max(y)
    label = f"code length ({unit})"
    return Chart("Code length of each model", "", label, [*series, ring], log_y=is_spread_out)


def lengths_chart(
    complexity: Complexity[ModelKey, Estimate], names: Mapping[ModelKey, str], unit: str
) -> Chart:
    y = heights(complexity, unit)
    series = [Curve("L(x|k)", range(len(y)), list(y.values()), "joined")]
    drawn = chart(complexity, names, unit, list(y).index(complexity.best), series)
    return drawn._replace(ticks=[names[key] for key in y])


def sizes_chart(
    complexity: Complexity[ModelKey, Estimate], names: Mapping[ModelKey, str], unit: str
) -> Chart:
    """For many models: each above its number of parameters, and a line through the best."""
    y = heights(complexity, unit)
    k = complexity.parameters
    best = complexity.best_by_size
    series = [
        Curve("each subset", [k[key] for key in y], list(y.values()), "points", GREY),
        Curve(
            "the best of its size", list(best), [y[key] for key in best.values()], "joined", BLUE
        ),
    ]
    drawn = chart(complexity, names, unit, k[complexity.best], series)
    return drawn._replace(x_label="coefficients k")
