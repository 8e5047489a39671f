"""The parts of a report that compare the models of a Complexity."""

from collections.abc import Mapping
from typing import Any

from exactmdl.cli.output.progress import announce
from exactmdl.cli.output.render import in_unit, short_probability
from exactmdl.cli.output.report import Chart, Fact, Facts, Series, Table, Value
from exactmdl.cli.output.text import listing
from exactmdl.complexity import Complexity

Names = Mapping[Any, str]


def models_table(
    complexity: Complexity[Any, Any], names: Names, errors: Mapping[Any, Value] | None = None
) -> Table:
    """Every model's lengths, with the shortest marked. `errors` are a regression's."""
    announce("Coding with each model")
    columns = {
        "model": "Model",
        "parameters": "k",
        **({"squared_errors": "Squared errors"} if errors else {}),
        "length": "Code length",
        "probability": "Probability",
        "semi_predictive": None,
        "nonpredictive": None,
    }
    semi, non = complexity.semi_predictive_lengths, complexity.nonpredictive_lengths
    rows = [
        [
            names[key],
            complexity.parameters[key],
            *([errors[key]] if errors else []),
            length,
            None if errors else short_probability(length),
            semi.get(key),
            non[key],
        ]
        for key, length in complexity.lengths.items()
    ]
    marked = {i for i, key in enumerate(complexity.lengths) if key in complexity.ties}
    return Table("models", columns, rows, marked, "shortest")


def complexities(complexity: Complexity[Any, Any], names: Names, predictive: bool = True) -> Facts:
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


def winner(complexity: Complexity[Any, Any], names: Names, option: str | None = None) -> str:
    """The conclusion. `option` is what would bring in larger models."""
    best, *others = (names[key] for key in complexity.ties)
    text = f"Shortest code: {best}" + (
        f", in an exact tie with {listing(others)}." if others else "."
    )
    if option and complexity.best == list(complexity.lengths)[-1]:
        text += f" No larger model was tried; see {option}."
    return text


def lengths_chart(complexity: Complexity[Any, Any], names: Names, unit: str) -> Chart:
    keys = list(complexity.lengths)
    y = [float(in_unit(length, unit)) for length in complexity.lengths.values()]
    best = keys.index(complexity.best)
    series = [
        Series("L(x|k)", range(len(keys)), y, "joined"),
        Series(f"shortest: {names[complexity.best]}", [best], [y[best]], "winner"),
    ]
    spread = 0 < 20 * min(y) < max(y)
    ticks = [names[key] for key in keys]
    return Chart("Code length of each model", "", f"code length ({unit})", series, ticks, spread)
