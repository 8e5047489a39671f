from hypothesis import given
from hypothesis import strategies as st

from exactmdl import definitions as d
from exactmdl import exact
from exactmdl.models import IID, NML
from exactmdl.prediction import expected_redundancy
from exactmdl.verify.strategies import rows


@given(size=st.integers(1, 3), n=st.integers(1, 4), data=st.data())
def test_nml_needs_no_rows_at_its_own_length(size, n, data):
    truth, model = IID(data.draw(rows(size))), NML(n, size)
    theirs = d.redundancy(d.semimeasure(truth), d.semimeasure(model), truth.alphabet, n, exact)
    assert float(expected_redundancy(truth, model, n).bits) == float(theirs)
    assert expected_redundancy(truth, model, n + 1).bits.is_infinite
