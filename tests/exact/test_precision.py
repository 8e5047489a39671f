"""Other threads, forked children and a user's own code beside the lock on flint's precision."""

import gc
import os
import subprocess
import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction as F

import flint
import mpmath
import pytest

import exactmdl as mdl
from exactmdl import Undecided, recipes, verify
from exactmdl.exact.precision import map_series
from exactmdl.models import Bernoulli, FunctionModel, arithmetic_decode, arithmetic_encode
from exactmdl.prediction import LossTable, ModelClass, regret

COIN = Bernoulli("1/3")


def with_a_worker(value):
    """Return the value, once another thread has used the library."""
    assert flint.ctx.prec == 53
    worker = threading.Thread(target=lambda: float(mdl.laplace([3, 7]).bits), daemon=True)
    worker.start()
    worker.join(10)
    assert not worker.is_alive()
    return value


def waiting_coin():
    return FunctionModel(
        lambda _: with_a_worker(["2/3", "1/3"]), 2, start=0, step=lambda t, _: with_a_worker(t + 1)
    )


def test_a_model_may_wait_for_another_thread():
    assert mdl.expected_loss(Bernoulli(0), waiting_coin(), 2) == F(4, 9)
    assert mdl.expected_loss(waiting_coin(), Bernoulli(0), 2) == F(5, 9)
    mixture, x = ModelClass([waiting_coin(), Bernoulli("1/2")]).bayes_model(), (0, 1, 1) * 40
    assert arithmetic_decode(mixture, arithmetic_encode(mixture, x), len(x)) == x


def test_so_may_a_tie_rule_a_loss_and_a_table():
    twins = ModelClass([COIN, Bernoulli("2/3")], tie=lambda ties, _: with_a_worker(ties[-1]))
    assert mdl.expected_loss(COIN, twins.predictor("static"), 1) == F(2, 9)
    assert mdl.expected_loss(COIN, COIN, 3, loss=lambda p, q: with_a_worker(1)) == 3
    assert regret(COIN, COIN, 3, LossTable(lambda _: with_a_worker([[0, 1], [1, 0]]))) == 0


def test_threads_share_a_value_that_rests_on_a_users_model():
    def chain():
        return FunctionModel(lambda n: [F(1, n + 2), F(n + 1, n + 2)], 2, start=0, step=int.__add__)

    shared, alone = (mdl.expected_loss(COIN, chain(), 40, loss="kl") for _ in range(2))
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(shared.to_decimal, range(30, 400, 30)))
    assert found == [alone.to_decimal(digits) for digits in range(30, 400, 30)]
    assert flint.ctx.prec == 53


def run(script):
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_can_compute_while_its_parent_held_the_lock():
    run("""
import os, signal, threading, flint, exactmdl as mdl
from exactmdl.exact.precision import at_precision
held, done = threading.Event(), threading.Event()
threading.Thread(target=at_precision, args=(999, lambda: held.set() or done.wait())).start()
held.wait()
if not (child := os.fork()):
    signal.alarm(20)
    os._exit((float(mdl.laplace([3, 7]).bits), flint.ctx.prec) != (10.366322214245816, 53))
done.set()
assert os.waitpid(child, 0)[1] == 0
""")


@pytest.mark.parametrize("bits", [53, 20])
def test_tables_that_are_built_while_a_thread_sets_the_precision(bits):
    run(f"""
import sys, threading, flint, numpy as np
from exactmdl import arrays, codes
sys.setswitchinterval(1e-4)
counts, busy = np.random.default_rng(0).integers(1, 10**7, (300, 2)), True
def meddle():
    while busy:
        flint.ctx.prec = {bits}
(thread := threading.Thread(target=meddle, daemon=True)).start()
during = arrays.kt(counts).tolist()
busy = thread.join(0)
thread.join()
assert during == arrays.kt(counts).tolist() == [float(codes.kt(row).bits) for row in counts]
""")


def test_the_warning_filters_and_the_collector_are_left_alone():
    collecting = []

    def noisy(counts):
        warnings.warn("Not an error of the function's.", stacklevel=1)
        time.sleep(1e-4)
        return recipes.laplace(counts)

    def results():
        collecting.append(gc.isenabled())
        yield ((1,), 1)

    with warnings.catch_warnings(action="error"), ThreadPoolExecutor(3) as pool:
        before = list(warnings.filters)
        sweeps = [pool.submit(verify.sweep, noisy, "laplace", max_size=n) for n in (9, 14, 20)]
        while not all(sweep.done() for sweep in sweeps):
            with pytest.raises(UserWarning):
                warnings.warn("This thread's own.", stacklevel=1)
            time.sleep(1e-3)
        assert [sweep.result().verdict for sweep in sweeps] == ["correct"] * 3
        assert warnings.filters == before
    verify.check_results(results(), "elias_gamma")
    assert collecting == [True]


@pytest.mark.skipif(sys.platform == "win32", reason="needs interval timers")
def test_an_interrupt_at_any_moment_leaves_the_lock_free():
    script = """
import random, signal, threading, flint, exactmdl as mdl
from exactmdl.exact.precision import at_precision, unlocked

def interrupt(*_):
    raise KeyboardInterrupt

signal.signal(signal.SIGALRM, interrupt)
for _ in range(3000):
    try:
        signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-5, 1e-4))
        while True:
            at_precision(200, at_precision, 300, unlocked, at_precision, 400, int)
    except KeyboardInterrupt:
        assert flint.ctx.prec == 53
other = threading.Thread(target=lambda: float(mdl.kt([1, 2]).bits), daemon=True)
other.start()
other.join(30)
assert not other.is_alive()
"""
    run(script)


def test_threads_agree_and_leave_precision_as_found():
    def digits(n):
        return format(mdl.laplace([n, 10**n]).bits, f".{20 * n}e")

    expected = [digits(n) for n in range(1, 30)] * 5
    interval, found = sys.getswitchinterval(), flint.ctx.prec
    flint.ctx.prec = 17
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(digits, [*range(1, 30)] * 5)) == expected
        assert f"{mdl.log_star_constant():.150f}".startswith("2.8651084158399")
        assert (flint.ctx.prec, flint.ctx.cap, mpmath.mp.prec) == (17, 10, 53)
    finally:
        sys.setswitchinterval(interval)
        flint.ctx.prec = found


def test_a_series_that_a_foreign_cap_cuts_is_never_used():
    def interrupted(times):
        caps = [10] * times

        def inverse(series):
            if caps:
                flint.ctx.cap = caps.pop()
            return 1 / series + 1

        return inverse

    assert map_series(interrupted(2), [1, -1], 30) == [2] + [1] * 29
    with pytest.raises(Undecided, match="cap"):
        map_series(interrupted(1000), [1, -1], 30)
    assert flint.ctx.cap == 10
