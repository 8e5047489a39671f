"""In another floating-point mode, an answer is right or is refused with the mode's name."""

import ctypes
import math
import platform
import sys
from contextlib import contextmanager
from fractions import Fraction as F
from pathlib import Path
from types import CodeType

import numpy as np
import pytest

import exactmdl as mdl
from exactmdl import arrays, codes, complexity
from exactmdl.exact import Real, Undecided, exp
from exactmdl.models import KT

pytestmark = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="sets the MXCSR register"
)

FTZ, DAZ = 0x8000, 0x40
MODES = {
    "downward": 0x2000,
    "upward": 0x4000,
    "toward zero": 0x6000,
    "FTZ": FTZ,
    "DAZ": DAZ,
    "flushes subnormal": FTZ | DAZ,
}
COUNTS = np.random.default_rng(0).integers(1, 10**7, (300, 2))
TINY = np.random.default_rng(1).uniform(1e-312, 1e-308, (300, 2))
SINGLE = np.array([1e-40, 1e-37], np.float32)
COINS = mdl.ModelClass([mdl.Bernoulli("1/3"), mdl.Bernoulli("3/4")])
WORK = {
    "arrays": lambda: arrays.kt(COUNTS).tobytes(),
    "tiny weights": lambda: format(codes.entropy([1e-310, 1e-305]), ".17g"),
    "tiny weights on arrays": lambda: arrays.entropy(TINY).tobytes(),
    "a tiny float32": lambda: format(codes.entropy(SINGLE), ".17g"),
    "a tiny operand": lambda: Real(5e-324) > 0,
    "a tiny result": lambda: np.float64(float(exp(-720))).tobytes(),
    "tiny data": lambda: mdl.least_squares(TINY[:, 0], TINY[:, 1]),
    "data": lambda: mdl.least_squares(*np.random.default_rng(0).normal(size=(2, 400))),
    "a tiny series": lambda: complexity.ARMA(["1/2"]).predict([1e-310]),
    "one double": lambda: [float(mdl.kt(row).bits) for row in COUNTS[:40]],
    "the grid": lambda: float(mdl.expected_loss(COINS.models[0], COINS.predictor("bayes"), 200)),
    "selections": lambda: mdl.ModelClass([KT(2), *COINS.models]).selections("0110" * 20),
    "greedy order": lambda: mdl.predictive_least_squares(
        *COUNTS[:9].T, 2, order="greedy"
    ).as_fraction(),
}


def control_word():
    environment = (ctypes.c_uint32 * 8)()
    ctypes.CDLL("libm.so.6").fegetenv(environment)
    return environment


@contextmanager
def processor_mode(bits):
    libm, before, changed = ctypes.CDLL("libm.so.6"), control_word(), control_word()
    changed[7] |= bits
    libm.fesetenv(changed)
    try:
        yield
        assert control_word()[7] & (0x6000 | FTZ | DAZ) == bits
    finally:
        libm.fesetenv(before)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("work", WORK)
def test_right_or_refused(work, mode):
    right = WORK[work]()
    with processor_mode(MODES[mode]):
        try:
            found = WORK[work]()
        except Undecided as refusal:
            found = right if mode in str(refusal) else refusal
    assert found == right == WORK[work]()


def test_ordinary_numbers_still_work_where_subnormals_are_flushed():
    with processor_mode(FTZ | DAZ):
        found = float(mdl.laplace([3, 7]).bits), float(exp(-800)), codes.entropy([0.5, 0.5]).bits
        assert mdl.laplace([3, 7]).probability == F(1, 1320)
    assert found == (10.366322214245816, 0, 1)


def whole_or_binary_constants(code):
    for x in code.co_consts:
        if isinstance(x, CodeType):
            yield from whole_or_binary_constants(x)
        elif isinstance(x, float) and (x.is_integer() or math.frexp(x)[0] == 0.5):
            yield x


@pytest.mark.parametrize("mode", ["downward", "upward"])
def test_exact_constants_do_not_depend_on_the_mode_in_which_a_filter_was_compiled(mode):
    root = Path(mdl.__file__).parent
    for path in [*root.glob("filters/*.py"), *root.glob("complexity/regression/*.py")]:
        source = path.read_text(encoding="utf-8")
        with processor_mode(MODES[mode]):
            bent = compile(source, path, "exec")
        right = compile(source, path, "exec")
        assert list(whole_or_binary_constants(bent)) == list(whole_or_binary_constants(right))
