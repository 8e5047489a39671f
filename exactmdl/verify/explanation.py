"""A verdict in words."""

from collections.abc import Sequence

from exactmdl.verify.diagnosis import Diagnosis
from exactmdl.verify.quantity import Reading
from exactmdl.verify.report import Trial
from exactmdl.verify.sampling import shown
from exactmdl.verify.tolerance import Tolerance


def _listed(reading: Reading) -> str:
    names = ", ".join(variant.name for variant in reading)
    meanings = "; ".join(variant.meaning for variant in reading)
    return f'the convention{"s" * (len(reading) > 1)} "{names}" ({meanings})'


def _regions(trials: Sequence[Trial]) -> str:
    return ", ".join(dict.fromkeys(trial.region for trial in trials))


def _losses(trials: Sequence[Trial], tolerance: Tolerance) -> list[str]:
    numeric = [trial for trial in trials if not trial.passed and not trial.failure]
    if not numeric:
        return []
    if tolerance.decisions:
        return [f"It decides {len(numeric)} inputs wrongly, in: {_regions(numeric)}."]
    worst = max(numeric, key=lambda trial: trial.ulps)
    return [
        f"It loses digits in: {_regions(numeric)}.",
        f"The worst error is {worst.ulps:.3g} ulps, at {shown(worst.arguments)}.",
    ]


def explain(
    diagnosis: Diagnosis,
    declared: Reading,
    trials: Sequence[Trial],
    tolerance: Tolerance,
    broken_laws: Sequence[str],
) -> list[str]:
    """The verdict in a few sentences. The trials are those answered in time."""
    verdict, reading, mistake, where_finite = diagnosis
    under = f", under {_listed(reading)}" if reading else ""
    agreement = "in exact agreement" if tolerance.decisions else f"within {tolerance}"
    sentences = [f"It is {agreement} on all {len(trials)} inputs{under}."]
    if verdict == "convention":
        dropped = ", ".join(variant.name for variant in declared if variant not in reading)
        sentences += [f'It does not follow "{dropped}", which was declared.'] * bool(dropped)
        sentences += ["It passes once that is declared."] * bool(reading)
    elif verdict == "inaccurate":
        sentences = [
            f"On ordinary inputs it follows the right formula{under}.",
            *(_losses(trials, tolerance) or [f"Every finite answer is {agreement}."]),
        ]
    elif where_finite:
        sentences = [f"Wherever it gives a finite answer, it follows the right formula{under}."]
    elif mistake:
        sentences = [f'It fits the known mistake "{mistake.name}" ({mistake.meaning}){under}.']
    elif verdict == "wrong":
        unknown = "No explanation found: no convention or known mistake fits all the inputs."
        sentences = [unknown] if trials else []
    if failures := [trial for trial in trials if trial.failure and not trial.passed]:
        sentences.append(
            f"It gives no finite answer on {len(failures)} of {len(trials)} inputs, in:"
            f" {_regions(failures)}. At {shown(failures[0].arguments)} it {failures[0].failure}."
        )
    sentences += [f"It breaks a law: {law}." for law in broken_laws]
    return sentences


def explain_binary(diagnosis: Diagnosis) -> list[str]:
    """What to do about a function that is wrong only on three or more counts."""
    if diagnosis.verdict == "wrong":
        return []
    return [
        f'On two counts alone the verdict is "{diagnosis.verdict}". If it is meant only for those,',
        "set where=lambda counts, *rest: len(counts) == 2 (--symbols 2).",
    ]


def explain_stop(late: Trial | None, untried: int, reach: int) -> list[str]:
    """Why a check ended early, and what to do. Inputs up to size `reach` were all answered."""
    sentences = [f"The check ended with {untried} inputs untried."] * bool(untried)
    if late is None:
        return sentences
    # The last answers may have been only just in time. An early stop leaves no reach to go by.
    safe = max(reach // 2, min(reach, 10)) or late.size // 2
    most = safe - safe % 10 ** (len(str(safe)) - 1)
    narrow = f"To judge it on sizes that it can reach, set max_size={most} (--max-size {most})."
    return [
        "It ran out of time, which counts as a failure.",
        f"At {shown(late.arguments)} it {late.failure}.",
        *sentences,
        *[narrow] * bool(most),
        "To wait longer, raise the timeout.",
    ]
