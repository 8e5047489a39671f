"""Whether the selected model settles down (Sections 6 and 7 of Poland and Hutter)."""

from collections.abc import Iterable

from exactmdl.exact import InvalidInput, Real, brief, limits, read_integer
from exactmdl.models import Predictor, Symbol
from exactmdl.prediction.classes.finite import ModelClass, check_class
from exactmdl.prediction.engine.series import Series
from exactmdl.prediction.expectation import pose
from exactmdl.prediction.losses import Field, Formula, Scalar, Scalars


def selections(models: ModelClass, history: Iterable[Symbol]) -> tuple[int, ...]:
    """Return the index of the selected model after 0, 1, ..., len(history) symbols.

    >>> from exactmdl.prediction import example_18_rational
    >>> selections(example_18_rational().models, "111111")
    (1, 0, 1, 0, 1, 0, 1)
    """
    check_class(models)
    return models.selections(history)


def switch_probability(truth: Predictor, models: ModelClass, start: int, stop: int) -> Real:
    """Return the probability that the selection is not the same after all of start..stop symbols.

    It is rational, and `as_fraction()` gives it exactly.

    >>> from exactmdl.prediction import example_19
    >>> models, truth = example_19()
    >>> switch_probability(truth, models, 1, 3).as_fraction()
    Fraction(3, 4)
    """
    check_class(models)
    limits.HORIZON.check(stop := read_integer(stop, "stop"))
    problem = pose(truth, models.predictor("static"), stop, Formula(_chance, 1))
    if (start := read_integer(start, "start")) > stop:
        raise InvalidInput(f"start is {brief(start)}, which is past stop={stop}.")
    switches = problem._replace(switches_from=start, key=(problem.key, start))
    return Series(switches, stop).between(start, stop)


def _chance(field: Field, p: Scalars, switches: Scalars) -> Scalar:
    return sum([chance * switch for chance, switch in zip(p, switches, strict=True)])
