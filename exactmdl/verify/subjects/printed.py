"""Results as another language prints them: decimals, hexadecimal floats, NaN, true and false."""

import math
import re
from collections.abc import Callable
from typing import TypeAlias

from exactmdl.exact import ExactMDLError, InvalidInput, Real, brief, read_choice
from exactmdl.exact.machine_numbers import ROUND_TRIP_DIGITS
from exactmdl.verify.subjects.answers import Answer
from exactmdl.verify.subjects.function import MESSAGE_LENGTH

PrintedResult: TypeAlias = float | bool | list[float] | Answer

BOOLEANS = {"true": True, "false": False}
BRACKETED = re.compile(r"\s*\[(.*)\]\s*")
SPECIAL = re.compile(r"([-+]?(?:nan|inf|infinity))(?:\(\w*\))?")
DECIMAL = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|\d+/\d+)", re.ASCII)
HEXADECIMAL = re.compile(r"[-+]?0x(?=\.?[0-9a-f])[0-9a-f]*\.?[0-9a-f]*(?:p[-+]?[0-9]{1,5})?")


class Printed:
    """Reads printed results. A decimal stands for the float of this format that it rounds to.

    >>> printed = Printed()
    >>> printed.read("0x1.8p+1"), printed.read("[0.25, 0.75]"), printed.read("TRUE")
    (3.0, [0.25, 0.75], True)
    """

    def __init__(self, format: str = "binary64") -> None:
        self.format = read_choice(format, ROUND_TRIP_DIGITS, "format")
        self._most_digits = 0  # The significant digits of the longest decimal so far.

    def read(self, text: str, plain: Callable[[str], str] = str) -> PrintedResult:
        """Read a number, a list of them, a bool, or a failure that starts with "error".

        `plain` takes local spelling out of a number.
        """
        bracketed = BRACKETED.fullmatch(text)
        if bracketed:  # Its commas separate the entries, so they are no local spelling.
            text = bracketed[1].replace(",", " ")
            plain = str
        words = text.lower().split()
        if words and words[0] in ("error", "error:"):
            return Answer(failure=f"reported {text.strip()[:MESSAGE_LENGTH]!r}")
        if len(words) == 1 and words[0] in BOOLEANS:
            return BOOLEANS[words[0]]
        numbers = [x for word in words if (x := self._number(plain(word))) is not None]
        if not words or len(numbers) < len(words):
            problem = f"{brief(text)} is not a number" if words else "it is empty"
            raise InvalidInput(f"{problem}. Where there was no result, write nan or error.")
        return numbers if len(numbers) > 1 or bracketed else numbers[0]

    def _number(self, word: str) -> float | None:
        """Return the float that the word stands for, or None if it is no number."""
        if special := SPECIAL.fullmatch(word):
            return float(special[1])
        try:
            if HEXADECIMAL.fullmatch(word):
                self._most_digits = max(ROUND_TRIP_DIGITS.values())  # It loses nothing.
                return float.fromhex(word)
            if not DECIMAL.fullmatch(word):
                return None
            if "." in word:
                digits = word.partition("e")[0].replace(".", "").lstrip("+-0")
                self._most_digits = max(self._most_digits, len(digits))
            # Python rounds correctly to a double, but rounding that again may miss a binary32.
            if self.format == "binary64" and "/" not in word and math.isfinite(float(word)):
                return float(word)
            return Real(word).to_float(self.format)
        except OverflowError:
            return -math.inf if word.startswith("-") else math.inf
        except ExactMDLError:
            return None

    def advice(self) -> str | None:
        """Return a warning if the results were printed too short to tell nearby floats apart."""
        needed = ROUND_TRIP_DIGITS[self.format]
        # The shortest text that identifies a float is often one digit shorter than that.
        if not 0 < self._most_digits < needed - 1:
            return None
        return (
            f"No result has more than {self._most_digits} digits, which by itself loses accuracy."
            f" Print {needed}, or hexadecimal floats."
        )
