"""How one run of a program went, besides its answer. A worker sends this, so its size is bounded."""

from typing import Annotated

from msgspec import Meta, Struct

MAX_READS, MAX_PROMPT, MAX_PRINTED = 300, 200, 10_000
Count = Annotated[int, Meta(ge=0, le=10**9)]


class Read(Struct, frozen=True, array_like=True):
    """The program asks for a line, when it has printed so many whole lines and so many characters of the next."""

    prompt: Annotated[str, Meta(max_length=MAX_PROMPT)]
    line: Count
    column: Count


class Session(Struct, frozen=True, array_like=True):
    # The first ones. Any that come after the typed lines got nothing.
    reads: Annotated[list[Read], Meta(max_length=MAX_READS)]
    # How many there were in all.
    read_count: Count
    # Whether it failed by asking for a line when none was left.
    has_run_out: bool
    # The start of what it printed, if it gave no answer.
    printed: Annotated[str, Meta(max_length=MAX_PRINTED)]
