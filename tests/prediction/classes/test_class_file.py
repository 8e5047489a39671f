from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactmdl.exact import ExactMDLError, InvalidInput, TooLarge
from exactmdl.prediction import parse_class, read_class
from exactmdl.prediction.classes.class_file import KINDS

COIN = '[[model]]\ntype = "bernoulli"\ntheta = 0.1\n'


def test_decimals_are_read_exactly():
    named = parse_class(f"{COIN}weight = 0.3\n{COIN}weight = 7_0e-2", "c")
    assert named.models.weights == (Fraction(3, 10), Fraction(7, 10))
    assert named.models.models[0].probability("1") == Fraction(1, 10)


def test_weights_names_and_version_may_be_left_out():
    named = parse_class(COIN * 3, "c")
    assert named.models.weights == (Fraction(1, 3),) * 3
    assert (named.models.names, named.truth) == (("model 1", "model 2", "model 3"), None)


@pytest.mark.parametrize(
    ("keys", "probability"),
    [
        ('type = "bernoulli"\ntheta = "1/3"', "2/27"),
        ('type = "iid"\nprobabilities = {b = 0.5, a = 0.25}\nmass = 0.5', "1/32"),
        ('type = "markov"\ntransitions = [[0.8, 0.2], [0.25, 0.75]]', "3/40"),
        ('type = "markov"\ntransitions = {a = [0, 1], b = [0.5, 0.5]}\ninitial = [1, 0]', "1/2"),
        ('type = "product"\nrows = [[0.5, 0.5], [0.1, 0.9]]\nperiod = 2', "9/40"),
        ('type = "deterministic"\nprefix = "a"\ncycle = "b"', "1"),
        ('type = "laplace"', "1/12"),
        ('type = "KT"', "1/16"),
        ('type = "dirichlet"\nalpha = [1, 2]', "1/10"),
    ],
)
def test_each_type_of_model(keys, probability):
    (model,) = parse_class(f'alphabet = "ab"\n[[model]]\n{keys}', "c").models.models
    assert model.probability("abb") == Fraction(probability)


def test_the_truth_is_a_member_or_a_model_of_its_own():
    assert parse_class(f'truth = "model 1"\n{COIN}', "c").truth.probability("1") == Fraction(1, 10)
    assert parse_class(f'{COIN}[truth]\ntype = "kt"', "c").truth.probability("11") == Fraction(3, 8)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 2\nnew = 1\n" + COIN, "c: version is 2"),
        ("version = true\n" + COIN, "only numbers and text"),
        ("alphabett = 2\n" + COIN, "'alphabett' is not a key"),
        (COIN + COIN + "wieght = 1", "c, model 2: 'wieght' is not a key"),
        (COIN + 'truth = "model 1"', "model 1: 'truth' is not a key"),
        (COIN + COIN + "weight = 0.5", "every model a weight"),
        (COIN + "weight = 1\n" + COIN + "weight = 1", "sum to at most 1"),
        (COIN + 'name = "a"\n' + COIN + 'name = "a"', "same name"),
        (COIN.replace("0.1", "true"), "only numbers and text"),
        (COIN.replace("0.1", "nan"), "not a number"),
        (COIN.replace("0.1", "1.5"), "between 0 and 1"),
        (COIN.replace("0.1", "1/3"), "in quotes"),
        (COIN.replace("0.1", "0,1"), "line 3"),
        (COIN.replace("0.1", "1" * 5000), "in quotes"),
        (COIN.replace("0.1", "[" * 5000), "nested too deeply"),
        (COIN.replace("theta = 0.1", ""), "needs the key theta"),
        (COIN.replace("[[model]]", "[model]"), r"\[\[model\]\]"),
        ("alphabet = 3\n" + COIN, "two symbols"),
        ('truth = "x"\n' + COIN, "truth is 'x'"),
    ],
)
def test_a_faulty_class_is_refused(text, message):
    with pytest.raises(InvalidInput, match=message):
        parse_class(text, "c")


def test_a_file_of_version_1_opens_as_windows_saves_it(tmp_path):
    text = f'version = 1\nalphabet = "éa"\ntruth = "coin"\n{COIN}name = "coin"\n'
    path = tmp_path / "class.toml"
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    models, truth = read_class(path)
    assert (models.names, models.models) == (("coin",), (truth,))
    assert truth.probability("éa") == Fraction(9, 100)


def test_a_file_that_cannot_be_read_is_named(tmp_path):
    with pytest.raises(InvalidInput, match=r"Cannot read .*missing"):
        read_class(tmp_path / "missing.toml")
    (tmp_path / "wide.toml").write_text(COIN, encoding="utf-16")
    with pytest.raises(InvalidInput, match=r"wide\.toml is not UTF-8"):
        read_class(str(tmp_path / "wide.toml"))


def test_a_huge_exponent_is_refused():
    with pytest.raises(TooLarge, match="model 1"):
        parse_class(COIN.replace("0.1", "1e-999999999"), "c")


VALUES = st.recursive(
    st.sampled_from(["0", "1", "2", "-1", "0.5", '"01"', '""', "true", "2020-01-01"]),
    lambda inner: (
        st.lists(inner, max_size=2).map(lambda items: f"[{', '.join(items)}]")
        | inner.map("{{0 = {}}}".format)
    ),
    max_leaves=5,
)


@st.composite
def documents(draw):
    def lines(required, optional):
        chosen = st.fixed_dictionaries(
            dict.fromkeys(required, VALUES), optional=dict.fromkeys(optional, VALUES)
        )
        return "".join(f"{key} = {value}\n" for key, value in draw(chosen).items())

    name = draw(st.sampled_from(list(KINDS)))
    top = lines([], [draw(st.sampled_from(["alphabet", "tie", "truth", "version"]))])
    extra = [*KINDS[name].optional, draw(st.sampled_from(["weight", "name"]))]
    return f'{top}[[model]]\ntype = "{name}"\n{lines(KINDS[name].required, extra)}'


@settings(max_examples=10 * settings().max_examples)
@given(documents())
def test_any_document_gives_a_class_or_our_own_error(text):
    with suppress(ExactMDLError):
        assert sum(parse_class(text, "c").models.predict([], "bayes").values()) <= 1


def test_what_is_no_text_is_refused():
    with pytest.raises(InvalidInput, match="must be a string"):
        parse_class(COIN.encode())
