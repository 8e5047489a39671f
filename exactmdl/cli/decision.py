"""The part of a report that gives a hypothesis test."""

from exactmdl.cli.render import short_probability
from exactmdl.cli.report import Fact
from exactmdl.codes import HypothesisTest


def decision_facts(test: HypothesisTest, null: str, alternative: str) -> list[Fact]:
    return [
        Fact("null", f"Code length, {null}", test.null),
        Fact("null_probability", "  its probability", short_probability(test.null)),
        Fact("alternative", f"Code length, {alternative}", test.alternative),
        Fact("alternative_probability", "  its probability", short_probability(test.alternative)),
        Fact("statistic", f"D = {alternative} − {null}", test.statistic),
        Fact("accepts_null", None, test.accepts_null),
        Fact("tie", None, test.statistic == 0),
    ]


def decision(test: HypothesisTest, hypothesis: str) -> str:
    if test.statistic == 0:
        return f"{hypothesis} is accepted: the two codes tie exactly."
    if test.accepts_null:
        return f"{hypothesis} is accepted: its code is the shorter."
    return f"{hypothesis} is rejected: its code is the longer."
