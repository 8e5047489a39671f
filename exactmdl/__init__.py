"""Minimum Description Length mathematics in exact and certified arithmetic."""

from exactmdl.exact import (
    CodeLength,
    ExactMDLError,
    InvalidInput,
    Real,
    TooLarge,
    Undecided,
    code_length,
)

__all__ = [
    "CodeLength",
    "ExactMDLError",
    "InvalidInput",
    "Real",
    "TooLarge",
    "Undecided",
    "code_length",
]
