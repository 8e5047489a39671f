"""A reference's values, each computed once and none waited for too long."""

import math
from functools import lru_cache
from typing import Any

from exactmdl.exact import TooLarge
from exactmdl.verify.inputs.arguments import Arguments, entry_count, frozen, leaves
from exactmdl.verify.references.reference import Reference, doubles
from exactmdl.verify.references.watching import InexactReference
from exactmdl.verify.subjects.function import Late, alarm, described

LONGEST_WAIT = 5  # seconds
KEPT = 8192  # Enough for the inputs of one check. A sweep must not keep all.


def _bulk(arguments: Arguments) -> float:
    return entry_count(arguments) + max(map(abs, leaves(arguments)), default=0)


class Values:
    """Once the reference has run out of time, it is asked for no input that is as large."""

    def __init__(self, reference: Reference) -> None:
        self.reference, self._too_large = reference, math.inf
        self._kept = lru_cache(maxsize=KEPT)(self.afresh)

    def afresh(self, arguments: Arguments) -> Any:
        """The result, or what the reference raised in its place."""
        if self._too_large == math.inf or _bulk(arguments) < self._too_large:
            try:
                with alarm(LONGEST_WAIT):
                    result = self.reference.value(arguments)
                    doubles(result)  # An exact value does its work when it is first rounded.
                    return result
            except InexactReference:
                raise
            except Exception as error:  # A user's reference may refuse an input in any way.
                return error.with_traceback(None)
            except Late:
                self._too_large = _bulk(arguments)
        return TooLarge(f"it takes more than {LONGEST_WAIT} s on inputs as large as this.")

    def __call__(self, *arguments: Any) -> Any:
        if isinstance(result := self._kept(frozen(arguments)), Exception):
            raise result
        return result

    def why_not(self, arguments: Arguments) -> str:
        """What it did at an input that it has no value for."""
        return described(self._kept(arguments))

    def or_none(self, arguments: Arguments) -> Any:
        return None if isinstance(result := self._kept(arguments), Exception) else result
