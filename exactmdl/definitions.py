"""Both papers in plain, slow Python: what every engine of this package must agree with.

Each docstring begins with the number that its formula has in the paper, so search for "(2.5)" or
"Definition 3". Nothing here checks its input, takes a shortcut or uses the rest of the package.

A string x is a tuple of symbols. Whatever is rational is an exact Fraction. A formula with a
logarithm or a root takes them from `maths`: `math` gives floats, which are not certified, and
`mpmath` or `exactmdl.exact` gives the same formula in its own numbers.

>>> from fractions import Fraction as F
>>> probability(markov_steps("0110110110110100", 2, order=2))
Fraction(1, 18000)
>>> truth, rival = iid([F(2, 3), F(1, 3)]), iid([F(1, 4), F(3, 4)])
>>> coins = Class([truth, rival], [F(1, 3), F(2, 3)], alphabet=(0, 1))
>>> predict(coins, "dynamic", (0,))
[Fraction(2, 3), Fraction(9, 16)]
>>> expected_loss(coins, truth, "static", horizon=2)
Fraction(25, 54)
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import permutations, product
from types import ModuleType
from typing import Any, NamedTuple, TypeAlias, TypeVar

String: TypeAlias = Sequence[Any]  # of symbols
Probabilities: TypeAlias = Sequence[Fraction]
CrossTable: TypeAlias = Sequence[Sequence[int]]
Semimeasure: TypeAlias = Callable[[String], Fraction]
MathsNumber: TypeAlias = Any  # A number of whichever kind `maths` returns.
Key = TypeVar("Key")


def strings(alphabet: String, n: int) -> list[String]:
    """All strings of length n, in lexicographic order."""
    return list(product(alphabet, repeat=n))


def quotient(top: Fraction, bottom: Fraction) -> Fraction:
    """top/bottom, and 0 where bottom is 0."""
    return Fraction(top) / bottom if bottom else Fraction(0)


def log2(x: MathsNumber, maths: ModuleType = math) -> MathsNumber:
    """The logarithm to base 2."""
    return maths.log(x) / maths.log(2)


def code_length(p: Fraction, maths: ModuleType = math) -> MathsNumber:
    """(8), (9): −log p bits, not rounded.

    >>> round(code_length(Fraction(1, 2**2000)))
    2000
    """
    # The logarithms are of integers, as a float holds no probability below 2⁻¹⁰⁷⁴.
    return log2(p.denominator, maths) - log2(p.numerator, maths) if p else math.inf


# Rissanen, Section 2: the three complexities ------------------------------------------------------
# A model with k parameters is given by its `steps`: what it gave each observation, from the past.


def dirichlet_steps(x: String, prior: Mapping[Any, Fraction]) -> list[Fraction]:
    """Example 1: (nₐ + αₐ)/(t + Σα), where nₐ counts a so far. Laplace's rule has every αₐ = 1."""
    whole = sum(prior.values())
    return [Fraction(x[:t].count(a) + prior[a]) / (t + whole) for t, a in enumerate(x)]


def markov_steps(x: String, m: int, order: int | None) -> list[Fraction]:
    """(2.1): Laplace's rule on m symbols in each context, with k = m^order (m − 1) parameters.

    The first symbols, which have no context, get 1/m. So do all under the order None, with k = 0.
    """
    followers: dict[String, list[Any]] = {}  # the symbols seen after each context
    steps = []
    for t, a in enumerate(x):
        if order is None or t < order:
            steps.append(Fraction(1, m))
        else:
            seen = followers.setdefault(tuple(x[t - order : t]), [])
            steps.append(Fraction(seen.count(a) + 1, len(seen) + m))
            seen.append(a)
    return steps


def probability(steps: Iterable[Fraction]) -> Fraction:
    """(2.2): the product of the steps, whose code length is L(x|k)."""
    return math.prod(steps, start=Fraction(1))


def log_star(n: int, maths: ModuleType = math) -> MathsNumber:
    """log n + log log n + …, for as long as the terms are positive."""
    whole, term = 0, log2(n, maths)
    while term > 0:
        whole, term = whole + term, log2(term, maths)
    return whole


def universal_length(n: int, c: MathsNumber, maths: ModuleType = math) -> MathsNumber:
    """(2.3): L*(n) = log* n + log c, where c = Σₙ 2^(−log* n), which is about 2.865."""
    return log_star(n, maths) + log2(c, maths)


def semi_predictive(
    lengths: Mapping[int, MathsNumber], c: MathsNumber, maths: ModuleType = math
) -> MathsNumber:
    """(2.4): the least of L(x|k) + L*(k) over k ≥ 1, where lengths[k] is L(x|k) in bits."""
    return min(length + universal_length(k, c, maths) for k, length in lengths.items() if k)


def predictive_choices(steps: Mapping[Key, Probabilities]) -> list[tuple[Key, Fraction]]:
    """(2.5): at each step, the first k with the most probable past, and the step that it gives.

    The code length of the product of these steps is the predictive complexity.
    """
    past, chosen = dict.fromkeys(steps, Fraction(1)), []
    for t in range(min(map(len, steps.values()))):
        best = max(past, key=lambda k: past[k])
        chosen.append((best, steps[best][t]))
        for k in past:
            past[k] *= steps[k][t]
    return chosen


def greedy_order(items: Iterable[Any], cost: Callable[[list[Any], Any], MathsNumber]) -> list[Any]:
    """(2.6): always take the unseen item of least cost(seen, item), and of those the smallest."""
    seen: list[Any] = []
    unseen = sorted(items)
    while unseen:
        cheapest = min(unseen, key=partial(cost, seen))
        unseen.remove(cheapest)
        seen.append(cheapest)
    return seen


def maximum_likelihood(x: String) -> Fraction:
    """Π (nₐ/n)^nₐ, the most that independent symbols can give x."""
    return probability(Fraction(x.count(a), len(x)) for a in x)


def markov_likelihood(x: String, m: int, order: int | None) -> Fraction:
    """The most that a Markov chain can give x. Symbols with no context get 1/m, as in the steps."""
    start = len(x) if order is None else min(order, len(x))
    following: dict[String, list[Any]] = {}
    for t in range(start, len(x)):
        following.setdefault(tuple(x[t - start : t]), []).append(x[t])
    return probability(map(maximum_likelihood, following.values())) / Fraction(m) ** start


def nonpredictive(
    likelihoods: Mapping[int, Fraction], n: int, maths: ModuleType = math
) -> MathsNumber:
    """(2.7): the least of −log(maximum likelihood with k parameters) + (k/2) log n."""
    return min(code_length(p, maths) + k * log2(n, maths) / 2 for k, p in likelihoods.items())


def entropy(row: Probabilities, maths: ModuleType = math) -> MathsNumber:
    """H = −Σ p log p bits."""
    return sum(p * code_length(p, maths) for p in row if p)


def asymptotic_length(n0: int, n1: int, maths: ModuleType = math) -> MathsNumber:
    """(2.8): nH(n0/n) + ½ log n. At fixed proportions, Laplace's length is this plus O(1)."""
    n = n0 + n1
    return n * entropy([Fraction(n0, n), Fraction(n1, n)], maths) + log2(n, maths) / 2


def gaussian_length(
    errors: Probabilities, variance: Fraction, maths: ModuleType = math
) -> MathsNumber:
    """(2.9), (2.10): Σ (δ − ln K) nats, for the density K e^(−δ) with δ = error²/(2 variance)."""
    normalizer = (maths.log(2 * variance) + maths.log(maths.pi)) / 2  # −ln K
    return sum(Fraction(e * e) / (2 * variance) + normalizer for e in errors)


# Rissanen's Example 2: regression. An observation is the row (y, 1, u₁, u₂, …) --------------------


def solve(matrix: Sequence[Probabilities], right: Probabilities) -> list[Fraction] | None:
    """The a with matrix · a = right, by Gauss–Jordan elimination. None if it is singular."""
    rows = [[*map(Fraction, row), Fraction(b)] for row, b in zip(matrix, right, strict=True)]
    for j in range(len(rows)):
        pivot = next((i for i in range(j, len(rows)) if rows[i][j]), None)
        if pivot is None:
            return None
        rows[j], rows[pivot] = rows[pivot], rows[j]
        top = [a / rows[j][j] for a in rows[j]]
        rows = [[a - row[j] * b for a, b in zip(row, top, strict=True)] for row in rows]
        rows[j] = top
    return [row[-1] for row in rows]


def fit(rows: Sequence[Probabilities], k: int) -> list[Fraction]:
    """The least-squares coefficients: the first k, or as many of them as the rows determine."""

    def inner(a: int, b: int) -> Fraction:
        return Fraction(sum(row[a] * row[b] for row in rows))

    columns = range(1, k + 1)
    gram = [[inner(a, b) for b in columns] for a in columns]
    coefficients = solve(gram, [inner(a, 0) for a in columns])
    return fit(rows, k - 1) if coefficients is None else coefficients


def independent(rows: Sequence[Probabilities], k: int) -> list[Probabilities]:
    """The rows cut to y and to those of the first k columns that depend on no earlier ones."""
    kept = [0]
    for j in range(1, k + 1):
        if len(fit([[row[i] for i in (*kept, j)] for row in rows], len(kept))) == len(kept):
            kept.append(j)
    return [[row[i] for i in kept] for row in rows]


def error(coefficients: Probabilities, row: Probabilities) -> Fraction:
    """(2.11): y less its prediction Σ aⱼ uⱼ."""
    return row[0] - sum(a * u for a, u in zip(coefficients, row[1:], strict=False))


def one_step_errors(rows: Sequence[Probabilities], k: int) -> list[Fraction]:
    """Example 2: each row's error under the fit on the rows before it."""
    return [error(fit(rows[:t], k), row) for t, row in enumerate(rows)]


def squared_error(rows: Sequence[Probabilities], k: int) -> Fraction:
    """The predictive least-squares criterion. The library takes it on the `independent` columns."""
    return Fraction(sum(e * e for e in one_step_errors(rows, k)))


def greedy_rows(rows: Sequence[Probabilities], sizes: Sequence[int]) -> list[Probabilities]:
    """The rows in greedy order, when the k in `sizes` with the least past error picks the next."""

    def cost(seen: list[Probabilities], row: Probabilities) -> Fraction:
        return abs(error(fit(seen, min(sizes, key=partial(squared_error, seen))), row))

    return greedy_order(rows, cost)


def best_squared_error(rows: Sequence[Probabilities], k: int) -> Fraction:
    """The least criterion over all orders, for which the greedy order stands in."""
    return min(squared_error(order, k) for order in permutations(rows))


def innovations(x: Probabilities, covariances: Probabilities) -> list[tuple[Fraction, Fraction]]:
    """Each value's error and its variance, given the past of a stationary Gaussian process.

    The process, such as an ARMA process, has mean 0 and these autocovariances at lags 0, 1, ….
    """
    found = []
    for t in range(len(x)):
        within_past = [[covariances[abs(i - j)] for j in range(t)] for i in range(t)]
        with_next = [covariances[t - i] for i in range(t)]
        weights = solve(within_past, with_next) or []
        predicted = sum(a * y for a, y in zip(weights, x, strict=False))
        explained = sum(a * c for a, c in zip(weights, with_next, strict=False))
        found.append((x[t] - predicted, covariances[0] - explained))
    return found


# Rissanen, Sections 3 to 5: the main bound, information and tests ---------------------------------


def tail_probability(theta: Fraction, n: int, maths: ModuleType = math) -> Fraction:
    """(3.1): the chance that √n |θ̂ − θ| ≥ log n, for the frequency θ̂ of ones in n tosses."""
    far = [k for k in range(n + 1) if (k - n * theta) ** 2 >= n * log2(n, maths) ** 2]
    return Fraction(sum(math.comb(n, k) * theta**k * (1 - theta) ** (n - k) for k in far))


def redundancy(
    f: Semimeasure, g: Semimeasure, alphabet: String, n: int, maths: ModuleType = math
) -> MathsNumber:
    """(3.2), (3.3), (3.5), (3.7): E log(f/g) under f, in bits.

    For almost every f of a family with k parameters, no g keeps it below (k/2) log n in the long
    run (Theorem 1), and the semi-predictive code reaches that (Theorem 3).
    """
    return sum(f(x) * code_length(g(x) / f(x), maths) for x in strings(alphabet, n) if f(x))


def kraft_sum(g: Semimeasure, alphabet: String, n: int) -> Fraction:
    """(3.4): Σ g(x) over the strings of length n. For a regular length −log g, it is at most 1."""
    return Fraction(sum(map(g, strings(alphabet, n))))


def prediction_error_bound(
    k: int, n: int, epsilon: Fraction, maths: ModuleType = math
) -> MathsNumber:
    """(3.6), Theorem 2: 1 + (k − ε) ln n/n, a mean squared error over σ², with k = p + q."""
    return 1 + (k - epsilon) * maths.log(n) / n


def neutral_length(x: Probabilities, c: MathsNumber, maths: ModuleType = math) -> MathsNumber:
    """(4.1): −log q*(x) = Σ L*(⌈xₜ⌉), for positive numbers under the universal density."""
    return sum(universal_length(math.ceil(y), c, maths) for y in x)


def useful_information(
    x: Probabilities, complexity: MathsNumber, c: MathsNumber, maths: ModuleType = math
) -> MathsNumber:
    """(4.2): −log q*(x) − l(x)."""
    return neutral_length(x, c, maths) - complexity


def prior_information(
    x: Probabilities, guess: MathsNumber, k: int, c: MathsNumber, maths: ModuleType = math
) -> MathsNumber:
    """(4.3): −log q*(x) − guess − L*(k), where guess = −log f₀(x) has k ≥ 1 parameters."""
    return neutral_length(x, c, maths) - guess - universal_length(k, c, maths)


def likelihood_information(
    complexity: MathsNumber, guess: MathsNumber, k: int, c: MathsNumber, maths: ModuleType = math
) -> MathsNumber:
    """(4.4): the useful less the prior information, −log f₀(x) − l(x) + L*(k)."""
    return guess - complexity + universal_length(k, c, maths)


def fair_coin_ratio(n0: int, n1: int) -> Fraction:
    """(5.1), Example 3: 2^D = (n + 1)!/(n0! n1! 2ⁿ). The coin passes as fair if this is ≥ 1."""
    n = n0 + n1
    return Fraction(math.factorial(n + 1), math.factorial(n0) * math.factorial(n1) * 2**n)


def _from_counts(counts: Sequence[int], start: int) -> Fraction:
    """The probability of a string with these counts, when each symbol's tally starts at `start`."""
    x = [a for a, count in enumerate(counts) for _ in range(count)]
    return probability(dirichlet_steps(x, dict.fromkeys(range(len(counts)), Fraction(start))))


def margins(table: CrossTable) -> tuple[list[int], list[int]]:
    """The row sums and the column sums."""
    return [sum(row) for row in table], [sum(column) for column in zip(*table, strict=True)]


def free_table(table: CrossTable) -> Fraction:
    """(5.2), Example 4: P_F. Every cell starts at 1, and the next cell is predicted from them."""
    return _from_counts([count for row in table for count in row], 1)


def independent_table(table: CrossTable) -> Fraction:
    """(5.3): P_I, corrected. From the same start, row and column are predicted by the margins."""
    rows, columns = margins(table)
    return _from_counts(rows, len(columns)) * _from_counts(columns, len(rows))


def g_statistic(table: CrossTable, maths: ModuleType = math) -> MathsNumber:
    """(5.4): its sum G² = 2 Σ nᵢⱼ ln(nᵢⱼ n/(nᵢ. n.ⱼ))."""
    rows, columns = margins(table)
    cells = [(c, rows[i] * columns[j]) for i, row in enumerate(table) for j, c in enumerate(row)]
    return 2 * sum(c * maths.log(Fraction(c * sum(rows), m)) for c, m in cells if c)


# Poland and Hutter, Sections 2, 3 and 6: models, selection and the six rules ----------------------


def leak(f: Semimeasure, alphabet: String, x: String) -> Fraction:
    """(1), Lemma 4: f(x) − Σ f(xa). A semimeasure has f(ε) ≤ 1 and leaks ≥ 0, a measure 1 and 0."""
    return f(x) - sum(f((*x, a)) for a in alphabet)


def factorized(rows: Callable[[int], Probabilities]) -> Semimeasure:
    """(27): ν(x) = Π νₜ(xₜ) on the symbols 0, 1, …, where rows(t) is νₜ for t = 1, 2, …."""
    return lambda x: probability(rows(t)[a] for t, a in enumerate(x, start=1))


def iid(row: Probabilities) -> Semimeasure:
    """The model with one row at every step."""
    return factorized(lambda t: row)


def semimeasure(model: Any) -> Semimeasure:
    """The function ν of one of this package's models, which are state machines."""

    def nu(x: String) -> Fraction:
        mass, state = Fraction(model.mass), model.start
        for a in x:
            if not mass:
                break
            mass *= model.checked_row(state)[model.alphabet.index(a)]
            state = model.step(state, a)
        return mass

    return nu


class Class(NamedTuple):
    """Semimeasures ν with weights w > 0 that sum to at most 1, and a rule that breaks ties."""

    models: Sequence[Semimeasure]
    weights: Probabilities
    alphabet: String
    tie: str | Callable[[tuple[int, ...], int], int] = "weight"

    @classmethod
    def of(cls, models: Any) -> "Class":
        """The same class as a `ModelClass`."""
        nus = [semimeasure(model) for model in models.models]
        return cls(nus, models.weights, models.alphabet, models.tie)


def scores(c: Class, x: String) -> list[Fraction]:
    """w ν(x) for each model ν."""
    return [w * nu(x) for nu, w in zip(c.models, c.weights, strict=True)]


def mixture(c: Class, x: String) -> Fraction:
    """(2): ξ(x) = Σ w ν(x)."""
    return Fraction(sum(scores(c, x)))


def two_part(c: Class, x: String) -> Fraction:
    """(11): ρ(x) = max w ν(x)."""
    return max(scores(c, x))


def selected(c: Class, x: String) -> int:
    """(10): the index of νˣ, a model that maximises w ν(x), and so has the shortest code."""
    values = scores(c, x)
    ties = tuple(i for i, value in enumerate(values) if value == max(values))
    if callable(c.tie):
        return c.tie(ties, len(x))
    if c.tie == "weight":
        return max(ties, key=lambda i: c.weights[i])
    return ties[-1] if c.tie == "alternate" and len(x) % 2 else ties[0]


def conditional(f: Semimeasure, alphabet: String, x: String) -> list[Fraction]:
    """(3): f(a|x) = f(xa)/f(x) for each symbol a."""
    return [quotient(f((*x, a)), f(x)) for a in alphabet]


def normalized(row: Probabilities) -> list[Fraction]:
    """(13): a row divided by its sum."""
    return [quotient(q, Fraction(sum(row))) for q in row]


def predict(c: Class, rule: str, x: String) -> list[Fraction]:
    """Definition 2, Definition 3, (12), Definition 16: the row that each of six rules predicts."""
    joints: dict[str, Semimeasure] = {
        "bayes": lambda y: mixture(c, y),
        "dynamic": lambda y: two_part(c, y),  # selects anew for each continuation
        "static": lambda y: c.models[selected(c, x)](y),  # keeps the model selected on x
        "hybrid": lambda y: c.models[selected(c, y)](y),  # selects anew, and drops the weights
    }
    row = conditional(joints[rule.removesuffix("-normalized")], c.alphabet, x)
    return normalized(row) if rule.endswith("-normalized") else row


def normalizer(c: Class, rule: str, x: String) -> Fraction:
    """(22), Corollary 11: N(x), the product of the row sums u along x and after it."""
    return probability(Fraction(sum(predict(c, rule, x[:t]))) for t in range(len(x) + 1))


def selections(c: Class, x: String) -> list[int]:
    """Theorem 21, Lemma 22, Corollary 23: the model on each prefix. To stabilise is to keep one."""
    return [selected(c, x[:t]) for t in range(len(x) + 1)]


def concentration(law: Sequence[tuple[MathsNumber, Fraction]], eta: MathsNumber) -> Fraction:
    """(28), (29): Q(U, η) = sup P(u ≤ U ≤ u + η), given each value of U with its probability."""
    return max(Fraction(sum(p for value, p in law if u <= value <= u + eta)) for u, _ in law)


def martingale(x: String) -> Fraction:
    """Example 19, Claim 20: our f. One child lands just across ¾, unless f is too small: dead."""
    f, edge = Fraction(1), Fraction(3, 4)
    for n, a in enumerate(x, start=1):
        margin = Fraction(1, 2 ** (n + 2))
        symbol, across = (0, edge - margin) if f > edge else (1, edge + margin)
        if 2 * f >= across:
            f = across if a == symbol else 2 * f - across
    return f


# Poland and Hutter, Sections 4, 5 and 8: losses and their bounds ----------------------------------


def histories(mu: Semimeasure, alphabet: String, n: int) -> list[tuple[String, Fraction]]:
    """Each string of length n that has positive probability, with that probability."""
    return [(x, mu(x)) for x in strings(alphabet, n) if mu(x)]


def expectations(
    mu: Semimeasure, alphabet: String, horizon: int, f: Callable[[String], MathsNumber]
) -> list[MathsNumber]:
    """(4): E f(x<ₜ) = Σ μ(x) f(x) over the strings of length t − 1, for t = 1, …, horizon."""
    return [sum(f(x) * mass for x, mass in histories(mu, alphabet, n)) for n in range(horizon)]


def distance(
    loss: str, p: Probabilities, q: Probabilities, maths: ModuleType = math
) -> MathsNumber:
    """(21), (23), (24), (25), (26), Lemma 6: the distance from the true row p to the row q.

    If Σ q ≤ 1, square and Hellinger distance are at most KL, and at most absolute distance.
    """

    def divergence(a: Fraction, b: Fraction) -> MathsNumber:
        if a == 0:
            return 0
        return a * maths.log(a / b) if b else math.inf

    terms: dict[str, Callable[[Fraction, Fraction], MathsNumber]] = {
        "square": lambda a, b: (a - b) ** 2,
        "absolute": lambda a, b: abs(a - b),
        "hellinger": lambda a, b: (maths.sqrt(a) - maths.sqrt(b)) ** 2,
        "kl": divergence,
    }
    return sum(terms[loss](a, b) for a, b in zip(p, q, strict=True))


def expected_loss(
    c: Class,
    mu: Semimeasure,
    rule: str,
    horizon: int,
    loss: str = "square",
    maths: ModuleType = math,
) -> MathsNumber:
    """(7): Σₜ E distance(μ(·|x<ₜ), the rule's row). Convergence in mean sum keeps it bounded."""

    def step(x: String) -> MathsNumber:
        return distance(loss, conditional(mu, c.alphabet, x), predict(c, rule, x), maths)

    return sum(expectations(mu, c.alphabet, horizon, step))


def large_errors(
    c: Class, mu: Semimeasure, rule: str, horizon: int, epsilon: Fraction
) -> MathsNumber:
    """(6): the expected number of steps at which some entry is off by more than ε."""

    def step(x: String) -> bool:
        pairs = zip(conditional(mu, c.alphabet, x), predict(c, rule, x), strict=True)
        return any(abs(p - q) > epsilon for p, q in pairs)

    return sum(expectations(mu, c.alphabet, horizon, step))


def normalizer_sum(c: Class, mu: Semimeasure, rule: str, horizon: int) -> MathsNumber:
    """Theorem 9, Theorem 12: Σₜ E |1 − u|. It is ≤ 2/w for dynamic and ≤ 1/w for static MDL."""
    return sum(expectations(mu, c.alphabet, horizon, lambda x: abs(1 - sum(predict(c, rule, x)))))


CONSTANTS = {"dynamic-normalized": 2, "dynamic": 8, "static": 21, "static-normalized": 32}


def loss_bound(rule: str, w: Fraction, maths: ModuleType = math) -> MathsNumber:
    """(5), Theorem 7, Corollary 10, Corollary 13, Corollary 14: ln(1/w) for Bayes, c/w for MDL.

    If the truth has weight w, this bounds square and Hellinger loss at every horizon. Theorem 1 is
    the case of Bayes.
    """
    return maths.log(1 / w) if rule == "bayes" else CONSTANTS[rule] / w


def risk(row: Probabilities, table: Sequence[Probabilities], y: int) -> Fraction:
    """Σₐ row[a] table[a][y], the expected loss of the action y."""
    return Fraction(sum(q * losses[y] for q, losses in zip(row, table, strict=True)))


def action(row: Probabilities, table: Sequence[Probabilities]) -> int:
    """Section 8.1: the first action with the least risk under a predicted row."""
    return min(range(len(table[0])), key=partial(risk, row, table))


def decision_loss(
    mu: Semimeasure,
    predicted: Callable[[String], Probabilities],
    alphabet: String,
    horizon: int,
    table: Sequence[Probabilities],
) -> MathsNumber:
    """L = Σₜ E risk of the action for the predicted row. Regret is L less the L of the truth."""

    def step(x: String) -> Fraction:
        return risk(conditional(mu, alphabet, x), table, action(predicted(x), table))

    return sum(expectations(mu, alphabet, horizon, step))


def worst_case(m: Fraction, p: Fraction) -> tuple[Fraction, Fraction]:
    """Lemma 25, Lemma 26: δ~, the most regret of predicting p for m, and ℓ~, the truth's loss."""
    most = max(p, 1 - p)
    return abs(p - m) / most, min(m, p) * (1 - max(m, p)) / most


def regret_bound(h: MathsNumber, own: MathsNumber, maths: ModuleType = math) -> MathsNumber:
    """(33), Lemma 24, Theorem 27: 2h + 2√(2hL), for Hellinger loss ≤ h and the truth's loss L."""
    return 2 * h + 2 * maths.sqrt(2 * h * own)


def code_interval(nu: Semimeasure, alphabet: String, x: String) -> tuple[Fraction, Fraction]:
    """Proposition 30: [F, F + ν(x)), where F is the mass of the earlier strings of that length."""
    same_length = strings(alphabet, len(x))
    before = Fraction(sum(map(nu, same_length[: same_length.index(tuple(x))])))
    return before, before + nu(x)
