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


class Misplaced(Struct, frozen=True, array_like=True):
    """A name that the function uses, and a place that may be why it is missing or is not what the student thinks."""

    kind: Literal["guarded", "in_text", "hides_builtin", "reassigned", "redefined", "changed", "deleted"]
    name: ShortText
    spot: Spot

    @property
    def reason(self) -> str:
        return _REASONS[self.kind].format(f"`{self.name}`")


_REASONS = {
    "guarded": '{} is defined only under `if __name__ == "__main__":`, which is not run; move it above that line',
    "in_text": "{} is defined only in a text cell, which is not run; make it a code cell",
    "hides_builtin": "this takes the name of Python's own {}, which your function uses; choose another name",
    "reassigned": "this gives {} a new value, and the last one is what counts; choose another name",
    "changed": "this later line may change {}, which your function uses; it is graded as that line leaves it",
    "deleted": "this deletes {}, which your function needs",
    "redefined": "{} is defined again here, and the last definition is what counts",
}
