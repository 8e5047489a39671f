"""Every size limit. FLINT kills the process on an oversize request, so sizes are checked first."""

from typing import NamedTuple

from exactmdl.exact.errors import TooLarge


class Limit(NamedTuple):
    """The most there may be of something."""

    what: str
    most: int

    def check(self, size: float, advice: str = "") -> None:
        """Raise TooLarge, with advice on what still works, if size > most.

        >>> Limit("rows", 16).check(17, "The greedy order still works.")
        Traceback (most recent call last):
        exactmdl.exact.errors.TooLarge: Too many rows: the limit is 16. The greedy order still...
        """
        if size > self.most:
            raise TooLarge(f"Too many {self.what}: the limit is {self.most:,}. {advice}".strip())


TYPED_DIGITS = Limit("digits in a typed number", 1_000_000)
COUNT_DIGITS = Limit("digits in a count", 10_000)
DIGITS = Limit("digits of a value", 100_000)
CONSTANT_DIGITS = Limit("digits of the constant c", 12_000)
FRACTION_DIGITS = Limit("digits in an exact fraction", 50_000_000)
NESTING = Limit("nested products, roots and logarithms", 100)
CELLS = Limit("cells, or entries of a range", 10_000_000)
SYMBOLS = Limit("symbols in a sequence", 100_000_000)
BEST_ORDER_ROWS = Limit("rows for the best order", 16)
STATES = Limit("live states", 1_000_000)
HORIZON = Limit("steps in a horizon", 1_000_000)

# A decision may use this many bits beyond those asked for, plus four for each bit of the longest
# integer in the value. Past that it is Undecided.
SPARE_BITS = 8192
