"""The code length of one sequence, from the counts of its symbols."""

import math
from collections.abc import Iterable, Sequence

from exactmdl.exact import (
    CodeLength,
    InvalidInput,
    Number,
    Real,
    brief,
    log_gamma_sum,
    log_sum,
    read_counts,
    read_list,
    read_parameter,
)


def dirichlet_length(counts: Sequence[int], priors: Sequence[int], q: int = 1) -> CodeLength:
    """Return `dirichlet` for counts already read, and α_a = priors[a] / q."""
    prior = sum(priors)
    terms = [(prior + q * sum(counts), 1), (prior, -1)]
    seen: dict[int, int] = {}
    for i, count in enumerate(counts):
        if count:
            p = priors[i]
            terms.append((p + q * count, -1))
            seen[p] = seen.get(p, 0) + 1
    terms += seen.items()
    return CodeLength(nats=log_gamma_sum(terms, q))


def laplace(counts: Iterable[Number]) -> CodeLength:
    """Return −log[(m−1)! Π n_a! / (n+m−1)!], from Laplace's rule (n_a + 1)/(t + m).

    >>> laplace([3, 7]).probability
    Fraction(1, 1320)
    >>> float(laplace([10**18, 3]).bits)
    236.59386033116894
    """
    counts = read_counts(counts)
    return dirichlet_length(counts, [1] * len(counts))


def kt(counts: Iterable[Number]) -> CodeLength:
    """Return the length under Krichevsky and Trofimov's rule (n_a + ½)/(t + m/2).

    >>> kt([1, 2]).probability
    Fraction(1, 16)
    """
    counts = read_counts(counts)
    return dirichlet_length(counts, [1] * len(counts), 2)


def dirichlet(counts: Iterable[Number], alpha: Number | Iterable[Number]) -> CodeLength:
    """Return −log[Γ(A)/Γ(n + A) · Π Γ(n_a + α_a)/Γ(α_a)], where A = Σ α_a.

    This is the rule (n_a + α_a)/(t + A). `alpha` is one positive number, or one for each symbol.

    >>> dirichlet([3, 7], "1/2") == kt([3, 7])
    True
    >>> dirichlet([1, 1], [1, 2]).probability
    Fraction(1, 6)
    """
    counts = read_counts(counts)
    if isinstance(alpha, Iterable) and not isinstance(alpha, str):
        alphas = [read_parameter(a, f"alpha[{i}]") for i, a in enumerate(read_list(alpha, "alpha"))]
        if len(alphas) != len(counts):
            raise InvalidInput(f"alpha has {len(alphas)} entries, but counts has {len(counts)}.")
    else:
        alphas = [read_parameter(alpha, "alpha")] * len(counts)
    if any(a.numerator <= 0 for a in alphas):
        raise InvalidInput(f"alpha holds {brief(min(alphas))}, but it must be positive.")
    q = math.lcm(*(a.denominator for a in alphas))
    return dirichlet_length(counts, [a.numerator * (q // a.denominator) for a in alphas], q)


def n_log_n(added: Iterable[int], subtracted: Iterable[int], factor: int = 1) -> Real:
    """Return factor · (Σ n ln n − Σ m ln m), where 0 ln 0 = 0."""
    terms: dict[int, int] = {}
    for sign, counts in (factor, added), (-factor, subtracted):
        for n in counts:
            terms[n] = terms.get(n, 0) + sign * n
    return log_sum(terms)


def maximum_likelihood(counts: Iterable[Number]) -> CodeLength:
    """Return nH = −log Π (n_a/n)^n_a. This is no code: over all sequences it breaks Kraft's bound.

    >>> maximum_likelihood([2, 2])
    CodeLength(4 bits)
    """
    counts = read_counts(counts)
    return CodeLength(nats=n_log_n([sum(counts)], counts))


def log_binomial(n: Number, k: Number) -> CodeLength:
    """Return log C(n, k), the length of an index into the k-subsets of n things.

    >>> log_binomial(10, 3).probability
    Fraction(1, 120)
    """
    n, k = read_counts([n, k], "(n, k)")
    if k > n:
        raise InvalidInput(f"k is {brief(k)}, but it must be at most n = {brief(n)}.")
    return CodeLength(nats=log_gamma_sum([(n + 1, 1), (k + 1, -1), (n - k + 1, -1)]))
