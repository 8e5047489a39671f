"""Sums of square roots of integers, whose products have a normal form too."""

from flint import fmpq, fmpz

from exactmdl.exact import limits
from exactmdl.exact.forms import ONE, SQRT, Form, add, add_sqrt, scale, size

# Past these a power stays a power, and is multiplied out only if a tie depends on it. The terms
# can grow exponentially with the power, so larger bounds would make one `**` slow.
_MOST_POWER = 16
_MOST_TERMS = 10**5
_TERM_BITS = 2**12  # Making a term takes about as long as building this many bits.


def is_algebraic(form: Form) -> bool:
    """Tell whether the form is a sum of rationals and square roots, with any powers of ln 2."""
    return all(kind in (ONE, SQRT) for kind, _, _ in form)


def times_root(form: Form, n: int) -> Form:
    """Return √n times a sum of square roots."""
    if n == 1:
        return form
    limits.FORM_BITS.check(len(form) * n.bit_length(), "Round the long sum first.")
    result: Form = {}
    for (_, m, power), c in form.items():
        common = fmpz(m).gcd(n)
        add_sqrt(result, (m // common) * (n // common), fmpq(common) * c, power)
    return result


def fits(plain: Form, form: Form, exponent: int, effort: int) -> bool:
    """Tell whether plain · form^exponent is short enough to multiply out."""
    if not 0 < exponent <= _MOST_POWER:
        return False
    terms: int = len(plain) * len(form) ** exponent
    bits = size(plain) + exponent * size(form)
    return terms < _MOST_TERMS and max(bits, _TERM_BITS) <= effort // terms


def distribute(left: Form, right: Form) -> Form:
    """Multiply out two sums of square roots."""
    return add(scale(times_root(left, n), c, power) for (_, n, power), c in right.items())
