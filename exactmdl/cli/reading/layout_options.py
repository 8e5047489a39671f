"""What the options say of a file, and which options to advise where the file is ambiguous."""

from collections.abc import Callable, Sequence
from shlex import quote
from typing import Any, NamedTuple, TypeVar

import click

from exactmdl.cli.options import Whole, together
from exactmdl.cli.reading.extent import DELIMITERS
from exactmdl.cli.reading.files import ENCODING
from exactmdl.cli.reading.numerals import MARKS
from exactmdl.exact import ExactMDLError, InvalidInput

T = TypeVar("T")
MOST_CHOICES = 4  # Two questions of yes or no. More would make a message too long to read.

FILE_OPTIONS = together(
    click.option(
        "--delimiter",
        type=click.Choice(list(DELIMITERS)),
        help="What separates cells. By default it is found from the file.",
    ),
    click.option("--decimal", type=click.Choice(list(MARKS)), help="The decimal mark."),
    click.option("--skip", type=Whole(), help="The number of lines above the table."),
    click.option(
        "--header/--no-header", default=None, help="Whether the first row names the columns."
    ),
    ENCODING,
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
)
ROW_LABELS = click.option(
    "--row-labels/--no-row-labels", default=None, help="Whether the first column holds labels."
)


class LayoutOptions(NamedTuple):
    """The options, each under its own name. None leaves the matter to the file."""

    delimiter: str | None = None
    decimal: str | None = None
    skip: int | None = None
    header: bool | None = None
    row_labels: bool | None = None
    totals: str | None = None
    # Of `table`:
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()
    count_column: str | None = None
    by: str | None = None
    missing: str | None = None
    spellings: str | None = None
    # Of `regression`:
    response: str | None = None
    regressors: Sequence[str] = ()
    lags: int | None = None
    dates: str | None = None
    reverse: bool | None = None
    trim: bool | None = None


# The options whose flag is not their name in `LayoutOptions`.
FLAGS = {"count_column": "--count", "response": "-y", "regressors": "-x"}


class Choice:
    """One way to resolve an ambiguity: values for fields of `LayoutOptions`, and what they do."""

    def __init__(self, purpose: str, **options: Any) -> None:
        self.purpose = purpose
        self.options = options

    def then(self, other: "Choice") -> "Choice":
        """Return the choice that makes this one and then the other."""
        if "row_labels" in self.options and "rows" in other.options:  # --rows names all the labels.
            return other
        return Choice(f"{self.purpose} and {other.purpose}", **self.options | other.options)

    def __str__(self) -> str:
        """The advice, with its options as a shell takes them.

        >>> print(Choice("see it", row_labels=False, rows=["a b", "c"]))
        --no-row-labels --rows 'a b' --rows c to see it
        """
        words = []
        for name, value in self.options.items():
            flag = FLAGS.get(name, "--" + name.replace("_", "-"))
            if isinstance(value, bool):
                words.append(flag if value else flag.replace("--", "--no-"))
            else:
                values = value if isinstance(value, list) else [value]
                words += [f"{flag} {quote(str(item))}" for item in values]
        return f"{' '.join(words)} to {self.purpose}"


class Ambiguity(InvalidInput):
    """A file that can be read in several ways, or only on request. The likeliest is first."""

    def __init__(self, problem: str, choices: Sequence[Choice]) -> None:
        super().__init__(problem)
        self.choices = choices


class UnnamedResponse(InvalidInput):
    """The file has been read, but the user has yet to name the column to predict."""


def overrules(chosen: LayoutOptions, given: LayoutOptions) -> bool:
    """Tell whether an option that was given has another value in `chosen`."""
    unset = (None, ())
    return any(old not in unset and old != new for old, new in zip(given, chosen, strict=True))


def try_choices(
    read: Callable[[LayoutOptions], object], options: LayoutOptions, ambiguity: Ambiguity
) -> tuple[list[Choice], list[ExactMDLError]]:
    """Return the choices under which the file can be read, and the errors under the others.

    A choice that leads to a further ambiguity is joined to each way of resolving that one. If that
    makes too many, only the first step of each is returned.
    """
    first_steps: list[Choice] = []
    complete_choices: list[Choice] = []
    errors: list[ExactMDLError] = []
    for choice in ambiguity.choices:
        chosen = options._replace(**choice.options)
        if chosen == options or overrules(chosen, options):
            continue
        completions = [choice]
        try:
            read(chosen)
        except UnnamedResponse:
            pass  # The choice has done its part.
        except Ambiguity as further:
            next_steps, further_errors = try_choices(read, chosen, further)
            if not next_steps:
                errors += further_errors or [further]
                continue
            completions = [choice.then(step) for step in next_steps]
        except ExactMDLError as error:
            errors.append(error)
            continue
        first_steps.append(choice)
        complete_choices += completions
    if len(complete_choices) > MOST_CHOICES:
        return first_steps, errors
    return complete_choices, errors


def read_or_advise(read: Callable[[LayoutOptions], T], options: LayoutOptions) -> T:
    """Read a file. Refuse an ambiguous one, with only such advice as has been tried on it."""
    try:
        return read(options)
    except Ambiguity as ambiguity:
        choices, errors = try_choices(read, options, ambiguity)
        if not choices:
            reason = errors[-1] if errors else ambiguity
            raise reason from None
        advice = "; or ".join(dict.fromkeys(map(str, choices)))
        message = f"{ambiguity} Pass {advice}."
        if len(choices) == 1 and errors:
            message += f" Otherwise: {errors[-1]}"
        raise InvalidInput(message) from None
