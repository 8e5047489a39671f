"""The part of a report that gives a hypothesis test."""

from exactmdl.cli.output.render import short_probability
from exactmdl.cli.output.report import Fact
from exactmdl.codes import HypothesisTest
from exactmdl.exact import CodeLength, ball_of, deferred

OUTCOMES = {
    1: "is accepted: its code is the shorter.",
    0: "is accepted: the two codes tie exactly.",
    -1: "is rejected: its code is the longer.",
}


def remembered(length: CodeLength) -> CodeLength:
    """The same length, whose long sum is evaluated once for its sign, its digits and D."""
    nats = length.nats
    return CodeLength(nats=deferred(lambda precision: ball_of(nats), lambda: nats))


def decision(
    test: HypothesisTest, hypothesis: str, null: str, alternative: str
) -> tuple[list[Fact], str]:
    """The facts of a test, and its conclusion. `null` and `alternative` name the two codes."""
    test = HypothesisTest(remembered(test.null), remembered(test.alternative))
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
