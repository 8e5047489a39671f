"""The names that the engine still imports from here."""

from typing import Any, TypeAlias

from exactmdl.prediction.classes.posterior import Edge, Living, Posterior, advance, advance_reduced

Place: TypeAlias = Living
Weighing: TypeAlias = Posterior[Any]

__all__ = ["Edge", "Place", "Weighing", "advance", "advance_reduced"]
