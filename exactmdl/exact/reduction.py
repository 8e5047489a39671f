"""The exact zero test: rewrite a form until what is equal has cancelled.

Logarithms of pairwise coprime integers are linearly independent over the rationals, and so are
square roots whose ratios are irrational. So a sum of either kind that is zero reduces to nothing.
"""

from collections import defaultdict
from collections.abc import Iterable

from flint import fmpq, fmpz

from exactmdl.exact import limits
from exactmdl.exact.errors import TooLarge
from exactmdl.exact.forms import (
    LOG,
    OPAQUE,
    SQRT,
    Coefficient,
    Form,
    add,
    add_log,
    add_term,
    scale,
    size,
)
from exactmdl.exact.rationals import BITS_PER_DIGIT, product
from exactmdl.exact.telescoping import telescope

# An effort counts the bits that a reduction may build. Numerators and denominators shrink when they
# meet, so the most may exceed the limit on the result.
FULL_EFFORT = int(3 * limits.FRACTION_DIGITS.most * BITS_PER_DIGIT)
# The first 40 odd primes. Each tells about half of all unrelated square roots apart, and costs one
# division of every integer under a root. They are also the exponents that `_root` tries.
_ODD_PRIMES = [p for p in range(3, 180) if all(p % d for d in range(2, p))]
# With more distinct coefficients than this, integers of one machine word are factored, which flint
# does quickly. With few, taking the gcd of every pair is cheap and no factoring is needed.
_MANY_COEFFICIENTS = 64
_WORD = 2**64
# Only an integer of up to this many bits is searched for every root, as each try takes longer with
# its length. A root that is missed can leave a tie unproved, but never gives a wrong answer.
_ROOT_SEARCH_BITS = 1024


def reduce(form: Form, effort: int, *, insist: bool = False) -> Form:
    """Return a form of the same value. With `insist`, an atom too large to expand raises."""
    return refine(telescope(expand(form, effort, insist=insist), effort))


def expand(form: Form, effort: int, *, insist: bool = False) -> Form:
    """Replace each opaque atom by what is known of it exactly."""
    parts = [{key: c for key, c in form.items() if key[0] != OPAQUE}]
    built = 0  # Each atom may use the whole effort, so their sum is limited too.
    for (kind, atom, power), coefficient in form.items():
        if kind == OPAQUE:
            try:
                limits.FORM_BITS.check(built, "Rounded values still work.")
                expanded = atom.expand(effort)
                built += size(expanded)
                parts.append(scale(expanded, coefficient, power))
            except TooLarge:
                if insist:
                    raise
                parts.append({(kind, atom, power): coefficient})
    return add(parts)


def refine(form: Form) -> Form:
    """Make the logarithms, and the square roots, independent of each other."""
    result: Form = {}
    logs: defaultdict[int, list[tuple[int, Coefficient]]] = defaultdict(list)
    roots: defaultdict[tuple[object, ...], list[int]] = defaultdict(list)
    for (kind, n, power), coefficient in form.items():
        if kind == LOG:
            logs[power].append((n, coefficient))
        elif kind == SQRT:
            # √n is a rational multiple of an earlier √m if mn is a square.
            alike = roots[power, *_square_class(n)]
            base = next((m for m in alike if (fmpz(m) * n).is_square()), n)
            if base not in alike:
                alike.append(base)
            ratio = fmpq((fmpz(base) * n).isqrt(), base)  # √n / √base
            add_term(result, (SQRT, base, power), coefficient * ratio)
        else:
            add_term(result, (kind, n, power), coefficient)
    for power, terms in logs.items():
        for factor, coefficient in _coprime_base(terms):
            root, exponent = _root(factor, int(coefficient.denominator))
            add_log(result, root, coefficient * exponent, power)
    return result


def _coprime_base(terms: list[tuple[int, Coefficient]]) -> list[tuple[fmpz, Coefficient]]:
    """Rewrite Σ c ln n over pairwise coprime integers, by gcds alone."""
    groups: defaultdict[Coefficient, list[int]] = defaultdict(list)
    for member, coefficient in terms:
        groups[coefficient].append(member)
    # The loop is quadratic in the number of integers. So those that share a coefficient are
    # multiplied, and if many remain, the short ones are factored and their primes start the base.
    factor_below = _WORD if len(groups) > _MANY_COEFFICIENTS else 0
    primes: defaultdict[int, Coefficient] = defaultdict(int)
    pending = []
    for coefficient, members in groups.items():
        unfactored = []
        for member in members:
            if member < factor_below:
                for prime, times in fmpz(member).factor():
                    primes[int(prime)] += coefficient * times
            else:
                unfactored.append(member)
        pending.append((product(unfactored), coefficient))
    base = [(fmpz(prime), coefficient) for prime, coefficient in primes.items() if coefficient]
    while pending:
        n, c = pending.pop()
        if n == 1 or not c:
            continue
        for i, (m, d) in enumerate(base):
            common = n.gcd(m)
            if common != 1:
                del base[i]
                n, in_n = remove(n, common)
                m, in_m = remove(m, common)
                pending += [(n, c), (m, d), (common, in_n * c + in_m * d)]
                break
        else:
            base.append((n, c))
    return base


def common_base(numbers: Iterable[int]) -> list[int]:
    """Return pairwise coprime integers whose powers make up each of the numbers."""
    # Positive coefficients cannot cancel, and distinct ones keep the numbers apart.
    terms: list[tuple[int, Coefficient]] = [(n, i) for i, n in enumerate(numbers, 1)]
    return [int(_root(factor, 2)[0]) for factor, _ in _coprime_base(terms)]


def remove(n: fmpz | int, divisor: fmpz | int) -> tuple[fmpz, int]:
    """Return (n / divisor^e, e) for the largest such e, in about log e divisions."""
    quotient, rest = divmod(fmpz(n), divisor)
    if rest:
        return fmpz(n), 0
    n, pairs = remove(quotient, divisor * divisor)
    quotient, rest = divmod(fmpz(n), divisor)
    if rest:
        return n, 2 * pairs + 1
    return quotient, 2 * pairs + 2


def _root(n: fmpz, denominator: int) -> tuple[fmpz, int]:
    """Return (r, e) with r^e = n, trying the exponent that clears the denominator.

    For a short n it tries small primes too, so that ln 9 / ln 3 is seen to be 2.
    """
    candidates = [denominator]
    if n.bit_length() <= _ROOT_SEARCH_BITS and n.is_perfect_power():
        candidates += [2, *_ODD_PRIMES]
    exponent = 1
    for k in candidates:
        while 1 < k < n.bit_length() and (root := n.root(k)) ** k == n:
            n = root
            exponent *= k
    return n, exponent


def _square_class(n: int) -> list[int]:
    """Return a signature that m and n share if mn is a square, to spare most pairwise tests."""
    signature = []
    for p in _ODD_PRIMES:
        unit, exponent = remove(fmpz(n), p)
        signature.append(0 if exponent % 2 else int(unit.jacobi(p)))
    return signature
