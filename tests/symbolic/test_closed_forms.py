"""Numbers put into an expression give the exact value."""

import inspect
import pickle
from collections import Counter

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational

from exactmdl import Real, codes, symbolic
from exactmdl.codes import formulas
from exactmdl.exact import exp
from tests.codes import takes_weights
from tests.symbolic.symbols import a, n, n0, n1

SHAPES = {
    "counts": (2,),
    "weights": (3,),
    "values": (3,),
    "p": (3,),
    "q": (3,),
    "table": (2, 2),
    "tables": (2, 2, 2),
    "alpha": (2,),
}


@pytest.mark.parametrize("form", formulas.ALL)
@settings(max_examples=5)
@given(data=st.data())
def test_numbers_put_in_give_the_exact_value(form, data):
    in_symbols, in_numbers, values = [], [], {}
    assumed = data.draw(st.sampled_from([{}, {"positive": True}, {"nonnegative": True}]))
    for name in inspect.signature(form).parameters:
        names = sympy.symarray(name, SHAPES.get(name, ()), **assumed)
        numbers = {
            "alpha": st.fractions("1/4", 3, max_denominator=4),
            "sample_size": st.fractions("1/4", 3, max_denominator=4),
            "n": st.integers(6, 9),
        }.get(name, st.sampled_from([0, 0, 1, 2, 6]))
        values |= {symbol: Rational(data.draw(numbers)) for symbol in names.flat}
        if takes_weights(form) or name == "values":
            values[names.flat[0]] += Rational(1, 3)
        in_symbols.append(names.tolist())
        in_numbers.append(np.vectorize(values.get, otypes=[object])(names).tolist())
    ours = pickle.loads(pickle.dumps(getattr(symbolic, form.__name__)(*in_symbols)))
    values = data.draw(st.permutations(list(values.items())))  # They go in one at a time.
    exact = getattr(codes, form.__name__)(*in_numbers)
    if form in formulas.TESTS:
        assert bool(ours.accepts_null.subs(values)) == exact.accepts_null
        assert Real(ours.null.nats.subs(values)) == exact.null.nats
        ours, exact = ours.statistic, exact.statistic
    if form in formulas.STATISTICS:
        assert Real(ours.subs(values)) == exact
    else:
        assert Real(ours.nats.subs(values)) == exact.nats
        assert Real(ours.bits.subs(values)) == exact.bits
        assert Real(ours.probability.subs(values)).to_decimal(30) == exp(-exact.nats).to_decimal(30)


def test_labels_and_matrices():
    assert symbolic.kt(Counter(b=n), alphabet="ab") == symbolic.kt([0, n])
    assert symbolic.dirichlet({"b": n}, {"a": 2, "b": a}) == symbolic.dirichlet([0, n], [2, a])
    table = [[n0, 1], [2, n1]]
    assert symbolic.g_statistic(sympy.Matrix(table)) == symbolic.g_statistic(table)
