"""Right formulas, evaluated by the methods of public packages. Each is named for its quantity.

No code is copied. Where a package cuts a corner, as with a short constant, these do not.
"""

from collections import Counter, defaultdict
from math import ceil, exp, inf, lgamma, log, log1p, log2, pi, sqrt

import numpy as np

LN2 = log(2)
gammaln = np.vectorize(lgamma, otypes=[float])


def universal_length__loop(n):
    # As in graph summarisation (VoG): start from the constant, and add the positive iterates.
    cost, term = log2(2.8651084158399073), log2(n)
    while term > 0:
        cost, term = cost + term, log2(term)
    return cost


def elias_delta__codeword(n):
    # As bit-string libraries do: write the codeword out, and measure it.
    digits = format(n, "b")
    header = format(len(digits), "b")
    return len("0" * (len(header) - 1) + header + digits[1:])


def elias_omega__recursive(n):
    # As dsi-bitstream does: a block, after the code of its width less one.
    if n <= 1:
        return 1
    width = n.bit_length()
    return elias_omega__recursive(width - 1) + width


def log_binomial__summed(n, k):
    # As in graph summarisation (VoG): a sum of logarithms, here with lgamma when it is long.
    k = min(k, n - k)
    if k > 300:
        return (lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)) / LN2
    return sum(log2(n - i) - log2(i + 1) for i in range(k))


def log_multinomial__binomials(counts):
    # As enumerative coders do: a product of binomial coefficients of the running total.
    seen, nats = 0, 0.0
    for c in counts:
        seen += c
        nats += lgamma(seen + 1) - lgamma(c + 1) - lgamma(seen - c + 1)
    return nats / LN2


def laplace__two_stage(counts):
    # As in pattern mining (SQS): the index of a composition, then of an arrangement.
    n, m = sum(counts), len(counts)
    composition = lgamma(n + m) - lgamma(n + 1) - lgamma(m)
    arrangement = lgamma(n + 1) - sum(lgamma(c + 1) for c in counts)
    return (composition + arrangement) / LN2


def kt__tabulated(counts):
    # As CTW compressors do: a table of running sums for small counts, and lgamma beyond it.
    table = [0.0]
    for i in range(min(max(counts), 255)):
        table.append(table[-1] + log(i + 0.5))
    top = sum(table[c] if c < 256 else lgamma(c + 0.5) - lgamma(0.5) for c in counts)
    half = len(counts) / 2
    return (lgamma(sum(counts) + half) - lgamma(half) - top) / LN2


def dirichlet__beta(counts, alpha):
    # As scipy.stats.dirichlet does: log B of the prior, less log B of the posterior.
    def log_beta(a):
        return gammaln(a).sum() - lgamma(a.sum())

    prior = np.full(len(counts), alpha)
    posterior = prior + np.array(counts, dtype=float)
    return (log_beta(prior) - log_beta(posterior)) / LN2


def maximum_likelihood__usages(counts):
    # As Krimp does: each used code has a length, which is paid at each use.
    total = sum(counts)
    lengths = [(usage, -log2(usage / total)) for usage in counts if usage]
    return sum(usage * length for usage, length in lengths)


def two_part_counts__penalized(counts):
    # As bnlearn's BIC does: the log-likelihood, less a coefficient times the parameters.
    n, parameters = sum(counts), len(counts) - 1
    likelihood = sum(c * log(c / n) for c in counts if c)
    return -(likelihood - log(n) / 2 * parameters) / LN2


def binary_sum(n):
    # Mononen and Myllymäki's bounded sum for C(n, 2), and Szpankowski's expansion for large n.
    if n > 20000:
        series = 1 + 1 / (12 * n) + 1 / (288 * n**2) - 139 / (51840 * n**3)
        return sqrt(n * pi / 2) * series + 2 / 3 - 4 / (135 * n) + 8 / (2835 * n**2)
    total, term, digits = 1.0, 1.0, 17
    for j in range(min(n, ceil(2 + sqrt(2 * n * digits * log(10))))):
        term *= (n - j) / n
        total += term
    return total


def log_regret(n, m):
    # Kontkanen and Myllymäki's recurrence, rescaled before it overflows. In nats.
    older, newer, shift = 1.0, binary_sum(n), 0.0
    for k in range(3, m + 1):
        older, newer = newer, newer + n / (k - 2) * older
        if newer > 1e200:
            older, newer, shift = older / newer, 1.0, shift + log(newer)
    return shift + log(newer) if m > 1 else 0.0


def fitted_nats(counts):
    size = sum(counts)
    return sum(c * log(size / c) for c in counts if c)


def nml_sum__recurrence(n, symbols):
    # As the SCCI package does: C(n, k + 2) = C(n, k + 1) + (n/k) C(n, k).
    before, last = 1.0, binary_sum(n)
    for k in range(1, symbols):
        before, last = last, last + n * before / k
    return before


def nml__recurrence(counts):
    # As the SCCI package does: the fitted length, and the regret by the linear recurrence.
    n, m = sum(counts), len(counts)
    return (fitted_nats(counts) + log_regret(n, m)) / LN2


def fnml__by_configuration(table):
    # As bnlearn does: the conditional log-likelihood, less a regret for each observed row.
    levels = len(table[0])
    likelihood = -sum(map(fitted_nats, table))
    penalty = sum(log_regret(size, levels) for size in map(sum, table) if size > 0)
    return -(likelihood - penalty) / LN2


def qnml__regrets(table):
    # As bnlearn does: the conditional log-likelihood, less a difference of two regrets.
    n, q, r = sum(map(sum, table)), len(table), len(table[0])
    likelihood = -sum(map(fitted_nats, table))
    return -(likelihood - (log_regret(n, q * r) - log_regret(n, q))) / LN2


def entropy__normalized(counts):
    # As scipy.stats.entropy does: normalise, sum the elementwise terms, then change the base.
    if not any(counts):
        return 0.0
    pk = np.array(counts, dtype=float)
    pk = pk / pk.sum()
    terms = -pk * np.log(np.where(pk > 0, pk, 1))
    return terms.sum() / LN2


def mutual_information__contingency(table):
    # As scikit-learn's mutual_info_score does: logarithms of the nonzero cells and the margins.
    cells = np.array(table, dtype=float)
    if not cells.any():
        return 0.0
    i, j = np.nonzero(cells)
    total, joint = cells.sum(), cells[i, j]
    outer = cells.sum(axis=1)[i] * cells.sum(axis=0)[j]
    terms = joint / total * (np.log(joint) + log(total) - np.log(outer))
    return max(terms.sum(), 0.0) / LN2


def conditional_entropy__chain_rule(table):
    # As infotheo and pyitlib do: the joint entropy, less that of the condition.
    def shannon(p):
        p = p[p > 0]
        return -np.sum(p * np.log2(p))

    joint = np.array(table, dtype=float)
    joint /= joint.sum() or 1
    return shannon(joint.ravel()) - shannon(joint.sum(axis=1))


def g_statistic__divergence(table):
    # As scipy.stats.chi2_contingency does: expected counts from the margins, then a divergence.
    observed = np.array(table, dtype=float)
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / (observed.sum() or 1)
    used = observed > 0
    return 2 * np.sum(observed[used] * np.log(observed[used] / expected[used]))


def conditional_g_statistic__strata(tables):
    # As pcalg and causal-learn do: each stratum has its own margins, and an empty cell adds 0.
    total = 0.0
    for stratum in tables:
        cells = np.array(stratum, dtype=float)
        rows, columns, size = cells.sum(axis=1), cells.sum(axis=0), cells.sum()
        for i, j in np.argwhere(cells):
            total += cells[i, j] * log(cells[i, j] * size / (rows[i] * columns[j]))
    return 2 * total


def k2__arrays(table):
    # As pgmpy's K2 does: three sums over an array of counts.
    counts = np.array(table, dtype=float)
    q, r = counts.shape
    cells, rows = gammaln(counts + 1).sum(), gammaln(counts.sum(axis=1) + r).sum()
    return -(cells - rows + q * lgamma(r)) / LN2


def bdeu__observed_rows(table, sample_size):
    # As pgmpy's BDeu does: sums over the observed rows, with the prior spread over all of them.
    counts = np.array(table, dtype=float)
    alpha, beta = sample_size / len(counts), sample_size / counts.size
    seen = counts[counts.sum(axis=1) > 0]
    cells = gammaln(seen + beta).sum() - seen.size * lgamma(beta)
    rows = gammaln(seen.sum(axis=1) + alpha).sum() - len(seen) * lgamma(alpha)
    return (rows - cells) / LN2


def ctw__sequential(sequence, depth, alphabet):
    # As MC-AIXI-CTW does: each symbol updates the log-probabilities on its path, from the leaf up.
    counts, own, mixed = defaultdict(Counter), defaultdict(float), {}
    context = (0,) * depth
    for symbol in sequence:
        for level in range(depth, -1, -1):
            node = context[:level]
            seen = counts[node]
            own[node] += log((seen[symbol] + 0.5) / (seen.total() + alphabet / 2))
            seen[symbol] += 1
            if level == depth:
                mixed[node] = own[node]
            else:
                split = sum(mixed.get((*node, a), 0.0) for a in range(alphabet))
                high, gap = max(own[node], split), abs(own[node] - split)
                mixed[node] = high + log1p(exp(-gap)) - LN2
        context = (symbol, *context)[:depth]
    return -mixed.get((), 0.0) / LN2


def markov_length__ngrams(sequence, alphabet, order):
    # As NLTK's Laplace model does, but adaptively: counts of n-grams and of their contexts.
    grams, contexts, size = Counter(), Counter(), len(alphabet)
    bits = min(order, len(sequence)) * log2(size)
    for start in range(len(sequence) - order):
        gram = sequence[start : start + order + 1]
        bits -= log2((grams[gram] + 1) / (contexts[gram[:-1]] + size))
        grams[gram] += 1
        contexts[gram[:-1]] += 1
    return bits


def gaussian_length__fitted(values):
    # As scipy.stats.norm does: fit the location and scale, then sum the log-density.
    x = np.array(values, dtype=float)
    x = x - x[0]
    scale = x.std()
    if scale == 0:
        return -inf
    z = (x - x.mean()) / scale
    return np.sum(z**2 / 2 + log(2 * pi) / 2 + log(scale)) / LN2


def least_squares__centered(y, regressors):
    # As scikit-learn's LinearRegression does: centre, solve, then recover the intercept.
    x, target = np.array(regressors, dtype=float), np.array(y, dtype=float)
    centre, level = x.mean(axis=0), target.mean()
    slopes = np.linalg.lstsq(x - centre, target - level, rcond=1e-15)[0]
    return [level - centre @ slopes, *slopes]


def residual_sum(target, columns):
    target, columns = target - target.mean(), columns - columns.mean(axis=0)
    residuals = target - columns @ np.linalg.lstsq(columns, target, rcond=1e-15)[0]
    return residuals @ residuals


def bic__likelihood(y, regressors):
    # As statsmodels' OLS does, by the concentrated log-likelihood, here without its constant.
    n, k = len(y), len(regressors[0]) + 1
    rss = residual_sum(np.array(y, dtype=float), np.array(regressors, dtype=float))
    likelihood = -n / 2 * np.log(rss / n)
    return -2 * likelihood + k * log(n)


def autoregressive_bic__lag_matrix(series, max_order):
    # As statsmodels' ar_select_order does: one matrix of lags, and a fit to its leading columns.
    windows = np.lib.stride_tricks.sliding_window_view(np.array(series, dtype=float), max_order + 1)
    target, lags = windows[:, -1], windows[:, -2::-1]
    size, scores = len(target), []
    for p in range(max_order + 1):
        variance = residual_sum(target, lags[:, :p]) / size
        scores.append(size * np.log(variance) + (p + 1) * log(size))
    return scores


def arma_length__kalman(series, ar, ma, variance):
    # As statsmodels' ARIMA and R's arima do: innovations from a filter with a stationary start.
    r = max(len(ar), len(ma) + 1)
    move, shock = np.eye(r, k=1), np.zeros(r)
    move[: len(ar), 0], shock[: len(ma) + 1] = ar, [1, *ma]
    noise = variance * np.outer(shock, shock)
    cover = np.linalg.solve(np.eye(r * r) - np.kron(move, move), noise.ravel()).reshape(r, r)
    state, terms = np.zeros(r), []
    for value in series:
        error, spread = value - state[0], cover[0, 0]
        terms.append(log(2 * pi * spread) + error**2 / spread)
        gain = cover[:, 0] / spread
        state = move @ (state + gain * error)
        cover = move @ (cover - np.outer(gain, cover[0])) @ move.T + noise
    return sum(terms) / 2 / LN2


def bayes__joint_likelihood(models, weights, history):
    # As scikit-learn's MultinomialNB does: counts times log-probabilities, normalised by a shift.
    rows, prior = np.array(models, dtype=float), np.array(weights, dtype=float)
    counts = np.bincount(np.array(history, dtype=int), minlength=rows.shape[1])
    with np.errstate(divide="ignore"):
        joint = np.log(prior) + np.log(rows[:, counts > 0]) @ counts[counts > 0]
    if joint.max() == -inf:
        return [0.0] * rows.shape[1]
    posterior = np.exp(joint - joint.max())
    return list(posterior @ rows / posterior.sum())
