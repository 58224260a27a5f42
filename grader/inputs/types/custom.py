from typing import Any

import numpy as np

from grader.errors import GradeError
from grader.inputs.base import Input, Move
from grader.inputs.drawing import Drawing, Hooks
from grader.inputs.expressions import BadDeclaration, Outside
from grader.inputs.sizes import Measure, Name
from grader.system.signatures import signature_of
from grader.values.delivery import delivered


class Custom(Input, frozen=True, kw_only=True, tag="custom"):
    """Drawn from the Hypothesis strategy that a function of the reference module returns."""

    strategy: Name

    def hook_names(self) -> list[str]:
        return [self.strategy]

    def unchecked_needs(self, hooks: Hooks) -> list[str]:
        return list(signature_of(hooks[self.strategy]).parameters) if self.strategy in hooks else []

    def check_as_part(self) -> None:
        raise BadDeclaration("`custom` stands for a whole input, not a part of one")

    def check(self, value: Any, measure: Measure) -> None:
        """Only the strategy knows what is valid, so whatever it drew or a case gives is taken."""

    def draw(self, drawing: Drawing) -> Any:
        if self.strategy not in drawing.hooks:
            raise Outside("cannot be drawn without the reference")
        given = {name: drawing.known[name] for name in self.unchecked_needs(drawing.hooks) if name in drawing.known}
        strategy = drawing.hooks[self.strategy](**delivered(given))
        if not hasattr(strategy, "validate"):
            raise GradeError(f"`{self.strategy}` returns {strategy!r:.60}, where a Hypothesis strategy is wanted")
        return drawing.randomness.from_strategy(strategy)

    def nudge(self, value: Any, move: Move) -> Any:
        if isinstance(value, np.ndarray):
            return move(value) if value.dtype.kind == "f" else value
        if type(value) is float:
            return float(move([value])[0])
        if isinstance(value, dict):
            return {key: self.nudge(item, move) for key, item in value.items()}
        return type(value)(self.nudge(item, move) for item in value) if isinstance(value, list | tuple) else value
