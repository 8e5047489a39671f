"""Dates as people write them: 2024-01-05, 5.1.2024, 01/05/24, 5 Jan 2024, 2024-01 or 2024Q1."""

import re
from collections.abc import Sequence
from datetime import datetime
from fractions import Fraction

ORDERS = ("dmy", "mdy", "ymd")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d.*)?|(?:19|20)\d{6}")
CLOCK = re.compile(r"(?i),?[T ]+(\d\d?):(\d\d)(?::(\d\d))? ?([ap]m)?$")
WEEKDAY = re.compile(r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
QUARTER = re.compile(r"(?i)q([1-4])")
FIELD = re.compile(r"(?i)(\d+)(?:st|nd|rd|th)?|([a-z]{3,})")
SHAPE = re.compile(r"\w+(?:[-/., ]+\w+){1,2}")


def month_number(word: str) -> int:
    """1 for Jan or January, and 0 for a word that is no month."""
    return next((i for i, name in enumerate(MONTHS, 1) if name.startswith(word.lower())), 0)


def read_date(text: str, order: str) -> datetime:
    """The date, with numbers in this order unless their form tells. ValueError if it is none.

    >>> [str(read_date(text, "mdy").date()) for text in ("1/5/24", "5 Jan 2024", "2024Q2")]
    ['2024-01-05', '2024-01-05', '2024-04-01']
    """
    if ISO.fullmatch(text):
        return datetime.fromisoformat(text)
    hour = minute = second = 0
    if clock := CLOCK.search(text):
        text, (hour, minute, second) = text[: clock.start()], map(int, clock.groups("0")[:3])
        hour = hour % 12 + 12 * (clock[4].lower() == "pm") if clock[4] else hour
    text = QUARTER.sub(lambda q: f" {MONTHS[3 * int(q[1]) - 3]} ", WEEKDAY.sub("", text)).strip()
    if not SHAPE.fullmatch(text) or FIELD.sub("", text).strip("-/., "):
        raise ValueError(text)
    fields: dict[str, int] = {}
    numbers: list[str] = []
    for digits, word in FIELD.findall(text):
        if word:
            fields["m"] = month_number(word)
        elif len(digits) == 4 and "y" not in fields:
            fields["y"], order = int(digits), order if numbers or fields else "ymd"
        else:
            numbers.append(digits)
    if len(fields) + len(numbers) == 2:  # A month. 2024.5 is a number, and Jan 24 may be a day.
        if not 1800 <= fields.get("y", 0) < 2100 or (numbers and "." in text):
            raise ValueError(text)
        fields["d"] = 1
    for field, digits in zip([f for f in order if f not in fields], numbers, strict=True):
        if len(digits) > 2 or (field == "y" and len(digits) < 2):
            raise ValueError(text)
        century = 0 if field != "y" else 2000 if int(digits) < 69 else 1900  # As in POSIX.
        fields[field] = century + int(digits)
    return datetime(fields["y"], fields["m"], fields["d"], hour, minute, second)


def date_readings(cells: Sequence[str], order: str | None) -> dict[str, list[datetime]]:
    """Each different way in which all the cells are dates, under the first order that gives it."""
    readings: dict[str, list[datetime]] = {}
    for name in [order] if order else ORDERS:
        if name == "ymd" and readings:  # Nobody writes 24-01-05 where another order fits too.
            break
        try:
            dates = [read_date(cell, name) for cell in cells]
            min(dates)  # Times with and without a zone cannot be compared.
        except (ValueError, TypeError):
            continue
        if dates not in readings.values():
            readings[name] = dates
    return readings


def days(dates: Sequence[datetime]) -> list[Fraction]:
    """The days since the earliest date, exactly."""
    first, tick = min(dates), datetime.resolution
    return [Fraction((date - first) // tick, 86_400_000_000) for date in dates]
