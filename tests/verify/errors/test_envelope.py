"""The envelope is the documented (16 + e/2) ε κ (|exact| + t)."""

import math
from dataclasses import replace

import numpy as np

from exactmdl import verify
from exactmdl.verify.errors.envelope import bulk_envelopes, envelopes

EPSILON = 2.0**-52
KT = verify.find("kt")
# For two counts with a sum of 5, x = n + e is 7, and the terms x log₂(x + 1) are 21.
INPUTS, EXACT = [((2, 3),)], np.array([-11.0])


def test_the_envelope_of_a_closed_form_is_the_same_alone_and_in_bulk():
    expected = [17 * EPSILON * (11 + 21)]
    assert envelopes(KT, INPUTS, EXACT, EPSILON).tolist() == expected
    assert bulk_envelopes(KT, [np.array([[2, 3]])], EXACT, EPSILON).tolist() == expected


def test_a_formula_that_cancels_nothing_loses_only_a_share_of_its_value():
    quantity = replace(KT, cancels=False)
    assert envelopes(quantity, INPUTS, EXACT, EPSILON).tolist() == [17 * EPSILON * 11]


def test_an_unstable_method_squares_the_condition_number():
    quantity = replace(KT, condition=lambda counts: 2.0**30)
    assert envelopes(quantity, INPUTS, EXACT, EPSILON).tolist() == [17 * EPSILON * 2**30 * 32]
    assert envelopes(quantity, INPUTS, EXACT, EPSILON, power=2).tolist() == [math.inf]
