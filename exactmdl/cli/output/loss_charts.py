"""The plot of `exactmdl loss`: each rule's cumulative loss, and the bounds on it."""

import math
from collections.abc import Mapping, Sequence

from exactmdl.cli.output.progress import announce
from exactmdl.cli.output.render import in_unit
from exactmdl.cli.output.report import Chart, Curve, Threshold
from exactmdl.exact import CodeLength, Real
from exactmdl.prediction import Bound, LossCurve

CURVE_POINTS = 300  # A point every few pixels. It is also how far an infinite horizon is drawn.
LONG_HORIZON = 1000  # Past it, steps are drawn on a log axis: most of the loss comes early.


def headline_bounds(bounds: Sequence[Bound]) -> tuple[Bound | None, Bound | None]:
    """Return the paper's first bound, and our sharpest."""
    paper = next((bound for bound in bounds if not bound.ours), None)
    ours = next((bound for bound in reversed(bounds) if bound.ours), None)
    return paper, ours


def drawn_steps(horizon: int) -> list[int]:
    """Return the steps at which a curve is drawn, evenly spaced on its linear or log axis."""
    shares = [i / CURVE_POINTS for i in range(CURVE_POINTS + 1)]
    if horizon > LONG_HORIZON:
        return sorted({round(horizon**share) for share in shares})
    return sorted({round(horizon * share) for share in shares})


def loss_charts(
    curves: Mapping[str, LossCurve],
    bounds: Mapping[str, Sequence[Bound]],
    horizon: float,
    loss: str,
    unit: str,
) -> list[Chart]:
    """Chart the cumulative losses, and again beside their bounds if there are any."""

    def height(value: Real) -> float:
        return float(in_unit(CodeLength(nats=value), unit) if loss == "kl" else value)

    losses: list[Curve] = []
    bounded: list[Curve] = []
    thresholds: list[Threshold] = []
    times = drawn_steps(CURVE_POINTS if horizon == math.inf else int(horizon))
    for colour, (rule, curve) in enumerate(curves.items()):
        announce(f"Drawing {rule}")
        heights = [height(curve.cumulative(t)) for t in times]
        finite = list(filter(math.isfinite, heights))
        name = rule if len(finite) == len(times) else f"{rule} (then infinite)"
        losses.append(Curve(name, times[: len(finite)], finite, "line", colour))
        if bounds[rule]:
            bounded.append(losses[-1])
        paper, ours = headline_bounds(bounds[rule])
        if paper is not None:
            name = f"{rule}: {paper.formula}, {paper.source}"
            thresholds.append(Threshold(name, height(paper.bound), "dashed", colour))
        if ours is not None:
            thresholds.append(Threshold(f"{rule}: ours", height(ours.bound), "dotted", colour))

    y_label = f"{loss} loss ({unit})" if loss == "kl" else f"{loss} loss"
    is_long = LONG_HORIZON < horizon < math.inf
    alone = Chart("Cumulative expected loss", "step", y_label, losses, log_x=is_long)
    if not bounded:
        return [alone]
    # The bounds on MDL are often far above its loss. A log axis shows both, if they are positive.
    tops = [max(curve.y) for curve in bounded] + [threshold.y for threshold in thresholds]
    against = alone._replace(
        title="Against the bounds", series=bounded, thresholds=thresholds, log_y=min(tops) > 0
    )
    return [alone, against]
