"""Users' text: cut, measured and made safe to show."""

from collections.abc import Iterable
from unicodedata import category, east_asian_width

# Both keep a list or a title to about one line of a terminal.
LISTED_ITEMS = 12
CLIPPED_LENGTH = 60


def printable(text: str) -> str:
    r"""Spell out whatever a terminal would obey or hide.

    >>> print(printable("[red]é\x1b[2J"))
    [red]é\x1b[2J
    """
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def character_width(character: str) -> int:
    """Return 0 for a combining mark, 2 for a wide East Asian character, and otherwise 1."""
    if category(character) in ("Mn", "Me"):
        return 0
    return 2 if east_asian_width(character) in ("W", "F") else 1


def width(text: str) -> int:
    """The terminal cells that printable text takes."""
    if text.isascii():
        return len(text)
    return sum(map(character_width, text))


def listing(items: Iterable[object], most: int = LISTED_ITEMS) -> str:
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


def clipped(text: str, most: int = CLIPPED_LENGTH) -> str:
    """Text for a title or a plot, where it only has to be recognised."""
    return text if len(text) <= most else text[: most - 1] + "…"
