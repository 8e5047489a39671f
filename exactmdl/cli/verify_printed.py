"""Results as another language prints them: decimals, hexadecimal floats, NaN, true and false."""

import math
import re
from typing import Any

from exactmdl.cli.reading.numerals import plain
from exactmdl.exact import ExactMDLError, Real
from exactmdl.verify.answers import Answer

WORDS = {"true": True, "false": False}
BRACKETED = re.compile(r"\s*\[(.*)\]\s*")
SPECIAL = re.compile(r"([-+]?(?:nan|inf|infinity))(?:\(\w*\))?")
HEXADECIMAL = re.compile(r"[-+]?0x(?=\.?[0-9a-f])[0-9a-f]*\.?[0-9a-f]*(?:p[-+]?[0-9]{1,5})?")
# The significant digits that tell every two floats of a format apart.
ROUND_TRIP = {"binary64": 17, "binary32": 9}


class Printed:
    """Reads results. A decimal stands for the float that it rounds to, which was printed."""

    def __init__(self, format: str) -> None:
        self.format, self.longest = format, 0

    def read(self, text: str, decimal: str = "point") -> Any:
        """A number, a list of them, a bool, or the failure after "error". Otherwise None."""
        if bracketed := BRACKETED.fullmatch(text):
            text, decimal = bracketed[1].replace(",", " "), "point"
        words = text.lower().split()
        if words[:1] in (["error"], ["error:"]):
            return Answer(failure=f"reported {text.strip()[:200]!r}")
        if len(words) == 1 and words[0] in WORDS:
            return WORDS[words[0]]
        numbers = [self._number(word, decimal) for word in words]
        if not numbers or None in numbers:
            return None
        return numbers if len(numbers) > 1 or bracketed else numbers[0]

    def _number(self, word: str, decimal: str) -> float | None:
        if special := SPECIAL.fullmatch(word):
            return float(special[1])
        try:
            if HEXADECIMAL.fullmatch(word):
                self.longest = max(ROUND_TRIP.values())
                return float.fromhex(word)
            if (text := plain(word, decimal)) is None:
                return None
            if "." in text:
                digits = text.partition("e")[0].replace(".", "").lstrip("+-0")
                self.longest = max(self.longest, len(digits))
            return Real(text).to_float(self.format)
        except OverflowError:
            return -math.inf if word.startswith("-") else math.inf
        except ExactMDLError:
            return None

    def advice(self) -> str | None:
        """A warning if the results were printed too short to be told from their neighbours."""
        needed = ROUND_TRIP[self.format]
        if not 0 < self.longest < needed - 1:
            return None
        return (
            f"No result has more than {self.longest} digits, which by itself loses accuracy."
            f" Print {needed}, or hexadecimal floats."
        )
