"""The index of a generated table or Series: None for the default, or distinct whole numbers.

Within one input, all of one length have the same labels, since pandas lines up their rows by label.
"""

from collections.abc import Iterator
from itertools import count
from typing import Any

from grader.inputs.drawing import Drawing
from grader.inputs.expressions import Outside
from grader.inputs.profiles import Profile
from grader.records.traits import Trait
from grader.values.data import SeriesArgument, TableArgument
from grader.values.tables import counts_from_zero

Labels = list[int] | None
# As filtering, slicing and sorting leave an index. A kind that is listed twice turns up twice as often.
_KINDS = ("default",) * 5 + ("gaps", "later", "shuffled", "shuffled gaps")
MAX_LABEL = 10**9


def of(value: Any) -> Labels:
    return value.labels if isinstance(value, SeriesArgument | TableArgument) else None


def drawn(rows: int, drawing: Drawing) -> Labels:
    # A repeated call has one argument drawn again, which must still line up with the others.
    kind = "default" if drawing.profile is Profile.REPEATED else drawing.in_turn("index", _KINDS)
    random = drawing.randomness.filler()
    labels = list(range(rows))
    if "gaps" in kind:
        labels = random.randint(1, 4, rows).cumsum().tolist()
    elif kind == "later":
        first = drawing.one_of((1, 10))
        labels = list(range(first, first + rows))
    if "shuffled" in kind:
        labels = [labels[place] for place in random.permutation(rows)]
    return fitted(labels, rows, drawing)


def fitted(labels: Labels, rows: int, drawing: Drawing) -> Labels:
    """Valid labels for that many rows, which are these as far as they can be."""
    if labels is not None:
        unused = count(max(labels, default=-1) + 1)
        firsts = {label: place for place, label in reversed(list(enumerate(labels)))}
        kept = {place: label for label, place in firsts.items()}
        labels = [kept[place] if place in kept else next(unused) for place in range(rows)]
    return drawing.known.labels.setdefault(rows, None if labels is None or counts_from_zero(labels) else labels)


def cut(labels: Labels, kept: list[int]) -> Labels:
    return labels and [labels[place] for place in kept]


def check(labels: Labels, rows: int) -> None:
    if labels is not None and not (len(set(labels)) == len(labels) == rows and all(map(_is_in_range, labels))):
        raise Outside("does not have one label of its own for each row")


def _is_in_range(label: int) -> bool:
    return 0 <= label <= MAX_LABEL


def traits(name: str, value: Any) -> Iterator[Trait]:
    if labels := of(value):
        yield Trait(f"the index of `{name}` is not 0, 1, 2, ...")
        if labels != sorted(labels):
            yield Trait(f"the index of `{name}` is not in ascending order")
