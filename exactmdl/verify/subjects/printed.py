"""Results as another language prints them: decimals, hexadecimal floats, NaN, true and false."""

import math
import re
from collections.abc import Callable
from typing import Any

from exactmdl.exact import ExactMDLError, InvalidInput, Real, brief, read_choice
from exactmdl.verify.subjects.answers import Answer

WORDS = {"true": True, "false": False}
BRACKETED = re.compile(r"\s*\[(.*)\]\s*")
SPECIAL = re.compile(r"([-+]?(?:nan|inf|infinity))(?:\(\w*\))?")
DECIMAL = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|\d+/\d+)", re.ASCII)
HEXADECIMAL = re.compile(r"[-+]?0x(?=\.?[0-9a-f])[0-9a-f]*\.?[0-9a-f]*(?:p[-+]?[0-9]{1,5})?")
# The significant digits that tell every two floats of a format apart.
ROUND_TRIP = {"binary64": 17, "binary32": 9}


class Printed:
    """Reads printed results. A decimal stands for the float of this format that it rounds to.

    >>> printed = Printed()
    >>> printed.read("0x1.8p+1"), printed.read("[0.25, 0.75]"), printed.read("TRUE")
    (3.0, [0.25, 0.75], True)
    """

    def __init__(self, format: str = "binary64") -> None:
        self.format, self._longest = read_choice(format, ROUND_TRIP, "format"), 0

    def read(self, text: str, plain: Callable[[str], str] = str) -> Any:
        """A number, a list of them, a bool, or the failure after "error".

        `plain` takes local spelling out of a number.
        """
        if bracketed := BRACKETED.fullmatch(text):
            text, plain = bracketed[1].replace(",", " "), str
        words = text.lower().split()
        if words[:1] in (["error"], ["error:"]):
            return Answer(failure=f"reported {text.strip()[:200]!r}")
        if len(words) == 1 and words[0] in WORDS:
            return WORDS[words[0]]
        numbers = [self._number(plain(word)) for word in words]
        if not numbers or None in numbers:
            problem = f"{brief(text)} is not a number" if words else "it is empty"
            raise InvalidInput(f"{problem}. Where there was no result, write nan or error.")
        return numbers if len(numbers) > 1 or bracketed else numbers[0]

    def _number(self, word: str) -> float | None:
        if special := SPECIAL.fullmatch(word):
            return float(special[1])
        try:
            if HEXADECIMAL.fullmatch(word):
                self._longest = max(ROUND_TRIP.values())
                return float.fromhex(word)
            if not DECIMAL.fullmatch(word):
                return None
            if "." in word:
                digits = word.partition("e")[0].replace(".", "").lstrip("+-0")
                self._longest = max(self._longest, len(digits))
            # Python rounds correctly to a double, but rounding that again may miss a binary32.
            if self.format == "binary64" and "/" not in word and math.isfinite(float(word)):
                return float(word)
            return Real(word).to_float(self.format)
        except OverflowError:
            return -math.inf if word.startswith("-") else math.inf
        except ExactMDLError:
            return None

    def advice(self) -> str | None:
        """A warning if the results were printed too short to be told from their neighbours."""
        needed = ROUND_TRIP[self.format]
        if not 0 < self._longest < needed - 1:
            return None
        return (
            f"No result has more than {self._longest} digits, which by itself loses accuracy."
            f" Print {needed}, or hexadecimal floats."
        )
