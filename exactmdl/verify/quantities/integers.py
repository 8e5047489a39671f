"""Codes for the integers. Every input is below 2^63, so that it fits a machine word."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from exactmdl.codes import (
    elias_delta,
    elias_gamma,
    elias_omega,
    log_star,
    log_star_constant,
    universal_length,
)
from exactmdl.codes.constant import TOWERS, depth
from exactmdl.exact import LN2, CodeLength, Real, code_length, log, log2
from exactmdl.verify.inputs.regions import ORDINARY, Region
from exactmdl.verify.quantities.closed_forms import NEVER_NEGATIVE
from exactmdl.verify.quantities.laws import kraft_of_integers
from exactmdl.verify.quantities.quantity import LENGTH_CONVENTIONS, Quantity, Variant

REGIONS = (
    Region(
        ORDINARY,
        "the formula itself",
        lambda source, size: (source.integer(size // 2, size),),
        [100] * 5 + [1000] * 10 + [10**4] * 10,
        [(n,) for n in range(1, 34)],
    ),
    Region(
        "towers",
        "an iterated logarithm that reaches 0 exactly",
        examples=[(65536 + step,) for step in range(-3, 4)],
    ),
    Region(
        "powers of two",
        "a floating-point logarithm that rounds up to a whole number",
        examples=[(2**k + step,) for k in range(6, 63) for step in (-1, 0, 1)],
    ),
    Region(
        "large",
        "overflow of 32 bits or integers that no double holds",
        lambda source, bits: (source.integer(2 ** (bits - 1), 2**bits - 1),),
        range(15, 63),
    ),
)
LAWS = (kraft_of_integers, NEVER_NEGATIVE)
SHIFTED = Variant("codes n + 1", "its integers start at 0", {"shift": 1})
ELIAS = {"gamma": elias_gamma, "delta": elias_delta, "omega": elias_omega}


def _elias(n: int, code: Callable[[int], CodeLength], shift: int = 0) -> CodeLength:
    return code(n + shift)


def _natural_terms(n: int) -> Real:
    """Return ln n + ln ln n + …, over the positive terms."""
    terms = Real(0)
    iterate = Real(n)
    while iterate > 1:
        iterate = log(iterate)
        terms += iterate
    return terms


def _terms_with_negative(n: int) -> Real:
    """Return log* n plus the next iterated logarithm, which is 0 at a tower and else negative."""
    iterate = Real(n)
    for _ in range(depth(n) + 1):
        iterate = log2(iterate)
    return log_star(n) + (0 if n in TOWERS else iterate)


def _universal(
    n: int,
    log_c: Callable[[], Real],
    shift: int = 0,
    terms: Callable[[int], Real | int] = log_star,
    factor: Real | int = 1,
) -> Real:
    """Return log* n + log c. `log_c` gives bits, which a `factor` of ln 2 turns into nats."""
    return terms(n + shift) + log_c() * factor


def _true_log_c() -> Real:
    return universal_length(1).bits


def _no_log_c() -> Real:
    return Real(0)


def _constant(name: str, log_c: Callable[[], Real], too_small: bool) -> Variant:
    kraft = "too small, so it breaks Kraft's inequality" if too_small else "a little too large"
    return Variant(name, f"the constant is {kraft}", {"log_c": log_c})


_C = log_star_constant()
# The roundings of c and of log c that code may use in their place.
CONSTANTS = (
    *(
        _constant(f"constant {c}", partial(log2, c), Real(c) < _C)
        for c in ("2.865064", "2.865", "2.8651", "2.86511", "2.865108", "2.86506", "2.86", "2.87")
    ),
    *(
        _constant(f"log constant {bits}", partial(Real, bits), log2(_C) > Real(bits))
        for bits in ("1.5186", "1.5185", "1.51857", "1.518567", "1.519", "1.52")
    ),
)
OTHER_CODES = tuple(
    Variant(
        f"Elias {name}",
        "another code under this name",
        {"terms": lambda n, code=code: code(n).bits, "log_c": _no_log_c},
    )
    for name, code in ELIAS.items()
)
_NATURAL = "natural log at every level"
MISTAKES = (
    Variant(_NATURAL, "ln in place of log2", {"terms": _natural_terms, "factor": LN2}),
    Variant(_NATURAL, "ln in place of log2, but for the constant", {"terms": _natural_terms}),
    Variant(
        "negative last iterate added",
        "the sum stops one term late",
        {"terms": _terms_with_negative},
    ),
    Variant("number of iterations", "the terms are counted, not summed", {"terms": depth}),
)


def _log_star_quantity(
    reference: Callable[[int], Real | CodeLength],
    summary: str,
    log_c: Callable[[], Real],
    other: Variant,
) -> Quantity:
    return Quantity(
        reference.__name__,
        reference,
        {"n": int},
        REGIONS,
        summary=summary,
        conventions=(*LENGTH_CONVENTIONS, SHIFTED, other, *CONSTANTS, *OTHER_CODES),
        mistakes=MISTAKES,
        formula=partial(_universal, log_c=log_c),
        laws=LAWS,
        cancels=False,
        bulk=reference.__name__,
    )


def _elias_quantity(name: str, code: Callable[[int], CodeLength]) -> Quantity:
    return Quantity(
        code.__name__,
        code,
        {"n": int},
        REGIONS,
        summary=f"the length of Elias's {name} code, in bits",
        conventions=(*LENGTH_CONVENTIONS, SHIFTED),
        mistakes=[
            Variant(f"Elias {other}", "another code under this name", {"code": ELIAS[other]})
            for other in ELIAS
            if other != name
        ],
        formula=partial(_elias, code=code),
        laws=LAWS,
        cancels=False,
        bulk=code.__name__,
    )


QUANTITIES = (
    _log_star_quantity(
        log_star,
        "log n + log log n + ..., positive terms only, in bits",
        _no_log_c,
        Variant("constant added", "log c is part of it", {"log_c": _true_log_c}),
    ),
    _log_star_quantity(
        universal_length,
        "log* n + log c, in bits",
        _true_log_c,
        Variant("constant left out", "without it, Kraft's inequality fails", {"log_c": _no_log_c}),
    ),
    *(_elias_quantity(name, code) for name, code in ELIAS.items()),
    Quantity(
        "code_length",
        code_length,
        {"p": Fraction},
        [
            Region(
                ORDINARY,
                "the formula itself",
                lambda source, size: (Fraction(source.integer(1, size), size),),
                [16] * 10 + [32] * 20,
                [(Fraction(1),)],
            ),
            Region(
                "near one",
                "a logarithm that is accurate only in absolute terms",
                examples=[(1 - Fraction(1, 2**k),) for k in range(6, 54)],
            ),
            Region(
                "small",
                "subnormal numbers",
                examples=[(Fraction(3, 2**k),) for k in (*range(10, 1070, 40), 1074)],
            ),
        ],
        summary="-log p, in bits; every p is exactly a double",
        conventions=LENGTH_CONVENTIONS,
        laws=(NEVER_NEGATIVE,),
        size=lambda p: p.denominator.bit_length(),
        domain=lambda p: p > 0 and float(p) == p,
        terms=lambda p: p.denominator.bit_length(),
    ),
)
