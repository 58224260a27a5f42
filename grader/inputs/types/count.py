from typing import Any

from grader.inputs.base import Input
from grader.inputs.bounded import Bound
from grader.inputs.drawing import Drawing
from grader.inputs.profiles import Profile
from grader.inputs.types.integer import Integer

_FEW = (0, 1, 1, 2, 2, 2, 3, 3, 3, 4)
_SEVERAL = (0, 1, 2, 2, 3, 3, 4, 5, 5, 6, 7, 8, 10, 11, 14, 21)
_STEPS = {
    Profile.REPEATED: (2, 3, 4, 5),
    Profile.SMALL: _SEVERAL,
    Profile.ORDINARY: _SEVERAL,
    Profile.EXTREME: _SEVERAL,
}
_SHARES_OF_MOST = (1, 0.36, 0.34)


class Count(Integer, frozen=True, kw_only=True, tag="count"):
    """A number of steps: an integer whose large values take time, and so are few and on small data."""

    min: Bound = 0
    max: Bound = 1000

    def draw(self, drawing: Drawing) -> Any:
        low, high = self.limits(drawing.known)
        width = high - low
        if drawing.profile is Profile.MOST_STEPS:
            steps = int(width * _SHARES_OF_MOST[drawing.turn % len(_SHARES_OF_MOST)]) + drawing.integer(1, 9)
        elif drawing.profile is Profile.MANY_STEPS:
            steps = drawing.integer(width // 50, width // 14 + 1)
        else:
            steps = drawing.in_turn(("steps", drawing.profile), _STEPS.get(drawing.profile, _FEW))
        return min(low + steps, high)

    def draw_many(self, count: int, drawing: Drawing) -> list[Any]:
        """One by one, so that they stay small."""
        return Input.draw_many(self, count, drawing)

    def fewer_steps(self, value: Any) -> Any:
        """An even number fewer, since some answers swing between two values for ever."""
        return value - 2 * (value // 20)

    def weigh(self, value: Any) -> tuple[int, int]:
        bulk, effort = super().weigh(value)
        return bulk, effort + value if type(value) is int else effort
