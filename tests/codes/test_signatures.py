import inspect

import pytest

from exactmdl.codes import formulas
from exactmdl.codes.signatures import alphabet_option, example_call, function_for


def test_the_function_passes_on_arguments_by_name_and_options_apart():
    def evaluate(form, arguments, unit):
        return form, arguments, unit

    bdeu = function_for(formulas.bdeu, evaluate, {"unit": "bits"}, "package", ">>> example")
    assert str(inspect.signature(bdeu)) == "(table, sample_size=1, *, unit='bits')"
    assert (bdeu.__name__, bdeu.__module__) == ("bdeu", "package")
    assert bdeu("T") == (formulas.bdeu, {"table": "T", "sample_size": 1}, "bits")
    assert bdeu("T", 5, unit="nats") == (formulas.bdeu, {"table": "T", "sample_size": 5}, "nats")
    with pytest.raises(TypeError):
        bdeu("T", 5, "nats")


def test_the_example_of_a_test_takes_its_statistic():
    assert example_call(formulas.dirichlet) == "dirichlet([3, 7], 2)"
    assert example_call(formulas.fair_coin_test) == "fair_coin_test([3, 7]).statistic"


def test_an_alphabet_is_offered_only_where_unseen_symbols_matter():
    assert alphabet_option(formulas.laplace) == {"alphabet": None}
    assert alphabet_option(formulas.maximum_likelihood) == {}
