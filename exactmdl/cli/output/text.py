"""Users' text: cut, measured and made safe to show."""

from collections.abc import Iterable
from unicodedata import category, east_asian_width


def printable(text: str) -> str:
    r"""Spell out whatever a terminal would obey or hide.

    >>> print(printable("[red]é\x1b[2J"))
    [red]é\x1b[2J
    """
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def width(text: str) -> int:
    """The terminal cells that printable text takes."""
    if text.isascii():
        return len(text)
    return sum(1 + (east_asian_width(c) in "WF") for c in text if category(c) not in ("Mn", "Me"))


def listing(items: Iterable[object], most: int = 12) -> str:
    """A list for a message or a heading.

    >>> listing(range(100), most=3)
    '0, 1, 2 and 97 more'
    """
    items = list(items)
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + rest


def below(text: str, lines: int) -> str:
    """The text after its first lines."""
    return "" if lines > text.count("\n") else text.split("\n", lines)[-1]


def counted(n: int, noun: str) -> str:
    """`1 row`, `2 rows`."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def clipped(text: str, most: int = 60) -> str:
    """Text for a title or a plot, where it only has to be recognised."""
    return text if len(text) <= most else text[: most - 1] + "…"
