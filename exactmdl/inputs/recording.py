"""Holding a user's function to the answers that it first gave.

A result may need an answer long after it was asked for, and by then a closure or an attribute may
have changed. So each question is asked once.
"""

from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeAlias, TypeVar

from exactmdl.exact.precision import unlocked

T = TypeVar("T")
Question: TypeAlias = tuple[Hashable, ...]  # the arguments of one call

_UNASKED: Any = object()


class Recording(Generic[T]):
    """A function with its answers. An error that it raised is an answer too."""

    def __init__(self, function: Callable[..., T]) -> None:
        self.function = function
        self.answers: dict[Question, T] = {}
        self._errors: dict[Question, Exception] = {}

    def __call__(self, *question: Hashable) -> T:
        answer = self.answers.get(question, _UNASKED)
        return unlocked(self._ask, question) if answer is _UNASKED else answer

    def ask_now(self, *question: Hashable) -> None:
        """Call the function and record its answer. An error is kept for a later call to raise."""
        try:
            self(*question)
        except Exception as error:
            self._errors[question] = error

    def _ask(self, question: Question) -> T:
        if self._errors and question in self._errors:
            raise self._errors[question]
        return self.answers.setdefault(question, self.function(*question))
