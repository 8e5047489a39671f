"""Semimeasures on sequences, written as state machines."""

from exactmdl.models.dirichlet import KT, Dirichlet, Laplace
from exactmdl.models.finite import IID, Bernoulli, FiniteModel, Markov
from exactmdl.models.function import FunctionModel
from exactmdl.models.product import Deterministic, Product, ProductFormula
from exactmdl.models.protocol import Model, Predictor, State
from exactmdl.models.symbols import (
    Alphabet,
    AlphabetLike,
    History,
    Row,
    RowLike,
    Symbol,
    read_alphabet,
    read_history,
    read_row,
)

__all__ = [
    "IID",
    "KT",
    "Alphabet",
    "AlphabetLike",
    "Bernoulli",
    "Deterministic",
    "Dirichlet",
    "FiniteModel",
    "FunctionModel",
    "History",
    "Laplace",
    "Markov",
    "Model",
    "Predictor",
    "Product",
    "ProductFormula",
    "Row",
    "RowLike",
    "State",
    "Symbol",
    "read_alphabet",
    "read_history",
    "read_row",
]
