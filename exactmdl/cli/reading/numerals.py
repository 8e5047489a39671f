"""Numbers as spreadsheets write them: 1198.5, 1,198.5, 1.198,5, 1 198,5 or 1'198.5."""

import re
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction

MARKS = {"point": ".", "comma": ","}
GROUPING = " \u00a0\u2009\u202f'’"  # The spaces and apostrophes that may separate thousands.
# The digits on either side of the mark that need no check of size. Programs write fewer.
QUICK_DIGITS = 40


def pattern(mark: str, thousands: str) -> re.Pattern[str]:
    """Return the pattern of a number with this decimal mark and this separator of thousands."""
    tail = r"\.\d*" if mark == "." else r",\d+"  # 5. is a number, but 5, is part of a list.
    group = f"[{thousands}{GROUPING}]"
    in_threes = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+"  # 1,234,567
    indian = rf"[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"  # 12,34,567
    whole = rf"(?:\d+|{in_threes}|{indian})"
    decimal = rf"(?:{whole}(?:{tail})?|{re.escape(mark)}\d+)(?:[eE][-+−]?\d+)?"
    return re.compile(rf"[-+−]?(?:{decimal}|\d+/\d+)", re.ASCII)


PATTERNS = {"point": pattern(".", ","), "comma": pattern(",", ".")}
TO_PLAIN = {
    "point": str.maketrans("−", "-", "," + GROUPING),
    "comma": str.maketrans("−,", "-.", "." + GROUPING),
}
MISSING = re.compile(
    r"(?i:n/?a|n\.a\.|nan|null|none|nil)|--|\*+|\.+|[-–—?]?|#[A-Z/0]+[!?]|#N/A|#GETTING_DATA"
)


def is_number(text: str) -> bool:
    """Whether the text is a number under either decimal mark."""
    return bool(PATTERNS["point"].fullmatch(text) or PATTERNS["comma"].fullmatch(text))


def is_missing(text: str) -> bool:
    """Whether the text is a usual way of saying that there is no value, such as #DIV/0!."""
    return bool(MISSING.fullmatch(text))


def is_absent(label: str) -> bool:
    """Whether a label may stand for an unknown one. None and - are categories of their own."""
    return is_missing(label) and label.casefold() not in ("none", "nil", "-", "–")


def is_text(text: str) -> bool:
    """Whether the text is neither a number nor a mark for a missing value."""
    return not is_number(text) and not is_missing(text)


def are_words(cells: Collection[str]) -> bool:
    """Whether some are text, and none is a number."""
    return not any(map(is_number, cells)) and any(map(is_text, cells))


def is_amount(text: str) -> bool:
    """Whether it is a number with a unit, such as 12%, $5 or 1.5 kg."""
    return is_number(re.sub(r"^[$€£¥]\s?|\s?[%$€£¥]$|\s°?[^\W\d]{1,3}$", "", text))


def plain(text: str, decimal: str) -> str | None:
    """The number as the library reads it, or None if it is no number under this decimal mark.

    >>> plain("1.198,5", "comma"), plain("1.198,5", "point")
    ('1198.5', None)
    """
    return text.translate(TO_PLAIN[decimal]) if PATTERNS[decimal].fullmatch(text) else None


def short_decimals(texts: Sequence[str], mark: str) -> list[Fraction] | None:
    """The values, if all are as plain as -12.5. Most columns are, and need no general reader.

    >>> short_decimals(["-0.5", "3"], "."), short_decimals(["1e3"], ".")
    ([Fraction(-1, 2), Fraction(3, 1)], None)
    """
    digits = f"[0-9]{{1,{QUICK_DIGITS}}}"
    shape = re.compile(f"-?{digits}(?:[{mark}]{digits})?")
    if not all(map(shape.fullmatch, texts)):
        return None
    parts = (text.partition(mark) for text in texts)
    return [Fraction(int(whole + decimals), 10 ** len(decimals)) for whole, _, decimals in parts]


def evident_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark shown by the first number that can be read in only one way.

    >>> evident_mark(["7", "1,198", "0,5"]), evident_mark(["7", "1,198"])
    ('comma', None)
    """
    for text in texts:
        if "." in text or "," in text:
            fitting = [name for name, shape in PATTERNS.items() if shape.fullmatch(text)]
            if len(fitting) == 1:
                return fitting[0]
    return None
