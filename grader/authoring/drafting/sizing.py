"""Which sizes are free, which go together and which are fixed, found by resizing an example."""

import itertools
import random
from collections import Counter
from contextlib import suppress
from typing import Any

import numpy as np

from grader.authoring.drafting.parameters import Declared, as_array, container_of, written
from grader.authoring.drafting.running import Arguments, Outcome, Runner
from grader.inputs.structures import STRUCTURES
from grader.values.data import SeriesArgument, TensorArgument
from grader.values.delivery import delivered

# A parameter, and one of its axes.
Axis = tuple[str, int]
TRIES, MOST_SUBSETS = 16, 80
_NAMES = "NMKLPQRSTUVW"


def _shape(declared: Declared, value: Any) -> tuple[int, ...]:
    if declared["type"] == "array":
        return tuple(np.shape(written(value)))
    return (len(value),) if declared["type"] in ("list", "str") and value is not None else ()


class Sizer:
    def __init__(self, runner: Runner, inputs: dict[str, Declared], examples: list[Arguments]) -> None:
        """The solution answers each of the examples."""
        self.runner, self.inputs, self.chance = runner, inputs, random.Random(0)
        shapes = [self._sizes(example) for example in examples]
        # Where sizes are equal, the one with larger numbers goes round more loops, and so shows more.
        ranks = [
            (len(sizes), min(sizes.values(), default=0), sum(each for each in example.values() if type(each) is int))
            for sizes, example in zip(shapes, examples)
        ]
        fullest = ranks.index(max(ranks))
        self.example, self.sizes = examples[fullest], shapes[fullest]
        # The sizes that each axis has in the examples.
        self.seen = {axis: [each[axis] for each in shapes if axis in each] for axis in self.sizes}
        self.shapes = shapes
        # The axes that are being split, and whether the solution runs on other values at their present size.
        self.group: list[Axis] = []
        self.always_runs = True

    def _sizes(self, example: Arguments) -> dict[Axis, int]:
        shapes = {name: _shape(self.inputs[name], value) for name, value in example.items()}
        return {(name, place): size for name, shape in shapes.items() for place, size in enumerate(shape)}

    def dimensions(self) -> dict[str, Declared]:
        """They are written into the inputs' shapes and lengths too."""
        shared = [axes for group in self._groups() for axes in self._split(group)]
        named = [axes for axes in shared if len(axes) > 1 or self.inputs[axes[0][0]]["type"] == "array"]
        free_names = (name for name in itertools.chain(_NAMES, map("N{}".format, range(99))) if name not in self.inputs)
        dimensions: dict[str, Declared] = {}
        for axes, name in zip(sorted(named, key=lambda axes: list(self.sizes).index(axes[0])), free_names):
            seen = [size for axis in axes for size in self.seen[axis]]
            is_long = not dimensions and len(named) < 4 and len({owner for owner, _ in axes}) == len(axes)
            dimensions[name] = {
                "min": min(2 if any(map(self._is_of_classes, axes)) else 1, *seen),
                "max": max(20 if is_long else 6, *seen),
            }
            self._set(axes, name)
        return dimensions

    def _is_of_classes(self, axis: Axis) -> bool:
        declared = self.inputs[axis[0]]
        return declared.get("structure") in ("probabilities", "one_hot") and axis[1] == len(declared["shape"]) - 1

    def _set(self, axes: list[Axis], size: int | str) -> None:
        for name, place in axes:
            if self.inputs[name]["type"] == "array":
                self.inputs[name]["shape"][place] = size
            else:
                self.inputs[name]["length"] = size

    def _groups(self) -> list[list[Axis]]:
        """The axes that are equal in every example."""
        groups: list[list[Axis]] = []
        for axis in self.sizes:
            alike = (g for g in groups if all(x[axis] == x[g[0]] for x in self.shapes if axis in x and g[0] in x))
            if group := next(alike, None):
                group.append(axis)
            else:
                groups.append([axis])
        return groups

    def _split(self, group: list[Axis]) -> list[list[Axis]]:
        """The smallest sets of these axes that can change by themselves. The rest are fixed."""
        is_text = all(self.inputs[name]["type"] == "str" for name, _ in group)
        if len(group) == 1 and (is_text or len(set(self.seen[group[0]])) > 1):
            return [group]
        refilled = [self._run([], 0, group) for _ in range(TRIES)]
        self.group = group
        self.always_runs = all(each.kind != "failed" for each in refilled)
        counts = Counter(line for each in refilled for line in each.lines)
        usual = {line for line, count in counts.items() if count == TRIES}
        found, left = [], list(group)
        subsets = (list(each) for size in range(1, len(group)) for each in itertools.combinations(group, size))
        for axes in itertools.islice(subsets, MOST_SUBSETS):
            if set(axes) < set(left) and not self._is_zipped(axes, left) and self._is_free(axes, usual, is_rest=False):
                found.append(axes)
                left = [axis for axis in left if axis not in axes]
        if is_text or len(set(self.seen[left[0]])) > 1 or self._is_free(left, usual, is_rest=True):
            return [*found, left]
        self._set(left, self.sizes[left[0]])
        return found

    def _is_zipped(self, axes: list[Axis], left: list[Axis]) -> bool:
        """Whether the code pairs the items of one of these with those of another that is left."""
        own, others = ("|".join(name for name, place in each if not place) for each in (axes, set(left) - set(axes)))
        pattern = rf"zip\((\w+, )*(({own}), (\w+, )*({others})|({others}), (\w+, )*({own}))[,)]"
        return bool(own and others) and self.runner.solution.has(pattern)

    def _is_free(self, axes: list[Axis], usual: set[int], *, is_rest: bool) -> bool:
        """It must run when they grow, and not merely by passing over what is added, as `zip` does."""
        pairs = [self._grown_and_cut(axes) for _ in range(TRIES)]
        answered = [(grown, cut) for grown, cut in pairs if grown.has_returned]
        has_broken = self.always_runs and not is_rest and any(grown.kind == "failed" for grown, _ in pairs)
        if has_broken or not answered or not usual <= {line for grown, _ in answered for line in grown.lines}:
            return is_rest and self._shrinks(axes)
        if any(repr(grown.answer) != repr(cut.answer) for grown, cut in answered):
            return True
        are_lists = all(self.inputs[name]["type"] != "array" for name, _ in axes)
        if is_rest:
            return self._shrinks(axes)
        shortened = (self._run([axis], -1, self.group) for axis in self.group for _ in range(TRIES))
        is_needed = self.always_runs and any(each.kind == "failed" for each in shortened)
        return are_lists and not is_needed and not self.runner.solution.has(r"\bzip\(") and self._shrinks(axes)

    def _shrinks(self, axes: list[Axis]) -> bool:
        return self.sizes[axes[0]] < 2 or any(self._run(axes, -1, axes).has_returned for _ in range(TRIES))

    def _grown_and_cut(self, axes: list[Axis]) -> tuple[Outcome, Outcome]:
        grown = self._resized(axes, 1, axes)
        if grown is None:
            return Outcome("failed"), Outcome("failed")
        cut = dict(grown)
        for name, place in axes:
            is_array = self.inputs[name]["type"] == "array"
            cut[name] = np.delete(cut[name], -1, place) if is_array else cut[name][:-1]
        return self.runner.run(self._delivered(grown, axes)), self.runner.run(self._delivered(cut, axes))

    def _run(self, axes: list[Axis], by: int, refilled: list[Axis]) -> Outcome:
        resized = self._resized(axes, by, refilled)
        return Outcome("failed") if resized is None else self.runner.run(self._delivered(resized, refilled))

    def _resized(self, axes: list[Axis], by: int, refilled: list[Axis]) -> Arguments | None:
        """The example with its own values in new places. None if a structure rules out that shape."""
        with suppress(ValueError, IndexError):
            return self.example | {name: self._filled(name, axes, by) for name, _ in refilled}
        return None

    def _filled(self, name: str, axes: list[Axis], by: int) -> Any:
        declared, value = self.inputs[name], self.example[name]
        shape = [size + (by if axis in axes else 0) for axis, size in self.sizes.items() if axis[0] == name]
        if declared["type"] != "array":
            items = self.chance.choices(value, k=shape[0])
            return "".join(items) if isinstance(value, str) else sorted(items) if declared.get("sorted") else items
        array = as_array(value)
        pool = array.ravel().tolist() if np.ptp(array.astype(float)) else [1, 2, 3]
        filled = np.reshape(self.chance.choices(pool, k=int(np.prod(shape))), shape).astype(array.dtype)
        if structure := STRUCTURES.get(declared.get("structure", "")):
            if structure.needs_square and shape[-1] != shape[-2]:
                raise ValueError
            return structure.impose(filled.astype(float), declared["min"], declared["max"], False).astype(array.dtype)
        return filled

    def _delivered(self, arguments: Arguments, refilled: list[Axis]) -> Arguments:
        return arguments | {name: _like(self.example[name], arguments[name]) for name, _ in refilled}


def _like(example: Any, value: Any) -> Any:
    """In the example's kind of container."""
    match container_of(example):
        case "series":
            return delivered(SeriesArgument(value, None))
        case "torch":
            return delivered(TensorArgument(value, str(example.dtype).removeprefix("torch.")))
        case "list" if isinstance(value, np.ndarray):
            return value.tolist()
    return tuple(value) if isinstance(example, tuple) else value
