"""Poland and Hutter's discrete MDL: model classes, predictors, expected losses and bounds."""

from exactmdl.prediction.model_class import ClassPredictor, ModelClass
from exactmdl.prediction.rules import RULES, TIE_RULES, TieRule

__all__ = ["RULES", "TIE_RULES", "ClassPredictor", "ModelClass", "TieRule"]
