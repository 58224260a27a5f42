"""An edit to a student's code, by its number among all that `source/edits` makes of that code."""

from enum import IntEnum
from typing import Annotated

from msgspec import Meta, Struct

Index = Annotated[int, Meta(ge=0)]


class EditKind(IntEnum):
    """In the order in which they are tried."""

    SLIP = 0
    STEP = 1
    BORROWED_VALUE = 2
    VARIABLE = 3
    BORROWED_PIECE = 4

    @property
    def is_borrowed(self) -> bool:
        """Whether such an edit holds something of the reference."""
        return self in (EditKind.BORROWED_VALUE, EditKind.BORROWED_PIECE)


class Edit(Struct, frozen=True, array_like=True):
    kind: EditKind
    site: Index
    variant: Index
