"""What every kind of argument can do."""

from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

from exactmdl.verify.inputs.regions import Source

FAR_LENGTH = 70_001  # Past 2^16.
FAR_COUNT = 2**37  # As a total, it takes each of a few counts past 2^32.


class Axis(NamedTuple):
    """A measure, named by a Python expression. `of` reads it, and `to` sets it if it can be set.

    An "extent" is a size, a length or a parameter, and is probed over its whole range. A
    "property" only describes a fault. The value of "members" is a collection to look in.
    """

    name: str
    of: Callable[[Any], Any]
    to: Callable[[Any, Any], Any] | None = None
    role: Literal["extent", "property", "members"] = "property"


class Kind:
    """An argument of which nothing is known. It is passed on as it was drawn."""

    far = FAR_LENGTH  # The size that a check tries to reach.

    def size(self, value: Any) -> int | None:
        """The n of an input, if this argument decides it."""
        return None

    def sized(self, value: Any, n: int) -> Any:
        """A like value of size n."""
        return value

    def scaled(self, value: Any, factor: int) -> Any:
        """The same proportions, so many times as large, and with no count of 0."""
        return value

    def axes(self, name: str) -> Iterator[Axis]:
        """The measures of a value, the plainest first."""
        return iter(())

    def shapes(self, value: Any, n: int) -> Iterator[Any]:
        """Values with a pattern that code may treat specially, for an input of size n."""
        return iter(())

    def varied(self, value: Any, source: Source, most: int) -> Any:
        """The value with some entry changed at random. No count becomes much more than `most`."""
        return value

    def for_far(self, value: Any) -> Any:
        """What to try in place of a very long value that only repeats a short one."""
        return value
