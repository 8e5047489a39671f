"""How a Complexity shows itself to pandas and in a notebook."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NoReturn, Self, TypeVar

from exactmdl.exact import CodeLength, brief

K = TypeVar("K")
V = TypeVar("V")
_SHOWN = 20  # So many rows fit on a screen. A longer table shows only its shortest models.


class ReadOnlyDict(dict[K, V]):
    """A dict that cannot be changed. pandas would take any other mapping for a list of its keys."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("A result is immutable. dict() gives a copy that can be changed.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type[Self], tuple[dict[K, V]]]:
        return type(self), (dict(self),)


def html_table(
    models: Mapping[K, tuple[int, CodeLength]], ranking: Sequence[K], ties: Sequence[K], n: int
) -> str:
    """Each model's key, k and length, with the shortest in bold."""
    caption = f"Code lengths of {n:,} observations"
    keys = list(models)
    if len(keys) > _SHOWN:
        caption += f": the {_SHOWN} shortest of {len(keys):,} models"
        keys = list(ranking[:_SHOWN])
    lines = [
        f"<caption>{caption}</caption>",
        "<tr><th>key</th><th>k</th><th>L(x|k), bits</th></tr>",
    ]
    for key in keys:
        k, length = models[key]
        cell = "<td><b>{}</b></td>" if key in ties else "<td>{}</td>"
        texts = (brief(key), brief(k), format(length.bits, ".10g"))
        lines.append(f"<tr>{''.join(cell.format(escape(text)) for text in texts)}</tr>")
    return "\n".join(["<table>", *lines, "</table>"])
