"""Code as a graph of steps, each made from others. It has no variables and no order, so neither can disguise it."""

from collections.abc import Iterable

# A file or cell, and a line of it.
Line = tuple[str, int]
# A step is described twice: with what lies within so many steps of it, and within so many.
NEAR, FAR = 2, 3


class NotComparable(Exception):
    """The message says why."""


class Step:
    """One operation. Its `inputs` are part of what it is; what it `brings`, as a function its body, is only used."""

    __slots__ = ("brings", "inputs", "kind", "lines", "same_as")

    def __init__(self, kind: str, inputs: Iterable["Step"] = (), lines: tuple[Line, ...] = ()) -> None:
        self.kind, self.inputs, self.lines = kind, list(inputs), lines
        self.brings: list[Step] = []
        # For a name that is looked up once the whole file has been read.
        self.same_as: Step | None = None


def used_by(roots: Iterable[Step]) -> list[Step]:
    """The roots and all that they need. Dead code is what this leaves out."""
    found: dict[Step, None] = {}
    waiting = list(roots)
    while waiting:
        step = waiting.pop()
        if step not in found:
            found[step] = None
            waiting += step.inputs
            waiting += step.brings
            if step.same_as:
                waiting.append(step.same_as)
    return list(found)


def shapes_of(steps: list[Step]) -> dict[Step, tuple[int, int]]:
    """The near and far shape of each step that has inputs: a hash of its kind and its inputs' shapes, in any order."""
    inputs = {step: [each.same_as or each for each in step.inputs] for step in steps if step.inputs}
    rounds = [{step: hash(step.kind) for step in steps}]
    for _ in range(FAR):
        last = rounds[-1].__getitem__
        rounds.append(rounds[0] | {step: hash((step.kind, sum(map(last, own)))) for step, own in inputs.items()})
    return {step: (rounds[NEAR][step], rounds[FAR][step]) for step in inputs}
