"""The three kinds of variant of a closed form, alone and together."""

from exactmdl.exact import code_length
from exactmdl.verify import Region
from exactmdl.verify.quantities.closed_forms import (
    added_term,
    closed_form,
    edited_input,
    other_formula,
)


def _unary(n):
    return code_length(f"1/{2**n}")


def test_an_edit_changes_the_input_of_the_formula_but_not_that_of_an_added_term():
    quantity = closed_form(_unary, "n", {"n": int}, [Region("ordinary", "all", examples=[(1,)])])
    shifted = edited_input("shifted", "it codes n + 1", lambda n: n + 1)
    doubled = other_formula("doubled", "it is twice as long", lambda n: _unary(2 * n))
    padded = added_term("padded", "100 bits for each unit", lambda n: 100 * n)
    assert (quantity.name, quantity.summary) == ("unary", "n, in bits")
    assert quantity.evaluate((3,), (shifted,)).bits == 4
    assert quantity.evaluate((3,), (doubled,)).bits == 6
    assert quantity.evaluate((3,), (shifted, doubled, padded)) == 8 + 300
