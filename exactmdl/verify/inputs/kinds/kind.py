"""The base classes of the kinds.

A *kind* describes one argument of a quantity, such as an integer or a list of counts. It measures
a value of that argument, and makes new values from it. Lists are held as tuples.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from exactmdl.verify.inputs.regions import Source

KindValue = TypeVar("KindValue")  # the type of a kind's values

FAR_LENGTH = 70_001  # It is past 2^16, where a 16-bit index or a table of that size gives out.
FAR_COUNT = 2**37  # As a total, it takes each of a few counts past 2^32.


class Axis(NamedTuple, Generic[KindValue]):
    """A feature of a value, such as its length or its largest entry.

    name    a Python expression for the feature, which reports print
    of      `of(value)` reads the feature
    to      `to(value, x)` returns a similar value whose feature is x; None if it cannot be set
    role    "extent": a size, a length or a parameter, which is tried over its whole range
            "property": it only serves to describe a fault
            "members": the feature is a collection, and a fault may depend on what it contains
    marks   values to try, beside the powers that every extent gets
    """

    name: str
    of: Callable[[KindValue], Any]
    to: Callable[[KindValue, Any], KindValue] | None = None
    role: Literal["extent", "property", "members"] = "property"
    marks: tuple[float, ...] = ()


class Kind(Generic[KindValue]):
    """An argument of which nothing is known. It is passed on as it was drawn."""

    far = FAR_LENGTH  # The size that a check tries to reach.

    def size(self, value: KindValue) -> int | None:
        """Return the size n of an input with this value, or None if the value does not give one."""
        return None

    def sized(self, value: KindValue, n: int) -> KindValue:
        """Return a similar value of size n."""
        return value

    def scaled(self, value: KindValue, factor: int) -> KindValue:
        """Return the value `factor` times as large. A count of 0 is first raised to 1."""
        return value

    def axes(self, name: str) -> Iterator[Axis[KindValue]]:
        """Yield the features of an argument of this name, the simplest first."""
        return iter(())

    def shapes(self, value: KindValue, n: int) -> Iterator[KindValue]:
        """Yield values with a pattern that code may treat specially, for an input of size n."""
        return iter(())

    def varied(self, value: KindValue, source: Source, most: int) -> KindValue:
        """Return the value with some entry changed at random. No count goes far above `most`."""
        return value

    def for_far(self, value: KindValue) -> KindValue:
        """Return what to try in place of a very long value that only repeats a short one."""
        return value


class Shape(NamedTuple):
    """What to draw: a value up to this `size`, with `width` symbols if it has any.

    In a `lopsided` list, one entry dwarfs the others or makes up nearly all of it.
    """

    size: int
    width: int = 2
    lopsided: bool = False


class Declared(Kind[KindValue], ABC):
    """A kind that can also draw values, so that a user can declare an argument with it."""

    annotation: type  # The type of a value, as the function under test gets it.
    span: int  # The largest size that is worth asking it to draw.

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    @abstractmethod
    def holds(self, value: KindValue) -> bool:
        """Tell whether the value is of this kind."""

    @abstractmethod
    def draw(self, source: Source, shape: Shape) -> KindValue:
        """Draw a value of this shape, or as close to it as the kind allows."""

    @abstractmethod
    def ends(self) -> list[KindValue]:
        """Return the edge cases: the values at the bounds, and the smallest ones."""

    @abstractmethod
    def size_text(self, name: str) -> str:
        """Return a Python expression for the size of an argument of this name."""
