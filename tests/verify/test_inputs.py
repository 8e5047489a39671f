"""The generators reach every kind of input that has exposed a fault."""

import hashlib
import subprocess
import sys
from fractions import Fraction
from functools import cache
from itertools import chain

import hypothesis
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactmdl import fair_coin_test, g_statistic, independence_test, kt, verify
from exactmdl.models import ctw
from exactmdl.verify import strategies
from exactmdl.verify.errors import search
from exactmdl.verify.inputs.arguments import frozen
from exactmdl.verify.inputs.encoding import as_strings, as_text, read_argument
from exactmdl.verify.inputs.narrowing import EVERYWHERE
from exactmdl.verify.subjects.answers import read_answer
from tests.verify.implementations import lgamma_laplace

YEARS = [1, 3, 2, 5, 4, 6], [[year] for year in range(2000, 2006)]


@pytest.mark.parametrize(
    ("name", "conventions", "arguments", "value"),
    [
        ("laplace", "nats", ([2, 10**16 - 1],), "109.830937283154247823446357703"),
        ("log_binomial", "nats", (800000, 2), "26.4915855827394021366150328771"),
        ("g_statistic", "", ([[4, 0], [1, 3]],), "6.08633065357724615534383455440"),
        ("g_statistic", "", ([[200, 1], [2, 0]],), "0.0198513203451528004322666246062"),
        ("g_statistic", "", ([[1, 2], [3, 6]],), "0"),
        ("g_statistic", "", ([[4721, 4722], [4720, 4721]],), "2.37595393955556107707996481062e-12"),
        ("bdeu", "nats", ([[1, 1, 0], [1, 1, 0]], 1.0), "6.59167373200865814837147142154"),
        ("two_part_counts", "", ([2, 3],), "6.01571701971702436892554003035"),
        ("predictive_least_squares", "", ([1, 3, 2, 5], [[1], [1], [2], [3]], 2), "14"),
        ("predictive_least_squares", "skips the first k rows", (*YEARS, 2), "15.61"),
        # ln(1 − x) = −x − x²/2 − x³/3 − …, at x = 2^−35.
        ("code_length", "nats", (1 - Fraction(1, 2**35),), "2.91038304571572200869166174706e-11"),
        ("elias_delta", "", (2**49 - 1,), "59"),
        ("independence_test", "", ([[0, 1], [4, 2]],), "0"),
    ],
)
def test_a_published_fault_is_among_the_vectors(name, conventions, arguments, value):
    own = [region.name for region in verify.find(name).regions if region.examples]
    text = verify.vectors(
        name,
        "csv",
        digits=30,
        conventions=conventions,
        regions=own,
        where=lambda *a: a == arguments,
    )
    header, row = (line.split(",") for line in text.splitlines())
    assert Fraction(row[header.index("decimal")]) == Fraction(value)


def test_mirror_graphs_tie():
    bdeu = verify.find("bdeu")
    tables = [example[0] for example in bdeu.named_regions("mirror graphs")[0].examples]
    p = [bdeu.reference(table).probability for table in tables]
    assert p[0] * p[1] == p[2] * p[3] == Fraction(3, 8192)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("k2", lambda table: len(table[0]) >= 3 and not all(map(any, table))),
        ("k2", lambda table: not all(map(any, zip(*table, strict=True)))),
        ("log_star", lambda n: n == 65537),
        ("nml", lambda counts: sum(counts) == 1001),
        ("nml", lambda counts: len(counts) == 101),
        ("nml_sum", lambda n, symbols: (n, symbols) == (10**4, 308)),
        ("laplace", lambda counts: 1070 <= sum(counts) < 1100),
        ("g_statistic", lambda table: 0 < g_statistic(table) < 1e-6),
        ("least_squares", lambda y, rows: min(rows)[0] > 10**6),
    ],
)
@pytest.mark.parametrize("seed", [0, 7])
def test_every_seed_reaches(name, kind, seed):
    assert any(kind(*arguments) for arguments in drawn(name, seed))


@cache
def drawn(name, seed=0, region=None):
    quantity = verify.find(name)
    cases = quantity.drawn(seed, quantity.regions, EVERYWHERE)
    return [case.arguments for case in cases if region in (None, case.region)]


def statistic(test, data):
    return abs(float(test(data).statistic.bits))


def feature(name, key):
    return verify.find(name).features[key]


def depth_matters(sequence, depth, alphabet):
    return ctw(sequence, depth, alphabet) != ctw(sequence, depth - 1, alphabet)


@pytest.mark.parametrize(
    ("name", "region", "hits", "share"),
    [
        ("kt", "long", lambda counts: kt(counts).bits > 1075, 0.7),
        ("kt", "lopsided", lambda counts: max(counts) > 10 * min(counts), 1),
        ("kt", "wide", lambda counts: len(counts) > 256, 1),
        ("dirichlet", "parameter", lambda counts, alpha: not 1 / 16 < alpha < 16, 1),
        ("fair_coin_test", "threshold", lambda c: statistic(fair_coin_test, c) < 3, 0.9),
        ("independence_test", "threshold", lambda t: statistic(independence_test, t) < 2, 0.9),
        ("independence_test", "ties", lambda t: statistic(independence_test, t) == 0, 1),
        ("g_statistic", "independent", lambda table: g_statistic(table) == 0, 1),
        ("g_statistic", "closest", lambda t: g_statistic(t) * t[0][0] ** 3 < 1, 1),
        ("g_statistic", "huge", lambda t: sum(t[0]) * sum(r[0] for r in t) > 2**63, 0.7),
        ("g_statistic", "wide", lambda table: max(len(table), len(table[0])) >= 9, 0.8),
        ("conditional_g_statistic", "ordinary", lambda s: not all(any(t[0]) for t in s), 0.2),
        ("ctw", "random", lambda *arguments: ctw(*arguments).bits > 1075, 0.2),
        ("ctw", "deeper", depth_matters, 0.9),
        ("least_squares", "timestamps", lambda y, rows: max(y[0], rows[0][0]) > 1.6e9, 1),
        ("gaussian_length", "large offset", lambda x: min(x) > 2 * (max(x) - min(x)), 1),
        ("select", "ties", feature("select", "tie"), 1),
        ("select", "plain ties", lambda *a: verify.find("select").margin(*a) > 1, 1),
        ("select", "plain ties", feature("select", "tie"), 1),
        ("select", "near-ties", lambda *a: feature("select", "gap")(*a) < 0.01, 1),
        ("select", "long", lambda *a: feature("select", "length")(*a) > 1075, 0.1),
    ],
)
def test_a_region_hits_its_target(name, region, hits, share):
    inputs = drawn(name, 0, region)
    assert sum(bool(hits(*arguments)) for arguments in inputs) >= share * len(inputs) > 0


def test_derived_regions_reach_every_size_and_each_boundary_in_each_role():
    inputs = [case.arguments[0] for case in verify.find("laplace").cases(3)]
    totals, counts, widths = set(map(sum, inputs)), set(chain(*inputs)), set(map(len, inputs))
    edges = {centre + step for centre in (170, 256, 1000, 2**31, 10**17) for step in range(-2, 3)}
    assert totals >= {*range(4100), *edges} and counts >= {*range(2000), *edges}
    assert widths >= {*range(2, 70), *(edge for edge in edges if edge < 1030)}
    assert any(len(set(c)) == 1 and c[0] > 10**9 for c in inputs)


@pytest.mark.parametrize("name", ["markov_length", "bayes", "least_squares"])
def test_long_inputs_reach_boundaries_too(name):
    assert {case.size for case in verify.find(name).cases()} >= {*range(4, 100), 256, 1024}


def test_the_search_comes_within_half_of_a_longer_one(monkeypatch):
    worst = verify.check(lgamma_laplace, "laplace", max_size=10**6).worst_ulps
    monkeypatch.setattr(search, "BUDGET", 10 * search.BUDGET)
    assert verify.check(lgamma_laplace, "laplace", max_size=10**6).worst_ulps <= 2 * worst


def test_seeds_differ():
    assert verify.vectors("kt", "lines", seed=1) != verify.vectors("kt", "lines", seed=2)


def test_the_inputs_are_the_same_on_every_python_and_need_no_hypothesis():
    """If a region is changed on purpose, update the digest."""
    script = (
        "import sys; sys.modules['hypothesis'] = None; from exactmdl import verify\n"
        "for q in verify.all_quantities():\n"
        "    own = None if q.name in ('bdeu', 'ctw') else [r.name for r in q.regions]\n"
        "    sys.stdout.buffer.write(verify.vectors(q, 'lines', regions=own).encode())"
    )
    lines = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert hashlib.sha256(lines).hexdigest()[:16] == "992bc80872511cf9"


@pytest.mark.parametrize("quantity", verify.all_quantities(), ids=lambda quantity: quantity.name)
@hypothesis.settings(max_examples=8)
@given(data=st.data())
def test_strategies_give_inputs_that_the_reference_takes_and_text_keeps(quantity, data):
    arguments = frozen(data.draw(strategies.inputs(quantity)))
    assert read_answer(quantity.evaluate(arguments)).numbers
    for value, (name, kind) in zip(arguments, quantity.arguments.items(), strict=True):
        assert read_argument(as_text(value), kind, name) == value
        assert read_argument(as_strings(value), kind, name) == value


@pytest.mark.parametrize(
    ("strategy", "kind"),
    [
        (strategies.integers(), lambda n: n > 2**53),
        (strategies.counts(["lopsided"]), lambda counts: 10**6 < max(counts) < 10**9),
        (strategies.tables(), lambda table: g_statistic(table) == 0),
        (strategies.sequences(), lambda pair: len(pair[1]) == 4),
        (strategies.regressions(["large offset"]), lambda data: data[1][0][0] > 10**4),
        (strategies.model_classes(), lambda triple: sum(triple[1]) < 1),
    ],
)
def test_strategies_reach_hard_inputs(strategy, kind):
    quick = hypothesis.settings(max_examples=300, phases=["generate"], database=None)
    assert kind(hypothesis.find(strategy, kind, settings=quick))
