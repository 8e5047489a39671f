"""A family whose steps are listed, and a difference too small for any rounding."""

from fractions import Fraction

from exactmdl.complexity import Family
from exactmdl.exact import code_length


class Listed(Family):
    """A user's family, with every step's probability given."""

    def __init__(self, table, parameters=None):
        super().__init__(parameters or {key: key for key in table}, len(next(iter(table.values()))))
        self.table = table

    def steps(self, key):
        return map(code_length, self.table[key])


HAIR = Fraction(1, 10**60)
