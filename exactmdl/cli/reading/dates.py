"""Dates as people write them: 2024-01-05, 5.1.2024, 01/05/24, 5 Jan 2024, 2024-01 or 2024Q1."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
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
MONTHS_IN_QUARTER = 3
YEAR_DIGITS = 4
# Two fields are a month only beside a year in this range, since 3/1250 is likelier a fraction.
LIKELY_YEARS = range(1800, 2100)
PIVOT_YEAR = 69  # As in POSIX, 69 is 1969 and 68 is 2068.


def month_number(word: str) -> int:
    """1 for Jan or January, and 0 for a word that is no month."""
    return next((i for i, name in enumerate(MONTHS, 1) if name.startswith(word.lower())), 0)


def split_clock(text: str) -> tuple[str, tuple[int, int, int]]:
    """Return the text before a time of day, and that time: hour, minute and second, or midnight."""
    clock = CLOCK.search(text)
    if clock is None:
        return text, (0, 0, 0)
    hours, minutes, seconds, half_day = clock.groups()
    hour = int(hours)
    if half_day:
        hour %= 12
        if half_day.lower() == "pm":
            hour += 12
    return text[: clock.start()], (hour, int(minutes), int(seconds or 0))


def first_month_of_quarter(quarter: re.Match[str]) -> str:
    quarters_before = int(quarter[1]) - 1
    return f" {MONTHS[MONTHS_IN_QUARTER * quarters_before]} "


def full_year(two_digits: int) -> int:
    return two_digits + (2000 if two_digits < PIVOT_YEAR else 1900)


def date_fields(text: str, order: str) -> dict[str, int]:
    """Return the day, month and year under "d", "m" and "y", or raise ValueError.

    A word is the month, and four digits are the year. The other numbers are taken in `order`.
    """
    fields: dict[str, int] = {}
    numbers: list[str] = []
    for digits, word in FIELD.findall(text):
        if word:
            fields["m"] = month_number(word)
        elif len(digits) == YEAR_DIGITS and "y" not in fields:
            if not numbers and not fields:  # After a leading year, the month always comes next.
                order = "ymd"
            fields["y"] = int(digits)
        else:
            numbers.append(digits)
    if len(fields) + len(numbers) == 2:  # A month. 2024.5 is a number, and Jan 24 may be a day.
        is_decimal = bool(numbers) and "." in text
        if is_decimal or fields.get("y", 0) not in LIKELY_YEARS:
            raise ValueError(text)
        fields["d"] = 1
    unfilled = [field for field in order if field not in fields]
    for field, digits in zip(unfilled, numbers, strict=True):
        if len(digits) > 2 or (field == "y" and len(digits) < 2):
            raise ValueError(text)
        fields[field] = full_year(int(digits)) if field == "y" else int(digits)
    return fields


def read_date(text: str, order: str) -> datetime:
    """The date, with numbers in this order unless their form tells. ValueError if it is none.

    >>> [str(read_date(text, "mdy").date()) for text in ("1/5/24", "5 Jan 2024", "2024Q2")]
    ['2024-01-05', '2024-01-05', '2024-04-01']
    """
    if ISO.fullmatch(text):
        return datetime.fromisoformat(text)
    text, time = split_clock(text)
    text = WEEKDAY.sub("", text)
    text = QUARTER.sub(first_month_of_quarter, text).strip()
    if not SHAPE.fullmatch(text) or FIELD.sub("", text).strip("-/., "):
        raise ValueError(text)
    fields = date_fields(text, order)
    return datetime(fields["y"], fields["m"], fields["d"], *time)


def date_readings(cells: Sequence[str], order: str | None) -> dict[str, list[datetime]]:
    """Each different way in which all the cells are dates, under the first order that gives it."""
    readings: dict[str, list[datetime]] = {}
    orders = [order] if order else ORDERS
    for name in orders:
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
    first = min(dates)
    tick = datetime.resolution
    ticks_in_day = timedelta(days=1) // tick
    return [Fraction((date - first) // tick, ticks_in_day) for date in dates]
