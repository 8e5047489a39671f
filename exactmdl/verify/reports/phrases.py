"""What each symptom of a cause, or of state, is called, and what to do about it."""

from typing import NamedTuple


class Phrase(NamedTuple):
    """The `finding` is a template, which the symptom's figures fill in."""

    finding: str
    advice: str = ""


_REARRANGE = (
    "Rearrange the formula so that it subtracts no two large, nearly equal terms, and takes no"
    " logarithm of a number near 1."
)
_CENTRE = "Centre the data first, and do not form their sums of squares or products."
_IN_LOGS = "Add logarithms in place of multiplying, and use lgamma for factorials."
_DOUBLES = "Compute in doubles throughout. If binary32 is meant, set format (--format binary32)."
_UNROUNDED = "Return the result unrounded."
_MORE_TERMS = (
    "Use the exact formula on small inputs. For large ones, check each term of the series, and"
    " that there are enough."
)
_LONGER_KEY = "Put all the arguments in the memo's key."
_MEMO = "It keeps state, a memo under too short a key"

# Each completes "The cause is".
CAUSES = {
    "rounding": Phrase("rounding errors that add up", "Add the terms with a compensated sum."),
    "flipped tie": Phrase(
        "rounding that flips a tie or a near-tie", "Settle close comparisons in exact arithmetic."
    ),
    "terms": Phrase("cancellation, from terms that are far larger than the result", _REARRANGE),
    "condition": Phrase("cancellation, from ill-conditioned data", _CENTRE),
    "squared condition": Phrase(
        "cancellation, in a method that squares the condition number of the data", _CENTRE
    ),
    "near one": Phrase(
        "cancellation: its small results have the errors of numbers near 1",
        "Compute a small result directly, or with log1p or expm1, and not by way of 1.",
    ),
    "exponential": Phrase(
        "{name}: it fails from where e to the power of its result leaves the range of floats",
        "Stay in logarithms, and take out the largest term before you call exp.",
    ),
    "empty input": Phrase("the empty input", "Give the empty input a case of its own."),
    "large integers": Phrase("integers that no double holds"),
    "rounded input": Phrase(
        "{name}: it returns the exact value {edit}", "Keep integers in an integer type that fits."
    ),
    "small probability": Phrase("underflow: the probability is below 2^-{bits}", _IN_LOGS),
    "large probability": Phrase("overflow: 2^exact passes the range of {format}", _IN_LOGS),
    "large number": Phrase("overflow: a number in it leaves the range of floats", _IN_LOGS),
    "machine word": Phrase(
        "overflow: it fails from where {what} does not fit an integer of {bits} bits",
        "Convert to floats or to logarithms before multiplying.",
    ),
    "binary32 results": Phrase("narrower floats: each result is a binary32", _DOUBLES),
    "binary32 errors": Phrase("narrower floats: its errors are those of binary32", _DOUBLES),
    "rounded digits": Phrase("fewer digits: each result is rounded to {digits}", _UNROUNDED),
    "rounded places": Phrase("fewer digits: each result has {digits} decimals", _UNROUNDED),
    "noise": Phrase(
        "fewer digits: its errors are of both signs, and begin near digit {digits}",
        "Look for a function or a table that is only that accurate.",
    ),
    "short constant": Phrase(
        "fewer digits: a constant in it has only about {digits}", "Give it all 17 digits."
    ),
    "falling error": Phrase(
        "an asymptotic formula: as the input grows, its error falls as n^-{order:g}", _MORE_TERMS
    ),
    "falling relative error": Phrase(
        "an asymptotic formula: its relative error falls as n^-{order:g}", _MORE_TERMS
    ),
    "settling error": Phrase(
        "an asymptotic formula: as the input grows, its error nears a constant as n^-{order:g}",
        _MORE_TERMS,
    ),
    "sawtooth": Phrase(
        "a series cut short: its error keeps one sign, and rises and falls with the size",
        "Sum the series until its terms no longer change the sum.",
    ),
    "first order": Phrase(
        "an added constant of the order of {constant:g}, as in log(p + {constant:g})",
        "Remove the constant, and treat a 0 as a case of its own.",
    ),
}
STATES = {
    "changed": Phrase("It changes its argument: {input} becomes {detail}.", "Work on a copy."),
    "two answers": Phrase(
        "It keeps state, or is random: at {input} it gave two answers.",
        "Let no call depend on an earlier one.",
    ),
    "out of step": Phrase(
        "It prints more than one line for an input, so its answers are out of step.",
        "Send all else to standard error.",
    ),
    "earlier answer": Phrase(
        f"{_MEMO}: each wrong answer is that of an earlier input.", _LONGER_KEY
    ),
    "earlier answer by key": Phrase(
        f"{_MEMO}: each wrong answer is that of an earlier input with the same {{detail}}.",
        _LONGER_KEY,
    ),
    "order": Phrase(
        f"{_MEMO}: of two inputs with the same {{detail}}, the first is right and the second wrong,"
        " in either order.",
        _LONGER_KEY,
    ),
}
