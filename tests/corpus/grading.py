"""A report of `verify`, graded against what is known of the specimen."""

import math
import re
import statistics
import time
from typing import NamedTuple

import mpmath
import numpy as np
import sympy

from exactmdl import InvalidInput, verify
from exactmdl.verify.sampling import frozen
from tests.corpus.specimens import Specimen
from tests.corpus.witnesses import Pair


class Grade(NamedTuple):
    specimen: Specimen
    verdict: str
    seconds: float
    said: str = ""
    accepted: bool = False  # Under accept="rounding".
    explained: bool = False
    misled: bool = False
    shown: bool = True


def _in_reports_terms(report, witness):
    """The witness, with the further names that a report may use."""
    first, features = witness.arguments[0], report.quantity.features
    scope = {
        name: f(*frozen(witness.arguments)) for name, f in features.items() if name.isidentifier()
    }
    scope |= {"rows": len(first) if isinstance(first, list) else 0, "pstdev": statistics.pstdev}
    return witness._replace(scope=scope | witness.scope)


def _trigger_is_true(report, specimen, witnesses):
    """It holds wherever the fault shows, and nowhere outside the label."""
    for witness in witnesses:
        holds = witness.value(report.trigger)
        if not holds if witness.shows else holds and not witness.value(specimen.when or "True"):
            return False
    return True


def _residual_is_true(report, witnesses):
    names = sorted(str(x) for x in report.residual.free_symbols if isinstance(x, sympy.Symbol))
    formula = sympy.lambdify(list(map(sympy.Symbol, names)), report.residual, "mpmath")
    for witness in witnesses:
        if witness.shows and math.isfinite(witness.change):
            values = [
                np.array(x, object) if type(x) is list else x for x in map(witness.value, names)
            ]
            with mpmath.workdps(50):
                if not witness.matches(float(formula(*values))):
                    return False
    return True


def _claims(report, specimen, witnesses):
    """Whether each thing that the report says of the fault is true, by the label's key."""
    claims, witnesses = {}, [_in_reports_terms(report, witness) for witness in witnesses]
    name = " ".join(filter(None, [report.mistake, report.cause]))
    if name and specimen.cause and re.search(specimen.cause, name, re.IGNORECASE):
        claims["cause"] = True
    elif report.cause and not report.cause.startswith("other"):
        # A mistake or another input was fitted to the answers. Unlabelled, it counts neither way.
        claims["cause"] = False
    if specimen.kind != "precision":  # Rounding has no sharp edge.
        if report.trigger:
            claims["when"] = _trigger_is_true(report, specimen, witnesses)
        if report.residual is not None:
            claims["by"] = _residual_is_true(report, witnesses)
    return claims


def _check(specimen, **options):
    return verify.check(specimen.build(), specimen.quantity, format=specimen.format, **options)


def grade(specimen):
    """None for a mutant that changes no result, or that no input survives."""
    witnesses = []
    if specimen.edit:
        pair = Pair(specimen)
        witnesses = list(pair.witnesses(60 if specimen.kind == "mutant" else 300))
    changes = [w.change for w in witnesses if w.shows]
    if specimen.kind == "mutant" and not any(map(math.isfinite, changes)):
        return None
    start = time.process_time()
    try:
        report = _check(specimen)
    except InvalidInput as error:  # Every call failed.
        return Grade(specimen, "refused", time.process_time() - start, str(error))
    found = Grade(specimen, report.verdict, time.process_time() - start, report.explanation)
    if report.verdict in ("correct", "inaccurate"):
        found = found._replace(accepted=bool(report or _check(specimen, accept="rounding")))
    if not specimen.edit or report:
        return found
    claims = _claims(report, specimen, witnesses)
    labelled = [key for key in ("when", "by") if getattr(specimen, key)]
    located = bool(labelled) and all(claims.get(key) for key in labelled)
    if specimen.kind == "mutant":
        located = bool(claims or report.mistake or report.cause or report.conventions)
    misled = not all(claims.values())
    example = report.counterexample and pair.witness(list(report.counterexample.arguments))
    # Careful code fails only through its fault, which may be one of state and leave no trace here.
    shown = report.counterexample and (specimen.base.startswith("careful") or not example)
    return found._replace(
        explained=not misled and (located or "cause" in claims),
        misled=misled,
        shown=bool(shown or (example and example.shows)),
    )
