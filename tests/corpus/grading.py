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
from exactmdl.verify.inputs.arguments import frozen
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
    """Whether it holds wherever the fault shows, and nowhere outside the label.

    One that is too wide is None, neither true nor false, unless the report calls it exact.
    """
    if not all(w.value(report.trigger) for w in witnesses if w.shows):
        return False
    if all(w.value(specimen.when or "True") for w in witnesses if w.value(report.trigger)):
        return True
    return False if "exactly when" in report.explanation else None


def _under_conventions(report, witness):
    """A residual is measured from the exact value under the conventions that the report names."""
    judge, reading = report.measured.judge, report.measured.reading
    arguments = frozen(witness.arguments)
    if (
        not reading
        or report.quantity.returns is not float
        or not judge.unscaled(arguments, reading)
    ):
        return witness
    exact = float(judge.exact(arguments, reading).numbers[0])
    return witness._replace(
        scope=witness.scope | {"exact": exact},
        change=witness.change + witness.scope["exact"] - exact,
        noise=witness.noise + 2.0**-48 * (abs(exact) + abs(witness.change)),
    )


def _residual_fits(report, witnesses):
    """For each witness, whether the report predicts what the fault adds there."""
    names = sorted(str(x) for x in report.residual.free_symbols if isinstance(x, sympy.Symbol))
    formula = sympy.lambdify(list(map(sympy.Symbol, names)), report.residual, "mpmath")
    for witness in witnesses:
        witness = _under_conventions(report, witness)
        values = [np.array(x, object) if type(x) is list else x for x in map(witness.value, names)]
        try:
            with mpmath.workdps(50):
                value = float(formula(*values)) if witness.value(report.trigger or "True") else 0
        except (ArithmeticError, TypeError, ValueError):
            value = math.nan
        # A formula may have no value where the fault is idle, as log n has none at n = 0.
        idle = not witness.shows and not math.isfinite(value)
        yield idle or not math.isfinite(witness.change) or witness.matches(value)


def _claims(report, specimen, witnesses):
    """Whether each thing that the report says of the fault is true, by the label's key."""
    claims, witnesses = {}, [_in_reports_terms(report, witness) for witness in witnesses]
    name = " ".join(filter(None, [report.mistake, report.cause, *report.conventions]))
    if name and specimen.cause and re.search(specimen.cause, name, re.IGNORECASE):
        claims["cause"] = True
    elif report.cause and not report.cause.startswith("other"):
        # A mistake or another input was fitted to the answers. Unlabelled, it counts neither way.
        claims["cause"] = False
    if specimen.kind != "precision":  # Rounding has no sharp edge.
        if report.trigger:
            claims["when"] = _trigger_is_true(report, specimen, witnesses)
        if report.residual is not None:
            fits = list(_residual_fits(report, witnesses))
            claims["by"] = all(fit for fit, w in zip(fits, witnesses, strict=True) if w.shows)
            if all(fits):  # Then it is the whole fault, however the label words it.
                claims["when"] = True
    return claims


def _check(specimen, **options):
    return verify.check(specimen.build(), specimen.quantity, format=specimen.format, **options)


def grade(specimen):
    """None for a mutant that changes no result, survives no input, or is only a convention."""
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
    excused = specimen.kind == "mutant" and report.conventions and report.verdict != "wrong"
    if excused and _check(specimen, accept="rounding", conventions=report.conventions):
        return None
    if report.verdict in ("correct", "inaccurate"):
        found = found._replace(accepted=bool(report or _check(specimen, accept="rounding")))
    if not specimen.edit or report:
        return found
    claims = _claims(report, specimen, witnesses)
    labelled = [key for key in ("when", "by") if getattr(specimen, key)]
    located = all(claims.get(key) for key in labelled or ["when", "by"])
    if specimen.kind == "mutant":
        located = bool(any(claims.values()) or report.mistake or report.cause or report.conventions)
    misled = False in claims.values()
    example = report.counterexample and pair.witness(list(report.counterexample.arguments))
    # Careful code fails only through its fault, which may be one of state and leave no trace here.
    shown = report.counterexample and (specimen.base.startswith("careful") or not example)
    return found._replace(
        explained=not misled and (located or "cause" in claims),
        misled=misled,
        shown=bool(shown or (example and example.shows)),
    )
