"""Which i.i.d. models lead after a history with given counts, however long it is."""

from collections.abc import Sequence
from math import prod

from flint import arb, fmpz

from exactmdl.exact import to_fmpq
from exactmdl.models.powers import powers_of
from exactmdl.models.protocol import Path
from exactmdl.prediction.classes.posterior import Living, Members, Posterior, posterior_of


class IIDLeaders:
    """Finds the models that maximise w ν(x), by balls at flint's precision and then exactly."""

    def __init__(self, members: Members) -> None:
        self._members = members
        self._rows = [model.checked_row(model.start) for model in members.models]
        self._balls = [[arb(to_fmpq(p)) for p in row] for row in self._rows]
        weighted = zip(members.weights, members.models, strict=True)
        self._priors = [arb(to_fmpq(weight * model.mass)) for weight, model in weighted]

    def masses(self, counts: Sequence[int]) -> list[arb]:
        """w ν(x) of each member. If every count is 0, the members need not be i.i.d."""
        pairs = zip(self._priors, self._balls, strict=True)
        return [prod(map(pow, row, counts), start=prior) for prior, row in pairs]

    def after(self, counts: Sequence[int]) -> Posterior[fmpz]:
        """Return a posterior that holds every model which maximises w ν(x) at these counts."""
        masses = self.masses(counts)
        top = max(masses)
        close = [i for i, mass in enumerate(masses) if not (mass < top or mass.is_zero())]
        if len(close) == 1:  # A sole leader needs no exact mass.
            return Posterior(self._members, sum(counts), Living(tuple(close), ((),)), [fmpz(1)])
        paths = {i: self._path(i, counts) for i in close}
        posterior, _ = posterior_of(self._members, sum(counts), paths)
        return posterior

    def _path(self, i: int, counts: Sequence[int]) -> Path:
        model = self._members.models[i]
        powers = powers_of([(model.mass, 1), *zip(self._rows[i], counts, strict=True)])
        assert powers is not None
        return Path(model.start, powers)
