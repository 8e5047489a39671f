"""`exactmdl predict`: the six prediction rules of a class, after a history."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import click

from exactmdl.cli.options import reporting
from exactmdl.cli.output.progress import track
from exactmdl.cli.output.render import simplest
from exactmdl.cli.output.report import (
    Chart,
    CommandReport,
    Curve,
    Exact,
    Fact,
    Facts,
    Printable,
    ReportTable,
    Section,
)
from exactmdl.cli.output.text import CLIPPED_LENGTH, clipped, counted, listing
from exactmdl.cli.reading.class_file import load_class
from exactmdl.cli.reading.files import ENCODING, InputPath, read_file
from exactmdl.cli.reading.symbols import alphabet_facts, split_history
from exactmdl.exact import InvalidInput, Real, code_length, limits
from exactmdl.models import History, read_history
from exactmdl.prediction import RULES, ModelClass

PLOTTED_SYMBOLS = 4  # Each takes a chart, and four are enough for the bases of DNA.


class PredictionStep(NamedTuple):
    """The model selected before a symbol, and each rule's prediction of it."""

    selected: str
    rows: list[list[Real | Fraction]]


def steps(members: ModelClass, history: History, rules: Sequence[str]) -> list[PredictionStep]:
    """Return a step for each symbol of the history, and one for the symbol after it."""
    limits.TRACE_STEPS.check(len(history), "The prediction without --trace and --plot still works.")
    predictors = [members.predictor(rule) for rule in rules]  # They all have the same states.
    states = predictors[0].states(history)
    found = []
    for _, state in zip(track(range(len(history) + 1), "Tracing"), states, strict=True):
        rows = [list(map(simplest, predictor.row(state))) for predictor in predictors]
        selected = members.names[predictors[0].selected_index(state)]
        found.append(PredictionStep(str(selected), rows))
    return found


def trace_table(trace: list[PredictionStep], history: History, rules: Sequence[str]) -> ReportTable:
    columns = {
        "step": "Step",
        "symbol": "Symbol",
        "selected": "Selected",
        **{r: r for r in rules},
    }
    rows: list[list[Printable]] = []
    for t, (symbol, step) in enumerate(zip(history, trace[:-1], strict=True), 1):
        a = history.alphabet.index(symbol)
        rows.append([t, str(symbol), step.selected, *(row[a] for row in step.rows)])
    return ReportTable("trace", columns, rows)


def trace_charts(
    trace: list[PredictionStep], history: History, rules: Sequence[str]
) -> list[Chart]:
    """Chart the predictions of each of the first symbols, or of the second of only two."""
    times = range(1, len(trace) + 1)
    shown = [1] if len(history.alphabet) == 2 else range(len(history.alphabet))[:PLOTTED_SYMBOLS]
    return [
        Chart(
            f"Prediction that the next symbol is {history.alphabet[a]}",
            "step",
            "prediction",  # That of hybrid MDL can exceed 1.
            [
                Curve(rule, times, [float(step.rows[i][a]) for step in trace])
                for i, rule in enumerate(rules)
            ],
        )
        for a in shown
    ]


def models_table(members: ModelClass, history: History) -> ReportTable:
    columns = {"model": "Model", "weight": "Weight", "length": "Two-part code"}
    rows = [
        (str(name), simplest(weight), code_length(weight) + model.code_length(history), Real(share))
        for name, weight, model, share in zip(
            members.names, members.weights, members.models, members.posterior(history), strict=True
        )
    ]
    selected = [members.selected_index(history)]
    return ReportTable("models", columns | {"posterior": "Posterior"}, rows, selected, "selected")


def predictions_table(members: ModelClass, history: History, rules: Sequence[str]) -> ReportTable:
    columns = {"rule": "Rule", "symbol": "Next", "probability": "Probability", "exact": "Exactly"}
    rows = [
        (rule, str(symbol), Real(q), Exact(q))
        for rule in rules
        for symbol, q in members.predict(history, rule).items()
    ]
    return ReportTable("predictions", columns, rows)


def code_facts(mixture: Fraction, two_part: Fraction, ties: list[str]) -> Facts:
    return Facts(
        "codes",
        [
            Fact("mixture_length", "Mixture code, −log ξ(x)", code_length(mixture)),
            Fact("mixture", "  ξ(x)", Exact(mixture)),
            Fact("two_part_length", "Two-part code, −log ρ(x)", code_length(two_part)),
            Fact("two_part", "  ρ(x)", Exact(two_part)),
            Fact("ties", None, ties),
        ],
    )


def conclusion(members: ModelClass, history: History, mixture: Fraction, ties: list[str]) -> str:
    selected = members.names[members.selected_index(history)]
    if not mixture:
        return "Every model gives this history probability 0, so every prediction is 0."
    text = f"MDL selects: {selected}."
    if len(ties) > 1:
        others = listing(name for name in ties if name != selected)
        text += f" It ties exactly with {others}, and the tie rule is '{members.tie}'."
    return text


RULE_OPTION = click.option(
    "--rule",
    "rules",
    type=click.Choice(list(RULES)),
    metavar="RULE",
    multiple=True,
    help=f"One of {', '.join(RULES)}; repeat for several. Default: all.",
)


@click.command("predict")
@click.argument("class_file", type=InputPath())
@click.argument("history", required=False)
@click.option("--history-file", type=InputPath(), help="Read the history from a file.")
@ENCODING
@RULE_OPTION
@click.option(
    "--trace", is_flag=True, help="Show what each rule gave to each symbol of the history."
)
@reporting(plot="the predictions along the history")
def command(
    class_file: str,
    history: str | None,
    history_file: str | None,
    encoding: str | None,
    rules: tuple[str, ...],
    trace: bool,
) -> CommandReport:
    """Predict the symbol after HISTORY by Bayes's rule and by the five MDL rules.

    CLASS_FILE is a TOML file of models and weights. HISTORY is written as 0110 or as sun,rain,sun;
    - reads it from standard input, and it is empty if left out.
    """
    if history is not None and history_file is not None:
        raise InvalidInput("Give either HISTORY or --history-file, not both.")
    source = "-" if history == "-" else history_file
    if class_file == source == "-":
        raise InvalidInput("Standard input can hold the class or the history, not both.")
    members, _ = load_class(class_file)
    rules = tuple(dict.fromkeys(rules or RULES))
    text = history or ""
    facts = []
    if source:
        file = read_file(source, encoding)
        text = file.text
        facts = file.facts()
    x = read_history(split_history(text, members.alphabet), members.alphabet, "The history")
    traced = steps(members, x, rules) if trace else None
    mixture = members.mixture(x)
    ties = [str(members.names[i]) for i in members.ties(x)]
    beginning = clipped(" ".join(map(str, x[:CLIPPED_LENGTH])))
    facts += [
        *alphabet_facts(members.alphabet, "from the class"),
        Fact(None, "History", beginning or "empty"),
        Fact("length", "Length", len(x)),
    ]
    codes = code_facts(mixture, members.two_part(x), ties)
    predictions = predictions_table(members, x, rules)
    sections: list[Section] = [Facts("input", facts)]
    if traced is not None:
        sections.append(trace_table(traced, x, rules))
    sections += [models_table(members, x), codes, predictions]
    return CommandReport(
        f"Prediction with {counted(len(members.names), 'model')}",
        sections,
        conclusion(members, x, mixture, ties),
        lambda unit: trace_charts(traced or steps(members, x, rules), x, rules),
    )
