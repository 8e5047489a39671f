"""What every kind of argument can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

from exactmdl.verify.inputs.regions import Source

FAR_LENGTH = 70_001  # Past 2^16.
FAR_COUNT = 2**37  # As a total, it takes each of a few counts past 2^32.


class Axis(NamedTuple):
    """A measure, named by a Python expression. `of` reads it, and `to` sets it if it can be set.

    An "extent" is a size, a length or a parameter, and is probed over its whole range. A
    "property" only describes a fault. The value of "members" is a collection to look in.
    `marks` are values to probe, beside the powers that every extent gets.
    """

    name: str
    of: Callable[[Any], Any]
    to: Callable[[Any, Any], Any] | None = None
    role: Literal["extent", "property", "members"] = "property"
    marks: tuple[float, ...] = ()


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


class Shape(NamedTuple):
    """What to draw: a value up to this `size`, with `width` symbols if it has any.

    In a `lopsided` list, one entry dwarfs the others or makes up nearly all of it.
    """

    size: int
    width: int = 2
    lopsided: bool = False


class Declared(Kind, ABC):
    """A kind that knows its own values, so that it can describe an argument of a formula."""

    annotation: Any  # The type of a value.
    span: int  # The largest size that is worth asking it to draw.

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    @abstractmethod
    def holds(self, value: Any) -> bool:
        """Whether the value is of this kind."""

    @abstractmethod
    def draw(self, source: Source, shape: Shape) -> Any:
        """A value, or its nearest like if this kind has none of that shape."""

    @abstractmethod
    def ends(self) -> list[Any]:
        """The extreme values, and the least ones."""

    @abstractmethod
    def size_text(self, name: str) -> str:
        """Python for the size of an argument of this name."""
