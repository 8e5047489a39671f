"""Words that resolve an ambiguity which the shape of a file has raised, or that raise one.

No word selects a layout by itself: with an unknown word in its place, the file is read in the
same way or refused. `heads_counts` tells whether a heading is a usual one for counts, and so on.
"""

import re
from collections.abc import Callable


def any_of(pattern: str) -> Callable[[str], bool]:
    """A test of a whole label, whatever its letter case and the punctuation around it."""
    return lambda label: bool(re.fullmatch(pattern, label.casefold().strip(" :.*()")))


AVERAGES = (
    r"mean|average|avg|mittelwert|durchschnitt|moyenne|m[eé]dia|promedio|gemiddelde|średnia"
    r"|среднее|平均值?"
)
is_average = any_of(AVERAGES)
SPREADS = r"sd|std|st(?:an)?d\w*\.? ?(?:dev|err)\w*|stdev|variance"
is_summary = any_of(rf"{AVERAGES}|{SPREADS}|median|min|max|minimum|maximum|count")
heads_labels = any_of(
    r"age|code|dose|grade|group|id|level|row labels|year|jahr|année|año|anno|ano|jaar|år|rok|год|年"
)
heads_counts = any_of(r"n|counts?|freq|frequency|size|anzahl|häufigkeit|effectif|frecuencia")
heads_shares = any_of(
    r"\D*%\D*|(?:.*[ _.])?(?:percent(?:age)?|pct)(?:[ _.].*)?|proportion|share|rate|expected count"
)
heads_pivot = any_of(r"(?:count|sum) of .+")
heads_notes = any_of(r"notes?|remarks?|comments?")
heads_nothing = any_of(r"|unnamed: \d+")  # pandas gives this name to an index that it reads back.
heads_numbering = any_of(r"(?:.*[ _])?id|index|idx|no|nr|obs|rows?|row[ _.]?(?:names?|id)|#")
heads_variable = any_of(
    r"[a-mo-z]\d*|time|trend|period|step|hour|day|week|month|quarter|year|age|dose|level|zeit|tag"
)
is_open_class = any_of(r"\d+ ?(?:\+|(?:or|and) (?:more|over))|(?:>=?|≥) ?\d+")
is_note = any_of(r"(?s)(?:(?:source|note|quelle|fuente|fonte|anmerkung)[sn]?\b|[†‡]|n ?= ?\d).*")
