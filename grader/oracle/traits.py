"""Conditions that an input meets, in words. Hints of the form "only when ..." are chosen from these."""

from collections.abc import Iterator
from itertools import combinations, permutations
from typing import Any

import numpy as np

from grader.literals import literal
from grader.spec import model
from grader.spec.model import Problem
from grader.suite import Test
from grader.values import Array, Raises, is_number, leaves, shape, unpack

_SIZES = (1, 2, 3, 10, 16, 32, 50, 64, 100, 128, 256, 500, 1000)
_LARGE = (1, 10, 100, 1000, 10_000, 1_000_000)
_SMALL = ("0.001", "0.0001")


def traits(problem: Problem, test: Test) -> list[str]:
    arguments = dict(zip(problem.inputs, unpack(test.arguments)))
    found = list(_of_sizes(test.sizes))
    grids = {}
    for name, value in arguments.items():
        declared = problem.inputs[name]
        value = value.items if isinstance(value, Array) else value
        if isinstance(declared, model.Choice | model.Boolean):
            found.append(f"`{name}` is {literal(value)}")
            continue
        if isinstance(value, str | list | dict) and isinstance(getattr(declared, "length", None), model.Range):
            found += [f"`{name}` is empty"] if not value else _of_sizes({f"len({name})": len(value)})
        found += _of_value(f"`{name}`", value)
        if (grid := _grid(value)) is not None:
            grids[name] = grid
            found += _of_input_grid(f"`{name}`", grid, mixed=getattr(declared, "dtype", "") == "any")
    for (name, grid), (other_name, other) in permutations(grids.items(), 2):
        first, second = problem.inputs[name], problem.inputs[other_name]
        if grid.shape == other.shape and getattr(first, "shape", 0) == getattr(second, "shape", 0):
            found += _of_pair(f"`{name}`", grid, f"`{other_name}`", other)
    for (name, value), (other_name, other) in permutations(arguments.items(), 2):
        if isinstance(other, list | str) and (type(value) is str or (type(value) is int and type(other) is list)):
            found.append(f"`{name}` is {'in' if value in other else 'not in'} `{other_name}`")
        elif type(value) is int and type(other) is int and value >= other:
            found.append(f"`{name}` is above `{other_name}`" if value > other else _both(name, other_name))
    return found + list(_of_answer(problem, unpack(test.expected)))


def _both(name: str, other: str) -> str:
    return "`{}` equals `{}`".format(*sorted((name, other)))


def _of_sizes(sizes: dict[str, int]) -> Iterator[str]:
    for name, size in sizes.items():
        if size <= 2:
            yield f"{name} == {size}"
        yield from (f"{name} > {bound}" for bound in _SIZES if size > bound)
        yield f"{name} is {'odd' if size % 2 else 'even'}"
    for (name, size), (other_name, other) in combinations(sizes.items(), 2):
        yield f"{name} {'==' if size == other else '!='} {other_name}"
        if size != other:
            yield f"{name} > {other_name}" if size > other else f"{other_name} > {name}"


def _grid(value: Any) -> Any:
    if isinstance(value, list) and shape(value) and (flat := leaves(value)) and all(map(is_number, flat)):
        try:
            grid = np.array(value)
        except ValueError:
            return None
        return grid if grid.dtype.kind in "if" else None
    return None


def _of_value(name: str, value: Any) -> Iterator[str]:
    if is_number(value):
        yield f"{name} is 0" if value == 0 else f"{name} is not 0"
        if value < 0:
            yield f"{name} is negative"
        yield from (f"{name} is above {bound}" for bound in _LARGE if value > bound)
        yield from (f"{name} is below {bound} in size, but not 0" for bound in _SMALL if 0 < abs(value) < float(bound))
    elif isinstance(value, str):
        kinds = {"a capital letter": str.isupper, "a space": str.isspace, "a digit": str.isdigit}
        yield from (f"{name} has {kind}" for kind, test in kinds.items() if any(map(test, value)))
        if any(not letter.isalnum() and not letter.isspace() for letter in value):
            yield f"{name} has punctuation"
        if value != value.strip() or "  " in value:
            yield f"{name} has a leading, trailing or double space"
        if len(set(value)) < len(value):
            yield f"{name} has a repeated character"
    elif isinstance(value, list | dict):
        if isinstance(value, list) and shape(value) == (len(value),) and len(set(map(repr, value))) < len(value):
            yield f"{name} has a repeated value"
        sizes = [abs(leaf) for leaf in leaves(value) if is_number(leaf)]
        if any(is_number(leaf) and leaf < 0 for leaf in leaves(value)):
            yield f"{name} has a negative entry"
        if 0 in sizes:
            yield f"{name} has a zero entry"
            yield from [f"{name} is all zeros"] * (not any(sizes))
        largest, smallest = max(sizes, default=0), min(filter(None, sizes), default=1)
        yield from (f"{name} has an entry above {bound} in size" for bound in _LARGE if largest > bound)
        yield from (f"{name} has a non-zero entry below {bound} in size" for bound in _SMALL if smallest < float(bound))


def _of_input_grid(name: str, grid: Any, *, mixed: bool) -> Iterator[str]:
    if mixed and grid.dtype.kind == "i":
        yield f"{name} is all integers"
    if (grid % 1).any():
        yield f"{name} has a fractional entry"
    if grid.max() < 0:
        yield f"{name} is all negative"
    if grid.ndim == 1 and (grid[1:] < grid[:-1]).any():
        yield f"{name} is not in ascending order"
    if grid.ndim == 2:
        if not grid.any(axis=0).all():
            yield f"{name} has an all-zero column"
        if not grid.any(axis=1).all():
            yield f"{name} has an all-zero row"
        if (grid == 1).all(axis=0).any():
            yield f"{name} has a column of ones"
        if len(grid) > 1 and (grid == grid[0]).all(axis=0).any():
            yield f"{name} has a constant column"
        if len({row.tobytes() for row in grid}) < len(grid):
            yield f"{name} has two equal rows"


def _of_pair(name: str, grid: Any, other_name: str, other: Any) -> Iterator[str]:
    if (grid < other).any():
        yield f"an entry of {name} is below its match in {other_name}"
    if name < other_name and (grid == other).any():
        yield f"{name} and {other_name} are equal in some place"
    if name < other_name and (grid != other).any() and (abs(grid - other) <= 1e-4 * abs(other) + 1e-8).all():
        yield f"{name} and {other_name} are nearly equal"


def _of_answer(problem: Problem, answer: Any) -> Iterator[str]:
    if isinstance(answer, Raises):
        yield f"it should raise {answer.kinds[0]}"
    elif len(problem.outputs) > 1:
        yield from (trait for trait in _of_value("the right answer", answer) if "in size" in trait)
    elif answer is None or isinstance(answer, bool) or answer in ([], "", {}, -1):
        yield f"the right answer is {literal(answer)}"
    else:
        yield from _of_value("the right answer", answer)
