"""One input as it is being drawn: its profile, what has been drawn so far, and the choices to draw the rest with."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from grader.inputs.expressions import Known
from grader.inputs.profiles import ARRAY_STYLES, Profile
from grader.inputs.randomness import Randomness
from grader.inputs.sizes import Length, span
from grader.source.clues import Clues

T = TypeVar("T")
# Functions of the reference module, by name.
Hooks = dict[str, Callable[..., Any]]

# How far above its least a size is. A step that is listed twice turns up twice as often.
_SIZE_STEPS = {
    Profile.TINY: (0, 0, 0, 1, 1, 1, 1, 1, 2),
    Profile.SMALL: (0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 7),
    Profile.MEDIUM: tuple(range(4, 20)),
    Profile.ORDINARY: tuple(range(3, 11)),
    Profile.EXTREME: (0, 0, 1, 1, 2, 4, 8, 11),
    Profile.REPEATED: (1, 2),
    Profile.MANY_STEPS: (1, 2),
    Profile.MOST_STEPS: (1, 2),
}
_LONG_SHARES = (1, 0.87, 0.55, 0.43, 0.35, 0.25, 0.23, 0.15, 0.12)


class Drawing:
    def __init__(self, randomness: Randomness, profile: Profile, clues: Clues, hooks: Hooks, turn: int = 0) -> None:
        """`turn` counts the suite's earlier inputs of this profile."""
        self.randomness, self.profile, self.clues, self.hooks, self.turn = randomness, profile, clues, hooks, turn
        self.integer, self.real, self.many, self.resampled = (
            randomness.integer,
            randomness.real,
            randomness.many,
            randomness.resampled,
        )
        self.style = randomness.in_turn(("style", profile), ARRAY_STYLES[profile])
        # Which part of which argument is being drawn. Each place goes through the kinds on its own.
        self.place: tuple[Hashable, ...] = (profile is Profile.TINY,)
        # The dimensions and earlier arguments, for bounds to use.
        self.known = Known()
        # Earlier values, for later ones to echo: that is how a target comes to be in its list.
        self.numbers: list[float] = []
        self.texts: list[str] = []
        self.arrays: dict[tuple[Length, ...], Any] = {}

    def at(self, key: Hashable) -> "Drawing":
        """The same drawing, at a part of this place."""
        inner = object.__new__(Drawing)  # copy.copy would take a tenth of a search
        vars(inner).update(vars(self))
        inner.place = (*self.place, key)
        return inner

    def for_items(self, key: Hashable = "item") -> "Drawing":
        """For the items of a container, which stay small however long it is."""
        inner = self.at(key)
        inner.profile = self.profile if self.profile in (Profile.TINY, Profile.ORDINARY) else Profile.SMALL
        return inner

    def one_of(self, options: Sequence[T]) -> T:
        return options[self.integer(0, len(options) - 1)]

    def one_in(self, count: int) -> bool:
        return self.integer(1, count) == 1

    def in_turn(self, series: Hashable, kinds: Sequence[T]) -> T:
        """The next kind that is due at this place."""
        return self.randomness.in_turn((self.place, series), kinds)

    def length(self, length: Length) -> int:
        low, high = span(length, self.known)
        return low if low == high else self.size(low, high, self.profile)

    def size(self, low: int, high: int, profile: Profile) -> int:
        if profile is Profile.LARGEST:
            return high
        if profile is Profile.LONG:
            share = self.in_turn("long", _LONG_SHARES)
            size = int(high * share) + self.integer(0, 2)  # so that it is seldom a round number
        else:
            steps: tuple[int, ...] = _SIZE_STEPS[profile]
            if profile is Profile.TINY and low == 0:
                steps += (-1, 2, 3)
            size = max(low, 1) + self.in_turn(("size", profile), steps)
        return min(max(size, low), high)
