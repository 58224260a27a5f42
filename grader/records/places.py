"""Places in a student's code, and parts of it that were not run. A worker may send these, so their size is bounded."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MAX_TEXT = 2000
ShortText = Annotated[str, Meta(max_length=2 * MAX_TEXT)]
# A file's name as the worker knows it, and a line.
Spot = tuple[ShortText, Annotated[int, Meta(ge=0, le=10**8)]]


class Skipped(Struct, frozen=True, tag=True, array_like=True):
    """Top-level code that could not be parsed, or that failed."""

    reason: ShortText
    extent: Literal["statement", "block", "cell"]
    spot: Spot
    # The module or file that it could not find, if that is why.
    lacks: ShortText | None = None
