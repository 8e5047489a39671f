"""Models that see a history only through the counts of its symbols."""

from abc import abstractmethod

from exactmdl.inputs import AlphabetLike, Symbol, places, read_alphabet
from exactmdl.models.histories import Encoded
from exactmdl.models.protocol import ParametricModel, Path, State, shortcut


class CountingModel(ParametricModel):
    """An exchangeable model. Its state is the count of each symbol."""

    def __init__(self, alphabet: AlphabetLike):
        self.alphabet = read_alphabet(alphabet)
        self.start = (0,) * len(self.alphabet)
        self._place = places(self.alphabet)

    def step(self, state: State, symbol: Symbol) -> State:
        counts = list(state)
        counts[self._place[symbol]] += 1
        return tuple(counts)

    @shortcut
    def follow(self, history: Encoded) -> Path | None:
        return self.path_to(history.counts())

    @abstractmethod
    def path_to(self, counts: tuple[int, ...]) -> Path | None:
        """`follow`, for any history with these counts."""

    @shortcut
    def is_uniformly_stochastic(self) -> bool:
        return self.is_factorizable()
