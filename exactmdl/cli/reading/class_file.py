"""A class of models, from a file or from standard input."""

from exactmdl.cli.reading.files import read_file
from exactmdl.models import Model
from exactmdl.prediction import ModelClass, parse_class


def load_class(path: str) -> tuple[ModelClass, Model | None]:
    """What `prediction.read_class` gives, for any file that the other commands can read."""
    source = read_file(path)
    return parse_class(source.text, source.name)
