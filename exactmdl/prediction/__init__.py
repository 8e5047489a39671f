"""Poland and Hutter's discrete MDL: model classes, predictors, expected losses and bounds."""

from exactmdl.prediction.bounds import (
    all_bounds,
    large_error_bounds,
    large_errors,
    loss_bounds,
    normalizer_bounds,
    truth_weight,
)
from exactmdl.prediction.classes.class_file import parse_class, read_class
from exactmdl.prediction.classes.countable import CountableClass
from exactmdl.prediction.classes.enclosure import Enclosure
from exactmdl.prediction.classes.finite import ModelClass
from exactmdl.prediction.classes.predictors import BayesMixture, ClassPredictor
from exactmdl.prediction.classes.programs import ComplexityBounds, ProgramClass
from exactmdl.prediction.classes.rational_bernoulli import RationalBernoulli
from exactmdl.prediction.decisions import decision_loss, regret, regret_bounds
from exactmdl.prediction.densities import StepDensity, density_distance
from exactmdl.prediction.examples import (
    EXAMPLES,
    Example,
    dead_mass,
    example_8,
    example_15,
    example_17,
    example_18,
    example_18_rational,
    example_19,
    example_static_kl,
)
from exactmdl.prediction.expectation import (
    LossCurve,
    expected_loss,
    expected_redundancy,
    loss_curve,
)
from exactmdl.prediction.inequality import Bound
from exactmdl.prediction.ladder import example_ladder
from exactmdl.prediction.loss_table import LossTable
from exactmdl.prediction.losses import LOSSES, Loss
from exactmdl.prediction.normalizers import normalizer, normalizer_sum
from exactmdl.prediction.rules import RULES, TIE_RULES, TieRule
from exactmdl.prediction.stabilization import selections, switch_probability
from exactmdl.prediction.supervised import ClassifierClass, DensityClass, SupervisedClass

__all__ = [
    "EXAMPLES",
    "LOSSES",
    "RULES",
    "TIE_RULES",
    "BayesMixture",
    "Bound",
    "ClassPredictor",
    "ClassifierClass",
    "ComplexityBounds",
    "CountableClass",
    "DensityClass",
    "Enclosure",
    "Example",
    "Loss",
    "LossCurve",
    "LossTable",
    "ModelClass",
    "ProgramClass",
    "RationalBernoulli",
    "StepDensity",
    "SupervisedClass",
    "TieRule",
    "all_bounds",
    "dead_mass",
    "decision_loss",
    "density_distance",
    "example_8",
    "example_15",
    "example_17",
    "example_18",
    "example_18_rational",
    "example_19",
    "example_ladder",
    "example_static_kl",
    "expected_loss",
    "expected_redundancy",
    "large_error_bounds",
    "large_errors",
    "loss_bounds",
    "loss_curve",
    "normalizer",
    "normalizer_bounds",
    "normalizer_sum",
    "parse_class",
    "read_class",
    "regret",
    "regret_bounds",
    "selections",
    "switch_probability",
    "truth_weight",
]
