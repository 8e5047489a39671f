"""Draw the pictures of docs/tour.md from the library's values: `python docs/figures/draw.py`."""

from pathlib import Path

from matplotlib.figure import Figure

from exactmdl.codes import stirling
from exactmdl.exact import log, log2
from exactmdl.models import KT, NML, Bernoulli, Laplace
from exactmdl.prediction import example_15, example_18_rational, expected_redundancy, loss_curve

GUIDE = {"color": "0.35", "linestyle": "--", "linewidth": 1}


def spaced(last):
    """About 40 whole numbers from 1 to last, evenly spaced on a logarithmic axis."""
    return sorted({round(last ** (i / 40)) for i in range(41)})


def stirling_error(axes):
    orders = range(1, 60, 2)
    for n in 1, 2, 4, 8:
        errors = [float(abs(stirling(n, order).error.nats)) for order in orders]
        axes.plot(orders, errors, marker=".", label=f"n = {n}")
    axes.set(yscale="log", ylim=(1e-25, 1e2), xlabel="order", ylabel="error in ln n! (nats)")


def redundancy(axes):
    ns, fair = spaced(10**4), Bernoulli("1/2")
    codes = {"Laplace": lambda n: Laplace(2), "KT": lambda n: KT(2), "NML": lambda n: NML(n, 2)}
    for name, code in codes.items():
        axes.plot(ns, [float(expected_redundancy(fair, code(n), n).bits) for n in ns], label=name)
    axes.plot(ns, [float(log2(n) / 2) for n in ns], label="½ log n", **GUIDE)
    axes.set(xscale="log", xlabel="n", ylabel="expected redundancy (bits)")


def mdl_and_bayes(axes):
    (models, truth), ns = example_15(3), spaced(1000)
    for rule in "static", "dynamic-normalized", "bayes":
        curve = loss_curve(truth, models.predictor(rule), ns[-1])
        axes.plot(ns, [float(curve.cumulative(n)) for n in ns], label=rule)
    axes.axhline(float(log(4)), label="ln(1/w)", **GUIDE)
    axes.set(xscale="log", xlabel="n", ylabel="expected square loss of n steps")


def example_15_growth(axes):
    ns = spaced(10**6)
    for size in 8, 6, 4, 2:
        models, truth = example_15(size)
        curve = loss_curve(truth, models.predictor("static"), ns[-1])
        axes.plot(ns, [float(curve.cumulative(n)) for n in ns], label=f"N = {size}")
    axes.set(xscale="log", xlabel="n", ylabel="expected square loss of n steps")


def hybrid(axes):
    (models, truth), ts = example_18_rational(), range(15)
    for rule in "hybrid", "static":
        axes.plot(ts, [models.predict("1" * t, rule)[1] for t in ts], marker=".", label=rule)
    axes.plot(ts, [truth.predict("1" * t)[1] for t in ts], label="truth", **GUIDE)
    axes.set(xlabel="ones seen", ylabel="prediction for another 1", ylim=(0, 2.5))
    axes.legend(frameon=False, ncols=3, loc="upper center")


def draw(folder):
    for picture in stirling_error, redundancy, mdl_and_bayes, example_15_growth, hybrid:
        figure = Figure(figsize=(5.6, 3.2), dpi=110, layout="constrained")
        picture(axes := figure.subplots())
        axes.spines[["top", "right"]].set_visible(False)
        if not axes.get_legend():
            axes.legend(frameon=False)
        figure.savefig(folder / f"{picture.__name__}.png", metadata={"Software": None})


if __name__ == "__main__":
    draw(Path(__file__).parent)
