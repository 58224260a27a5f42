"""The sorts of input that a suite is made of. Every part of one input is drawn to suit its profile."""

import math
from enum import Enum, auto

from msgspec import Struct


class Profile(Enum):
    TINY = auto()  # small enough to work by hand
    SMALL = auto()
    MEDIUM = auto()
    ORDINARY = auto()  # nothing special in its sizes or numbers, which is where a wrong formula shows most
    LONG = auto()  # one size is large
    LARGEST = auto()  # every size is at its max
    EXTREME = auto()  # each array is all very large or all very small, and of one sign
    REPEATED = auto()  # the call will be made again with one argument changed
    MANY_STEPS = auto()  # a count at up to a tenth of its range, on little data
    MOST_STEPS = auto()  # a count near its max, on little data


# A suite has only a few inputs of these profiles, so they avoid zeros, which would make the answer trivial.
SCARCE = (Profile.LARGEST, Profile.REPEATED, Profile.MANY_STEPS, Profile.MOST_STEPS)


class ArrayStyle(Struct, frozen=True):
    """What all the arrays of one input have in common. Whatever is None is drawn for each array."""

    scale: float | None = None
    digits: str | None = None
    pattern: str | None = None
    # Each array lies close to one value, so that nothing cancels and results are as large as they can be.
    aligned: bool = False
    # One vector is the product of a matrix and another vector, so that a linear model fits exactly.
    linear: bool = False


_MODERATE = ArrayStyle(scale=3, pattern="plain")
_USUAL = (
    *[ArrayStyle()] * 10,
    ArrayStyle(pattern="plain"),
    ArrayStyle(digits="int"),
    ArrayStyle(digits="short"),
    ArrayStyle(scale=3),
    ArrayStyle(scale=1e-2),
    ArrayStyle(scale=1e-4, pattern="plain"),
    ArrayStyle(scale=math.inf),
    ArrayStyle(scale=3, digits="int", pattern="plain", linear=True),
    ArrayStyle(scale=3, digits="short", pattern="plain", linear=True),
)
# A style that is listed twice turns up twice as often.
ARRAY_STYLES: dict[Profile, tuple[ArrayStyle, ...]] = {
    Profile.TINY: _USUAL,
    Profile.SMALL: _USUAL,
    Profile.MEDIUM: _USUAL,
    Profile.ORDINARY: (ArrayStyle(scale=math.inf, pattern="plain"), ArrayStyle(scale=10, pattern="plain")),
    Profile.LONG: (*[ArrayStyle()] * 2, ArrayStyle(scale=10, pattern="plain"), ArrayStyle(scale=1, pattern="outlier")),
    Profile.LARGEST: (_MODERATE,),
    Profile.EXTREME: (
        *[ArrayStyle(aligned=True)] * 6,
        *[ArrayStyle(aligned=True, scale=math.inf, digits="int")] * 2,
        ArrayStyle(aligned=True, scale=math.inf),
        ArrayStyle(scale=1, pattern="labels"),
    ),
    Profile.REPEATED: (_MODERATE,),
    Profile.MANY_STEPS: (*[_MODERATE] * 3, ArrayStyle(aligned=True)),
    Profile.MOST_STEPS: (_MODERATE,),
}
