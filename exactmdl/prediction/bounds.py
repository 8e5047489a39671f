"""The theorems of Poland and Hutter as results: both sides, the slack and an exact verdict."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from exactmdl.exact import (
    ExactMDLError,
    InvalidInput,
    Number,
    Real,
    brief,
    log,
    read_choice,
    read_integer,
    read_positive,
    to_fmpq,
)
from exactmdl.models import Model, Predictor
from exactmdl.prediction.classes.finite import ModelClass, check_class
from exactmdl.prediction.expectation import check_truth, expected_loss
from exactmdl.prediction.losses import LOSSES, Field, Formula, Scalars
from exactmdl.prediction.normalizers import normalizer_sum
from exactmdl.prediction.rules import RULES, Scalar

# The constant c of Corollary 14, and the statement that first bounds the square loss by c/w.
CONSTANTS = {
    "dynamic-normalized": (2, "Theorem 7"),
    "dynamic": (8, "Corollary 10"),
    "static": (21, "Corollary 13"),
    "static-normalized": (32, "Corollary 13"),
}


class Cap(NamedTuple):
    """The right side of a theorem. `ours` marks one that the paper does not state."""

    source: str
    formula: str
    value: Real
    ours: bool = False


@dataclass(frozen=True, eq=False)
class Bound:
    """The inequality left ≤ bound on one class, truth and horizon.

    >>> from exactmdl.prediction import example_8
    >>> paper, ours = loss_bounds(*example_8(4), 10, rule="bayes", loss="kl")
    >>> paper
    Bound(Theorem 1: kl loss of bayes = 1.38629 ≤ 1.38629 = ln(1/w))
    >>> paper.holds, paper.attained, paper.slack == 0
    (True, True, True)
    """

    source: str
    quantity: str
    left: Real
    formula: str
    bound: Real
    ours: bool

    @classmethod
    def of(cls, quantity: str, left: Real, caps: list[Cap]) -> tuple["Bound", ...]:
        """One quantity against each of its caps."""
        return tuple(cls(c.source, quantity, left, c.formula, c.value, c.ours) for c in caps)

    @property
    def slack(self) -> Real:
        """bound − left."""
        return self.bound - self.left

    @property
    def holds(self) -> bool:
        """Whether left ≤ bound, decided exactly."""
        return self.left <= self.bound

    @property
    def attained(self) -> bool:
        """Whether left = bound, decided exactly."""
        return self.left == self.bound

    def __repr__(self) -> str:
        source = f"ours, after {self.source}" if self.ours else self.source
        left, bound = _shown(self.left), _shown(self.bound)
        return f"Bound({source}: {self.quantity} = {left} ≤ {bound} = {self.formula})"


def _shown(value: Real) -> str:
    try:
        return format(value, ".6g")
    except ExactMDLError as error:
        return f"<{type(error).__name__}>"


class Prior(NamedTuple):
    """All that the bounds take from a class: w, the truth's weight, with ξ(ε) and ρ(ε)."""

    w: Fraction
    xi: Fraction
    rho: Fraction

    @property
    def spare(self) -> Fraction:
        """(ξ(ε) − ρ(ε))/w, which bounds what switching models can add to the rows."""
        return (self.xi - self.rho) / self.w


def read_prior(models: ModelClass, truth: Model) -> Prior:
    """The prior's constants. A truth that is listed more than once has its largest weight."""
    check_class(models)
    weights = [w for model, w in zip(models.models, models.weights, strict=True) if model == truth]
    if not weights:
        raise InvalidInput(
            f"The bounds need a truth in the class, and {brief(truth)} is not one of its models. "
            "expected_loss takes any truth."
        )
    check_truth(truth)
    return Prior(max(weights), models.mixture(()), models.two_part(()))


def kl_caps(prior: Prior, rule: str) -> list[Cap]:
    """The bounds on a rule's KL loss at every horizon."""
    w, xi, rho = prior
    if rule == "bayes":
        return [
            Cap("Theorem 1", "ln(1/w)", log(1 / w)),
            Cap("Theorem 1", "ln(ξ(ε)/w)", log(xi / w), ours=True),
        ]
    if rule == "dynamic":
        return [
            Cap("Equation (15)", "ln(1/w)", log(1 / w)),
            Cap("Equation (15)", "ln(ρ(ε)/w)", log(rho / w), ours=True),
        ]
    if rule == "dynamic-normalized":
        sharp = log(rho / w) + prior.spare
        return [
            Cap("Theorem 7", "1/w + ln(1/w)", 1 / w + log(1 / w)),
            Cap("Theorem 7", "ln(ρ(ε)/w) + (ξ(ε) − ρ(ε))/w", sharp, ours=True),
        ]
    return []


def loss_caps(prior: Prior, rule: str, loss: str) -> list[Cap]:
    """The bounds on a rule's loss at every horizon, the paper's first."""
    read_choice(rule, RULES, "rule")
    if read_choice(loss, LOSSES, "loss") == "kl":
        return kl_caps(prior, rule)
    if loss == "absolute":
        return []
    # Square and Hellinger loss are at most KL where rows sum to at most 1 (Lemma 6).
    caps = [] if rule == "dynamic" else kl_caps(prior, rule)
    if rule not in CONSTANTS:
        return caps
    c, first = CONSTANTS[rule]
    source = "Corollary 14" if caps or loss == "hellinger" else first
    return [Cap(source, f"{c}/w", Real(c / prior.w)), *caps]


def loss_bounds(
    models: ModelClass, truth: Model, horizon: int, *, rule: str, loss: str = "square"
) -> tuple[Bound, ...]:
    """Return every bound on one rule's expected loss, the paper's first. w is the truth's weight.

        bayes               square, hellinger, kl   ln(1/w)
        dynamic-normalized  square, hellinger, kl   1/w + ln(1/w), and 2/w for the first two
        dynamic             square, hellinger       8/w, and ln(1/w) for kl
        static              square, hellinger       21/w
        static-normalized   square, hellinger       32/w

    Ours follow, marked `ours`. There is none for hybrid, for absolute loss, or for static KL.

    >>> from exactmdl.prediction import example_8
    >>> loss_bounds(*example_8(4), 10, rule="static")
    (Bound(Corollary 13: square loss of static = 6 ≤ 84 = 21/w),)
    """
    horizon = read_integer(horizon, "horizon")
    caps = loss_caps(read_prior(models, truth), rule, loss)
    if not caps:
        return ()
    left = expected_loss(truth, models.predictor(rule), horizon, loss=loss)
    return Bound.of(f"{loss} loss of {rule}", left, caps)


def normalizer_bounds(models: ModelClass, truth: Model, horizon: int) -> tuple[Bound, ...]:
    """Return Theorems 9 and 12, and the distance of dynamic from static MDL in Corollary 13.

    With u the sum of a predicted row: Σ E |ln u| ≤ 2/w and Σ E |1 − u| ≤ 2/w for dynamic,
    Σ E (1 − u) ≤ 1/w for static, and Σ E Σₐ |dynamic − static| ≤ 3/w, or (ξ(ε) − ρ(ε))/w.

    >>> from exactmdl.prediction import example_8
    >>> [bound.attained for bound in normalizer_bounds(*example_8(4), 10)]
    [False, False, False, False, True]
    """
    prior = read_prior(models, truth)
    dynamic = partial(normalizer_sum, truth, models.predictor("dynamic"), horizon)
    static = normalizer_sum(truth, models.predictor("static"), horizon, kind="leak")
    ninth = [Cap("Theorem 9", "2/w", Real(2 / prior.w))]
    twelfth = [Cap("Theorem 12", "1/w", Real(1 / prior.w))]
    distance = [
        Cap("Corollary 13", "3/w", Real(3 / prior.w)),
        Cap("Corollary 13", "(ξ(ε) − ρ(ε))/w", Real(prior.spare), ours=True),
    ]
    return (
        *Bound.of("Σ|ln u| of dynamic", dynamic(kind="log"), ninth),
        *Bound.of("Σ|1 − u| of dynamic", dynamic(kind="absolute"), ninth),
        *Bound.of("Σ(1 − u) of static", static, twelfth),
        # No static entry exceeds the dynamic one (equation 12), so the row sums give the distance.
        *Bound.of("Σ|dynamic − static|", static - dynamic(kind="leak"), distance),
    )


def all_bounds(models: ModelClass, truth: Model, horizon: int) -> tuple[Bound, ...]:
    """Return `loss_bounds` for every rule and loss, and then `normalizer_bounds`.

    >>> from exactmdl.prediction import example_19
    >>> all(bound.holds for bound in all_bounds(*example_19(), 8))
    True
    """
    of = partial(loss_bounds, models, truth, horizon)
    losses = (bound for rule in RULES for loss in LOSSES for bound in of(rule=rule, loss=loss))
    return *losses, *normalizer_bounds(models, truth, horizon)


def large_errors(truth: Predictor, predictor: Predictor, horizon: int, epsilon: Number) -> Real:
    """Return the expected number of steps at which |μ(a|x) − q(a|x)| > epsilon for some symbol a.

    >>> from exactmdl.prediction import example_8
    >>> models, truth = example_8(4)
    >>> large_errors(truth, models.predictor("bayes"), 10, "1/4").as_fraction()
    Fraction(2, 1)
    """
    is_large = partial(_is_large, to_fmpq(read_positive(epsilon, "epsilon")))
    return expected_loss(truth, predictor, horizon, loss=Formula(is_large, 1))


def _is_large(epsilon: Scalar, field: Field, p: Scalars, q: Scalars) -> int | None:
    error, errors = field.number(epsilon), [abs(a - b) for a, b in zip(p, q, strict=True)]
    if any(e > error for e in errors):
        return 1
    return 0 if all(e <= error for e in errors) else None


def large_error_bounds(
    models: ModelClass, truth: Model, horizon: int, *, rule: str, epsilon: Number
) -> tuple[Bound, ...]:
    """Return `large_errors` against B/ε², for each bound B on the rule's square loss.

    >>> from exactmdl.prediction import example_8
    >>> large_error_bounds(*example_8(4), 10, rule="static", epsilon="1/2")
    (Bound(Corollary 13: errors of static above 1/2 = 3 ≤ 336 = (21/w)/ε²),)
    """
    size, horizon = read_positive(epsilon, "epsilon"), read_integer(horizon, "horizon")
    caps = [
        cap._replace(formula=f"({cap.formula})/ε²", value=cap.value / size**2)
        for cap in loss_caps(read_prior(models, truth), rule, "square")
    ]
    if not caps:
        return ()
    left = large_errors(truth, models.predictor(rule), horizon, size)
    return Bound.of(f"errors of {rule} above {brief(size)}", left, caps)
