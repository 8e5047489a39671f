"""A model made from a plain function."""

from collections.abc import Callable

from exactmdl.exact import InvalidInput, Number, brief, limits, read_probability
from exactmdl.inputs import AlphabetLike, Symbol, read_alphabet
from exactmdl.models.finite import describe
from exactmdl.models.protocol import BuiltInModel, Model, State, check_machine
from exactmdl.models.rows import RowLike


def extend(history: tuple[Symbol, ...], symbol: Symbol) -> tuple[Symbol, ...]:
    """The step of a machine whose state is the whole history."""
    limits.WHOLE_HISTORY.check(len(history) + 1, "Give a `start` and a `step` that summarise it.")
    return (*history, symbol)


def check_callable(function: object, name: str) -> None:
    """Raise InvalidInput unless `function` can be called."""
    if not callable(function):
        raise InvalidInput(f"{name}={brief(function)} must be a function.")


class FunctionModel(BuiltInModel):
    """The model whose next row is `function(history)`, the history being a tuple of symbols.

    Each row is checked when it is met. No two histories merge, so expected losses reach short
    horizons only. If a summary of the history is enough, give its `start` and its
    `step(summary, symbol)`, and the function receives the summary.

    >>> parity = lambda x: ["1/4", "3/4"] if sum(x) % 2 else ["1/2", "1/2"]
    >>> FunctionModel(parity, alphabet=2).probability("011")
    Fraction(3, 16)
    """

    def __init__(
        self,
        function: Callable[[State], RowLike],
        alphabet: AlphabetLike,
        *,
        mass: Number = 1,
        start: State = (),
        step: Callable[[State, Symbol], State] = extend,
    ):
        check_callable(function, "function")
        check_callable(step, "step")
        self.function, self._step, self.start = function, step, start
        self.alphabet = read_alphabet(alphabet)
        vars(self)["mass"] = read_probability(mass, "mass")
        check_machine(self, Model, type(self).__name__)
        if self.mass:
            self.checked_row(start)

    def row(self, state: State) -> RowLike:
        return self.function(state)

    def step(self, state: State, symbol: Symbol) -> State:
        return self._step(state, symbol)

    def runs_user_code(self) -> bool:
        return True

    def __repr__(self) -> str:
        return describe(self, getattr(self.function, "__name__", "..."))
