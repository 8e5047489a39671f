"""The theorems of Poland and Hutter on expected losses, and our sharper ones beside them.

The paper's are `definitions.loss_bound`. docs/bounds.md proves ours, and each step of that proof
has a check in proofs_checks/test_sharp_bounds.py.
"""

from fractions import Fraction
from functools import partial
from typing import NamedTuple

from flint import fmpq

from exactmdl.exact import (
    InvalidInput,
    Number,
    Real,
    brief,
    log,
    read_choice,
    read_positive,
    to_fmpq,
)
from exactmdl.models import Model, Predictor
from exactmdl.prediction.classes.countable import AnyClass, CountableClass, check_any_class
from exactmdl.prediction.engine.reading import check_truth
from exactmdl.prediction.expectation import Horizon, expected_loss, read_horizon
from exactmdl.prediction.inequality import Bound, Cap
from exactmdl.prediction.losses import LOSSES, Field, FormulaLoss, Scalar, Scalars
from exactmdl.prediction.normalizers import normalizer_sum
from exactmdl.prediction.rules import RULES

# The constant c of Corollary 14, and the statement that first bounds the square loss by c/w.
CONSTANTS = {
    "dynamic-normalized": (2, "Theorem 7"),
    "dynamic": (8, "Corollary 10"),
    "static": (21, "Corollary 13"),
    "static-normalized": (32, "Corollary 13"),
}

# Our c in B(c) = ln(ρ(ε)/w) + c (ξ(ε) − ρ(ε))/w. docs/bounds.md proves them. Those for square loss
# are the maxima of k(1 − t) − t ln t/(1 − t) for k = 1 and 2, rounded up.
SHARP = {
    "dynamic": {"hellinger": "1", "square": "1.21622"},
    "static": {"hellinger": "2", "square": "2.06016"},
}


class Prior(NamedTuple):
    """The constants that the bounds take from a class: the truth's weight w, ξ(ε) and ρ(ε)."""

    w: Fraction
    xi: Real
    rho: Fraction
    xi_name: str = "ξ(ε)"  # Where that is not known, 1 stands in for it, which is no less.

    @property
    def excess(self) -> Real:
        """(ξ(ε) − ρ(ε))/w, which bounds what switching models can add to the rows."""
        return (self.xi - self.rho) / self.w

    def sharp(self, source: str, c: str) -> Cap:
        """Return our bound B(c). For c ≥ 1 it is at most c (1/w − 1)."""
        coefficient = "" if c == "1" else c
        formula = f"ln(ρ(ε)/w) + {coefficient}({self.xi_name} − ρ(ε))/w"
        return Cap(source, formula, log(self.rho / self.w) + Fraction(c) * self.excess, ours=True)


def truth_weight(models: AnyClass, truth: Model) -> Fraction:
    """Return the w of the bounds. A truth that is listed more than once has its largest weight.

    Of a countable class, only the first `budget` members are searched.

    >>> from exactmdl.prediction import example_8
    >>> truth_weight(*example_8(4))
    Fraction(1, 4)
    """
    check_any_class(models)
    if isinstance(models, CountableClass):
        check_truth(truth)
        weight = models._weight_of(truth)
        searched = f"its first {models.budget:,} models"
    else:
        pairs = zip(models.models, models.weights, strict=True)
        weight = max([w for model, w in pairs if model == truth], default=Fraction(0))
        searched = "its models"
    if not weight:
        raise InvalidInput(
            f"The bounds need a truth in the class, and {brief(truth)} is not one of {searched}. "
            "expected_loss takes any truth."
        )
    check_truth(truth)
    return weight


def read_prior(models: AnyClass, truth: Model) -> Prior:
    """Return w, ξ(ε) and ρ(ε) for a class and a truth that is in it."""
    w = truth_weight(models, truth)
    rho = models.two_part(())
    xi = models._prior_mass() if isinstance(models, CountableClass) else Real(models.mixture(()))
    if xi is None:
        return Prior(w, Real(1), rho, xi_name="1")
    return Prior(w, xi, rho)


def kl_caps(prior: Prior, rule: str) -> list[Cap]:
    """Return the upper bounds on a rule's KL loss, which hold at every horizon."""
    w, xi, rho, xi_name = prior
    if rule == "bayes":
        return [
            Cap("Theorem 1", "ln(1/w)", log(1 / w)),
            Cap("Theorem 1", f"ln({xi_name}/w)", log(xi / w), ours=True),
        ]
    if rule == "dynamic":
        return [
            Cap("Equation (15)", "ln(1/w)", log(1 / w)),
            Cap("Equation (15)", "ln(ρ(ε)/w)", log(rho / w), ours=True),
        ]
    if rule == "dynamic-normalized":
        return [
            Cap("Theorem 7", "1/w + ln(1/w)", 1 / w + log(1 / w)),
            prior.sharp("Theorem 7", "1"),
        ]
    return []


def loss_caps(prior: Prior, rule: str, loss: str) -> list[Cap]:
    """Return the upper bounds on a rule's loss at every horizon, the paper's first."""
    read_choice(rule, RULES, "rule")
    read_choice(loss, LOSSES, "loss")
    if loss == "kl":
        return kl_caps(prior, rule)
    if loss == "absolute":
        return []
    if rule not in CONSTANTS:  # Square and Hellinger loss are at most KL (Lemma 6).
        return kl_caps(prior, rule)
    c, square_source = CONSTANTS[rule]
    if rule == "dynamic-normalized":
        return [Cap("Corollary 14", f"{c}/w", Real(c / prior.w)), *kl_caps(prior, rule)]
    source = square_source if loss == "square" else "Corollary 14"
    sharp = SHARP[rule.removesuffix("-normalized")][loss]
    return [Cap(source, f"{c}/w", Real(c / prior.w)), prior.sharp(source, sharp)]


def loss_bounds(
    models: AnyClass,
    truth: Model,
    horizon: Horizon,
    *,
    rule: str,
    loss: str = "square",
    left: Real | Number | None = None,
) -> tuple[Bound, ...]:
    """Return every bound on one rule's expected loss: the paper's first, and our sharpest last.

    With w the truth's weight, and B(c) = ln(ρ(ε)/w) + c (ξ(ε) − ρ(ε))/w:

                            paper                       ours
        bayes               ln(1/w)                     ln(ξ(ε)/w)
        dynamic-normalized  2/w, and 1/w + ln(1/w)      B(1)
        dynamic             8/w                         B(1) hellinger, B(1.21622) square
        static              21/w                        B(2) hellinger, B(2.06016) square
        static-normalized   32/w                        B(2) hellinger, B(2.06016) square

    KL loss has the bounds with a logarithm of the first two rows, and dynamic has ln(1/w) and B(0).
    There is none for hybrid, for absolute loss, or for static KL. The class may be countable. If
    its tail falls too slowly to give ξ(ε), our bounds have 1 in its place.

    The horizon may be `math.inf` wherever `expected_loss` takes that. `left` is the loss if you
    have it already: a `loss_curve`'s total, or the loss of your own implementation of the rule.

    >>> from exactmdl.prediction import example_8
    >>> paper, ours = loss_bounds(*example_8(4), 10, rule="static", loss="hellinger")
    >>> paper, ours.attained
    (Bound(Corollary 14: hellinger loss of static = 6 ≤ 84 = 21/w), True)
    """
    horizon = read_horizon(horizon)
    caps = loss_caps(read_prior(models, truth), rule, loss)
    if not caps:
        return ()
    if left is None:
        left = expected_loss(truth, models.predictor(rule), horizon, loss=loss)
    return Bound.of(f"{loss} loss of {rule}", Real(left), caps)


def normalizer_bounds(models: AnyClass, truth: Model, horizon: Horizon) -> tuple[Bound, ...]:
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
    theorem_9 = [Cap("Theorem 9", "2/w", Real(2 / prior.w))]
    theorem_12 = [Cap("Theorem 12", "1/w", Real(1 / prior.w))]
    distance = [
        Cap("Corollary 13", "3/w", Real(3 / prior.w)),
        Cap("Corollary 13", f"({prior.xi_name} − ρ(ε))/w", prior.excess, ours=True),
    ]
    return (
        *Bound.of("Σ|ln u| of dynamic", dynamic(kind="log"), theorem_9),
        *Bound.of("Σ|1 − u| of dynamic", dynamic(kind="absolute"), theorem_9),
        *Bound.of("Σ(1 − u) of static", static, theorem_12),
        # No static entry exceeds the dynamic one (equation 12), so the row sums give the distance.
        *Bound.of("Σ|dynamic − static|", static - dynamic(kind="leak"), distance),
    )


def all_bounds(models: AnyClass, truth: Model, horizon: Horizon) -> tuple[Bound, ...]:
    """Return `loss_bounds` for every rule and loss, and then `normalizer_bounds`.

    >>> from exactmdl.prediction import example_19
    >>> all(bound.holds for bound in all_bounds(*example_19(), 8))
    True
    """
    bounds: list[Bound] = []
    for rule in RULES:
        for loss in LOSSES:
            bounds += loss_bounds(models, truth, horizon, rule=rule, loss=loss)
    return *bounds, *normalizer_bounds(models, truth, horizon)


def large_errors(truth: Predictor, predictor: Predictor, horizon: Horizon, epsilon: Number) -> Real:
    """Return the expected number of steps at which |μ(a|x) − q(a|x)| > epsilon for some symbol a.

    >>> from exactmdl.prediction import example_8
    >>> models, truth = example_8(4)
    >>> large_errors(truth, models.predictor("bayes"), 10, "1/4").as_fraction()
    Fraction(2, 1)
    """
    size = read_positive(epsilon, "epsilon")
    is_large = FormulaLoss(partial(_is_large, to_fmpq(size)), most=1, steepest=1 / size)
    return expected_loss(truth, predictor, horizon, loss=is_large)


def _is_large(epsilon: fmpq, field: Field, p: Scalars, q: Scalars) -> Scalar | None:
    """Return 1 if some margin ε − |p − q| is below 0, and else 0."""
    margins = [field.number(epsilon) - abs(a - b) for a, b in zip(p, q, strict=True)]
    return field.choose([field.number(0), *margins], [fmpq(0)] + [fmpq(1)] * len(margins))


def large_error_bounds(
    models: AnyClass, truth: Model, horizon: Horizon, *, rule: str, epsilon: Number
) -> tuple[Bound, ...]:
    """Return `large_errors` against B/ε², for each bound B on the rule's square loss.

    >>> from exactmdl.prediction import example_8
    >>> large_error_bounds(*example_8(4), 10, rule="static", epsilon="1/2")[0]
    Bound(Corollary 13: errors of static above 1/2 = 3 ≤ 336 = (21/w)/ε²)
    """
    size = read_positive(epsilon, "epsilon")
    horizon = read_horizon(horizon)
    caps = [
        cap._replace(formula=f"({cap.formula})/ε²", value=cap.value / size**2)
        for cap in loss_caps(read_prior(models, truth), rule, "square")
    ]
    if not caps:
        return ()
    left = large_errors(truth, models.predictor(rule), horizon, size)
    return Bound.of(f"errors of {rule} above {brief(size)}", left, caps)
