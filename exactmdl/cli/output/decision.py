"""The part of a report that gives a hypothesis test."""

from exactmdl.cli.output.render import short_probability
from exactmdl.cli.output.report import Fact
from exactmdl.codes import HypothesisTest

OUTCOMES = {
    1: "is accepted: its code is the shorter.",
    0: "is accepted: the two codes tie exactly.",
    -1: "is rejected: its code is the longer.",
}


def decision(
    test: HypothesisTest, hypothesis: str, null: str, alternative: str
) -> tuple[list[Fact], str]:
    """The facts of a test, and its conclusion. `null` and `alternative` name the two codes."""
    sign = test.statistic.nats.sign()
    facts = [
        Fact("null", f"Code length, {null}", test.null),
        Fact("null_probability", "  its probability", short_probability(test.null)),
        Fact("alternative", f"Code length, {alternative}", test.alternative),
        Fact("alternative_probability", "  its probability", short_probability(test.alternative)),
        Fact("statistic", f"D = {alternative} − {null}", test.statistic),
        Fact("accepts_null", None, sign >= 0),
        Fact("tie", None, sign == 0),
    ]
    return facts, f"{hypothesis} {OUTCOMES[sign]}"
