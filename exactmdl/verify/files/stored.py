"""What all stored JSON files share: the name of their format, and the version of that format.

A release reads every version up to its own. A new key needs no new version, as readers ignore keys
that they do not know.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from exactmdl.exact import InvalidInput, brief

VECTORS = "exactmdl-vectors"
BASELINE = "exactmdl-baseline"
VERSIONS = {VECTORS: 1, BASELINE: 1}


def dumps(format: str, head: Mapping[str, object], cases: Iterable[Mapping[str, object]]) -> str:
    """Return ASCII JSON with one case to a line, which is what a diff should show."""
    head = {"format": format, "version": VERSIONS[format], **head}
    lines = [f"  {json.dumps(key)}: {json.dumps(value)}," for key, value in head.items()]
    rows = ",\n".join(f"    {json.dumps(case)}" for case in cases)
    return "\n".join(["{", *lines, '  "cases": [', rows, "  ]", "}", ""])


@contextmanager
def opened(text: str | bytes, format: str, name: str) -> Iterator[dict[str, Any]]:
    """Check the format and the version, and give the document, with its numbers as text.

    Errors within the block are put down to the file: a KeyError, for one, is reported as damage.
    """
    try:
        document = json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{name} is not JSON: {error}.") from None
    if not isinstance(document, dict) or document.get("format") != format:
        raise InvalidInput(f'{name} is not a file with "format": "{format}".')
    version = str(document.get("version")).removesuffix(".0")  # Some writers have only floats.
    if version not in map(str, range(1, VERSIONS[format] + 1)):
        raise InvalidInput(
            f"{name} has version {brief(document.get('version'))} of its format, but this release"
            f" reads versions up to {VERSIONS[format]}. Upgrade exactmdl."
        )
    try:
        yield document
    except InvalidInput as error:
        raise InvalidInput(f"{name}: {error}") from None
    except KeyError as error:
        raise InvalidInput(f"{name} is damaged: the key {error} is missing.") from None
    except (TypeError, ValueError, AttributeError) as error:
        raise InvalidInput(f"{name} is damaged: {error}.") from None
