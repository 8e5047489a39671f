"""The four kinds of evidence. Each check declares one, with its claim and the functions it calls.

A kind is a pytest marker, so `pytest proofs_checks -m refuted` runs the refutations alone.
"""

import pytest

KINDS = {
    "proved": "a symbolic identity, or a certified check that covers the whole domain",
    "property_tested": "an exact relation on generated cases, with no tolerance",
    "illustrated": "exact finite evidence for a statement about a limit, which is no proof",
    "refuted": "a counterexample to the statement as printed, beside a check of the corrected form",
}


def _declaration(kind):
    return lambda claim, *functions: getattr(pytest.mark, kind).with_args(claim, *functions)


proved, property_tested, illustrated, refuted = map(_declaration, KINDS)
