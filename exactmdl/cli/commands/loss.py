"""`exactmdl loss`: the expected loss of each rule, beside the theorems' bounds."""

import math
from collections.abc import Mapping, Sequence

import click

from exactmdl.cli.commands.predict import RULE_OPTION
from exactmdl.cli.options import Whole, reporting
from exactmdl.cli.output.loss_charts import headline_bounds, loss_charts
from exactmdl.cli.output.progress import announce
from exactmdl.cli.output.render import simplest
from exactmdl.cli.output.report import (
    CommandReport,
    Fact,
    Facts,
    ReportTable,
    Section,
)
from exactmdl.cli.reading.class_file import load_class
from exactmdl.cli.reading.files import InputPath, file_name
from exactmdl.exact import CodeLength, InvalidInput, Real, Undecided, read_choice, read_integer
from exactmdl.models import Model
from exactmdl.prediction import (
    EXAMPLES,
    LOSSES,
    RULES,
    TIE_RULES,
    Bound,
    LossCurve,
    ModelClass,
    loss_bounds,
    loss_curve,
    truth_weight,
)

SIZED_EXAMPLES = ("8", "15")


def problem(
    class_file: str | None, example: str | None, size: int | None, truth: str | None
) -> tuple[str, ModelClass, Model, str]:
    """The name of the class, the class, the true measure and its name."""
    if size is not None and example not in SIZED_EXAMPLES:
        raise InvalidInput(f"--size is for the examples {' and '.join(SIZED_EXAMPLES)}.")
    if class_file is not None and example is None:
        source = file_name(class_file)
        models, measure = load_class(class_file)
    elif class_file is None and example is not None:
        source = f"example {example}"
        build = EXAMPLES[example]
        models, measure = build() if size is None else build(size)
    else:
        raise InvalidInput("Give either CLASS_FILE or --example.")
    numbered = (f"model {i + 1}" for i in range(len(models.models)))
    named = dict(zip(numbered if example else map(str, models.names), models.models, strict=True))
    if truth is not None:
        return source, models, named[read_choice(truth, named, "--truth")], truth
    if measure is None:
        raise InvalidInput(f"{source} names no truth. Choose a model with --truth, or add the key.")
    equal = (name for name, model in named.items() if model == measure)
    return source, models, measure, next(equal, "outside the class")


def verdict(bound: Bound) -> str:
    try:
        if not bound.holds:
            return "FAILS"
        return "attained" if bound.attained else "holds"
    except Undecided:
        return "undecided"


def with_unit(value: Real | None, loss: str) -> Real | CodeLength | None:
    """Return a KL loss as a code length, so that it follows --unit, and any other as it is."""
    return CodeLength(nats=value) if loss == "kl" and value is not None else value


def losses_table(
    curves: Mapping[str, LossCurve], bounds: Mapping[str, Sequence[Bound]], loss: str
) -> ReportTable:
    columns = {
        "rule": "Rule",
        "loss": "Expected loss",
        "bound": "The paper's bound",
        "ours": "Ours",
    }
    rows = []
    for rule, curve in curves.items():
        limits = [None if bound is None else bound.bound for bound in headline_bounds(bounds[rule])]
        values = curve.total, *limits
        rows.append([rule, *(with_unit(value, loss) for value in values)])
    return ReportTable("losses", columns, rows)


def bounds_table(verdicts: Sequence[tuple[str, Bound, str]], loss: str) -> ReportTable:
    columns = {
        "rule": "Rule",
        "source": "Source",
        "formula": "Bound",
        "bound": "Its value",
        "verdict": "Verdict",
    }
    rows = []
    for rule, bound, result in verdicts:
        source = "ours" if bound.ours else bound.source
        rows.append((rule, source, bound.formula, with_unit(bound.bound, loss), result))
    return ReportTable("bounds", columns, rows)


@click.command("loss")
@click.argument("class_file", type=InputPath(), required=False)
@click.option("--example", type=click.Choice(list(EXAMPLES)), help="An example of the paper.")
@click.option("--size", type=Whole(1), help="N in the examples 8 and 15. Default: 4.")
@click.option("--horizon", metavar="N", default="10", show_default=True, help="Steps, or inf.")
@RULE_OPTION
@click.option(
    "--loss",
    type=click.Choice(list(LOSSES), case_sensitive=False),
    default="square",
    show_default=True,
    help="The distance of a prediction from the truth.",
)
@click.option("--truth", metavar="NAME", help="The true model, in place of the one that is given.")
@click.option("--tie", type=click.Choice(TIE_RULES), help="The tie rule, likewise.")
@reporting(plot="the loss of each rule over time")
def command(
    class_file: str | None,
    example: str | None,
    size: int | None,
    horizon: str,
    rules: tuple[str, ...],
    loss: str,
    truth: str | None,
    tie: str | None,
) -> CommandReport:
    """The expected loss of each prediction rule up to a horizon, beside its bounds.

    CLASS_FILE is a TOML file of models and weights; or name an --example of Poland and Hutter.
    """
    endless = horizon.lower() in ("inf", "infinity", "∞")
    steps = math.inf if endless else read_integer(horizon, "--horizon", minimum=1)
    source, models, measure, truth = problem(class_file, example, size, truth)
    models = ModelClass(models.models, models.weights, tie=tie or models.tie)
    weight = truth_weight(models, measure) if measure in models.models else None
    curves: dict[str, LossCurve] = {}
    bounds: dict[str, Sequence[Bound]] = {}
    verdicts = []
    rules = tuple(dict.fromkeys(rules or RULES))
    for i, rule in enumerate(rules):
        announce(f"Expected loss of {rule}, rule {i + 1} of {len(rules)}")
        # One curve serves the total, every bound and the plot.
        curves[rule] = loss_curve(measure, models.predictor(rule), steps, loss=loss)
        bounds[rule] = (
            loss_bounds(models, measure, steps, rule=rule, loss=loss, left=curves[rule].total)
            if weight
            else ()
        )
        verdicts += [(rule, bound, verdict(bound)) for bound in bounds[rule]]
    facts = [
        Fact("class", "Class", source),
        Fact("models", "Models", len(models.models)),
        Fact("truth", "Truth", truth),
        Fact("weight", "Its weight w", None if weight is None else simplest(weight)),
        Fact("tie", "Tie rule", str(models.tie)),
        Fact("horizon", "Horizon", "inf" if endless else int(steps)),
        Fact("loss", "Loss", loss),
    ]
    sections: list[Section] = [
        Facts("input", facts),
        losses_table(curves, bounds, loss),
        bounds_table(verdicts, loss),
    ]
    results = {result for _, _, result in verdicts}
    return CommandReport(
        "Expected loss of prediction",
        sections,
        conclusion(results, weight is not None),
        lambda unit: loss_charts(curves, bounds, steps, loss, unit),
        failed="FAILS" in results,
    )


def conclusion(results: set[str], truth_is_member: bool) -> str:
    if not truth_is_member:
        return "No bound applies: the theorems need the truth to be in the class."
    if not results:
        return "No bound is known for this loss under the rules chosen."
    if "FAILS" in results:
        return "A bound fails."
    return "No bound is seen to fail." if "undecided" in results else "Every bound holds."
