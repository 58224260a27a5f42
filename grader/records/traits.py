"""What a suite holds in order to give hints. It is part of a kit's format."""

from typing import Literal

from msgspec import Struct

# A `branch` picks out a path through the code, as a choice does. An `answer` trait is about the right answer.
TraitKind = Literal["input", "branch", "answer"]


class Trait(Struct, frozen=True):
    """A condition that an input meets, in words that follow "it fails only when"."""

    words: str
    kind: TraitKind = "input"


class Mistake(Struct, frozen=True):
    """A known mistake's hint, and its band for some tests that it gets wrong, by index in `visible`."""

    hint: str
    bands: dict[int, bytes]
