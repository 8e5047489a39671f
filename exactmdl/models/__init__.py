"""Semimeasures on sequences, written as state machines."""

from exactmdl.inputs import Alphabet, AlphabetLike, Symbol, read_alphabet
from exactmdl.models.arithmetic_coding import arithmetic_decode, arithmetic_encode, code_interval
from exactmdl.models.context_tree import ContextTree, ctw
from exactmdl.models.dirichlet import KT, Dirichlet, Laplace
from exactmdl.models.finite import IID, Bernoulli, FiniteModel, Markov
from exactmdl.models.function import FunctionModel
from exactmdl.models.histories import History, read_history
from exactmdl.models.monotone_machine import Program, programs, run_machine
from exactmdl.models.nml import NML
from exactmdl.models.product import Deterministic, Product, ProductFormula
from exactmdl.models.protocol import Model, Predictor, State
from exactmdl.models.rows import Row, RowLike, read_row

__all__ = [
    "IID",
    "KT",
    "NML",
    "Alphabet",
    "AlphabetLike",
    "Bernoulli",
    "ContextTree",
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
    "Program",
    "Row",
    "RowLike",
    "State",
    "Symbol",
    "arithmetic_decode",
    "arithmetic_encode",
    "code_interval",
    "ctw",
    "programs",
    "read_alphabet",
    "read_history",
    "read_row",
    "run_machine",
]
