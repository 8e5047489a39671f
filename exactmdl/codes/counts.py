"""The code length of one sequence, from the counts of its symbols.

Counts are a list with a 0 for each symbol that did not occur, or a Counter beside the `alphabet`.
"""

from collections.abc import Callable

from exactmdl.codes import formulas
from exactmdl.codes.evaluation import length
from exactmdl.codes.kinds import EXACT_READERS, exact_formula, read_arguments
from exactmdl.codes.priors import AlphaLike, check_priors
from exactmdl.codes.terms import Formula
from exactmdl.exact import CodeLength, Number
from exactmdl.inputs import AlphabetLike, CountsLike


def laplace(counts: CountsLike, *, alphabet: AlphabetLike | None = None) -> CodeLength:
    """Return −log[(m−1)! Π n_a! / (n+m−1)!], from Laplace's rule (n_a + 1)/(t + m).

    >>> laplace([3, 7]).probability
    Fraction(1, 1320)
    >>> float(laplace([10**18, 3]).bits)
    236.59386033116894
    """
    return length(exact_formula(formulas.laplace, counts, alphabet=alphabet))


def kt(counts: CountsLike, *, alphabet: AlphabetLike | None = None) -> CodeLength:
    """Return the length under Krichevsky and Trofimov's rule (n_a + ½)/(t + m/2).

    >>> kt([1, 2]).probability
    Fraction(1, 16)
    """
    return length(exact_formula(formulas.kt, counts, alphabet=alphabet))


def dirichlet(
    counts: CountsLike, alpha: AlphaLike, *, alphabet: AlphabetLike | None = None
) -> CodeLength:
    """Return −log[Γ(A)/Γ(n + A) · Π Γ(n_a + α_a)/Γ(α_a)], where A = Σ α_a.

    This is the rule (n_a + α_a)/(t + A). `alpha` is one positive number, or one for each symbol.

    >>> dirichlet([3, 7], "1/2") == kt([3, 7])
    True
    >>> dirichlet([1, 1], [1, 2]).probability
    Fraction(1, 6)
    """
    return _with_priors(formulas.dirichlet, counts, alpha, alphabet)


def maximum_likelihood(counts: CountsLike) -> CodeLength:
    """Return nH = −log Π (n_a/n)^n_a. This is no code: over all sequences it breaks Kraft's bound.

    >>> maximum_likelihood([2, 2])
    CodeLength(4 bits)
    """
    return length(exact_formula(formulas.maximum_likelihood, counts))


def nml(counts: CountsLike, *, alphabet: AlphabetLike | None = None) -> CodeLength:
    """Return −log[Π (n_a/n)^n_a / C], where C is `nml_sum`.

    >>> nml([1, 1]).probability
    Fraction(1, 10)
    """
    return length(exact_formula(formulas.nml, counts, alphabet=alphabet))


def laplace_regret(counts: CountsLike, *, alphabet: AlphabetLike | None = None) -> CodeLength:
    """Return `laplace` less `maximum_likelihood`, the excess over the best model in hindsight.

    >>> laplace_regret([0, 7])
    CodeLength(3 bits)
    """
    return length(exact_formula(formulas.laplace_regret, counts, alphabet=alphabet))


def kt_regret(counts: CountsLike, *, alphabet: AlphabetLike | None = None) -> CodeLength:
    """Return `kt` less `maximum_likelihood`. On two symbols it is at most ½ log n + 1.

    >>> f"{kt_regret([10**17, 10**17]):.2f}"
    '29.06 bits'
    """
    return length(exact_formula(formulas.kt_regret, counts, alphabet=alphabet))


def dirichlet_regret(
    counts: CountsLike, alpha: AlphaLike, *, alphabet: AlphabetLike | None = None
) -> CodeLength:
    """Return `dirichlet` less `maximum_likelihood`.

    >>> dirichlet_regret([3, 7], 1) == laplace_regret([3, 7])
    True
    """
    return _with_priors(formulas.dirichlet_regret, counts, alpha, alphabet)


def _with_priors(
    form: Callable[..., Formula],
    counts: CountsLike,
    alpha: AlphaLike,
    alphabet: AlphabetLike | None,
) -> CodeLength:
    exact_counts, priors = read_arguments(form, (counts, alpha), EXACT_READERS, alphabet)
    check_priors(priors)
    return length(form(exact_counts, priors))


def log_multinomial(counts: CountsLike) -> CodeLength:
    """Return log(n!/Π n_a!), the length of an index into the sequences with these counts.

    >>> log_multinomial([1, 4, 4, 2]).probability
    Fraction(1, 34650)
    """
    return length(exact_formula(formulas.log_multinomial, counts))


def log_binomial(n: Number, k: Number) -> CodeLength:
    """Return log C(n, k), the length of an index into the k-subsets of n things.

    >>> log_binomial(10, 3).probability
    Fraction(1, 120)
    """
    return length(exact_formula(formulas.log_binomial, n, k))
