"""Conditions that a value meets. Hints of the form "it fails only when ..." are chosen from these."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from grader.records.traits import Trait
from grader.values import Raises, is_number, leaves, shape
from grader.values.literals import literal

# That a size is above 1 or 2 is true of nearly every mistake.
_SIZES = (3, 10, 16, 32, 50, 64, 100, 128, 256, 500, 1000)
_NOT_ZERO = "is not 0"
_LARGE = (10, 100, 1000, 10_000, 1_000_000)
_SMALL = ("0.001", "0.0001")


def size_traits(sizes: dict[str, int]) -> Iterator[Trait]:
    for name, size in sizes.items():
        if size <= 2:
            yield Trait(f"{name} == {size}")
        yield from (Trait(f"{name} > {bound}") for bound in _SIZES if size > bound)
        yield Trait(f"{name} is {'odd' if size % 2 else 'even'}")
    for (name, size), (other_name, other) in combinations(sizes.items(), 2):
        yield Trait(f"{name} {'==' if size == other else '!='} {other_name}")
        if size != other:
            yield Trait(f"{name} > {other_name}" if size > other else f"{other_name} > {name}")


def value_traits(subject: str, value: Any) -> Iterator[Trait]:
    """Of any plain value."""
    facts = [*_facts(value), *(_grid_facts(grid) if (grid := as_grid(value)) is not None else ())]
    return (Trait(f"{subject} {fact}") for fact in facts)


def answer_traits(answer: Any, *, has_several_outputs: bool) -> Iterator[Trait]:
    if isinstance(answer, Raises):
        return iter([Trait(f"it should raise {answer.kinds[0]}")])
    if has_several_outputs:
        facts = _magnitude_facts(answer)
    elif answer is None or isinstance(answer, bool) or answer in ([], "", {}, -1):
        facts = iter([f"is {literal(answer)}"])
    else:
        facts = (fact for fact in _facts(answer) if fact != _NOT_ZERO)
    return (Trait(f"the right answer {fact}", "answer") for fact in facts)


def pair_traits(name: str, value: Any, other_name: str, other: Any) -> Iterator[Trait]:
    """How one argument stands to another."""
    if (type(value) is str and isinstance(other, list | str)) or (type(value) is int and type(other) is list):
        yield Trait(f"`{name}` is {'in' if value in other else 'not in'} `{other_name}`")
        yield from (Trait(f"`{name}` {fact} `{other_name}`") for fact in _place_facts(value, other))
    elif type(value) is int and type(other) is int and value > other:
        yield Trait(f"`{name}` is above `{other_name}`")
    elif type(value) is int and type(other) is int and value == other and name < other_name:
        yield Trait(f"`{name}` equals `{other_name}`")


def _place_facts(value: Any, items: Any) -> Iterator[str]:
    """Where a value stands among the items of a list, to be followed by the list's name."""
    if not isinstance(items, list) or not items:
        return
    facts = {
        "is the first item of": value == items[0],
        "is the last item of": value == items[-1],
        "is more than once in": items.count(value) > 1,
        "equals the length of": value == len(items),
    }
    if is_number(value) and all(map(is_number, items)):
        facts |= {"is above every item of": value > max(items), "is below every item of": value < min(items)}
        facts["is above the length of"] = value > len(items)
    yield from (fact for fact, holds in facts.items() if holds)


def grid_pair_traits(name: str, grid: Any, other_name: str, other: Any) -> Iterator[Trait]:
    """The same for two arrays of one shape."""
    if (grid < other).any():
        yield Trait(f"an entry of `{name}` is below its match in `{other_name}`")
    if name < other_name and (grid == other).any():
        yield Trait(f"`{name}` and `{other_name}` are equal in some place")
    if name < other_name and (grid != other).any() and (abs(grid - other) <= 1e-4 * abs(other) + 1e-8).all():
        yield Trait(f"`{name}` and `{other_name}` are nearly equal")


def as_grid(value: Any) -> Any:
    """Nested lists of numbers as an array; None for anything else."""
    if not isinstance(value, list) or not shape(value) or not (flat := leaves(value)) or not all(map(is_number, flat)):
        return None
    grid = np.array(value)
    return grid if grid.dtype.kind in "if" else None


def _facts(value: Any) -> Iterator[str]:
    if is_number(value):
        return _number_facts(value)
    if isinstance(value, str):
        return _text_facts(value)
    return _collection_facts(value) if isinstance(value, list | dict) else iter(())


def _number_facts(value: float) -> Iterator[str]:
    yield "is 0" if value == 0 else _NOT_ZERO
    if value < 0:
        yield "is negative"
    yield from (f"is above {bound}" for bound in _LARGE if value > bound)
    yield from (f"is below {bound} in size, but not 0" for bound in _SMALL if 0 < abs(value) < float(bound))


def _text_facts(text: str) -> Iterator[str]:
    kinds = {"a capital letter": str.isupper, "a space": str.isspace, "a digit": str.isdigit}
    yield from (f"has {kind}" for kind, test in kinds.items() if any(map(test, text)))
    if any(not letter.isalnum() and not letter.isspace() for letter in text):
        yield "has punctuation"
    if text != text.strip() or "  " in text:
        yield "has a leading, trailing or double space"
    if len(set(text)) < len(text):
        yield "has a repeated character"
    if any(letter == following for letter, following in pairwise(text)):
        yield "has the same character twice in a row"


def _collection_facts(value: list[Any] | dict[Any, Any]) -> Iterator[str]:
    if isinstance(value, list) and shape(value) == (len(value),) and len(set(map(repr, value))) < len(value):
        yield "has a repeated value"
        if any(item == following for item, following in pairwise(value)):
            yield "has the same value twice in a row"
    numbers = list(filter(is_number, leaves(value)))
    if min(numbers, default=0) < 0:
        yield "has a negative entry"
    if 0 in numbers:
        yield "has a zero entry"
    if numbers and not any(numbers):
        yield "is all zeros"
    yield from _magnitude_facts(numbers)


def _magnitude_facts(value: Any) -> Iterator[str]:
    sizes = [abs(leaf) for leaf in leaves(value) if is_number(leaf)]
    largest, smallest = max(sizes, default=0), min(filter(None, sizes), default=1)
    yield from (f"has an entry above {bound} in size" for bound in _LARGE if largest > bound)
    yield from (f"has a non-zero entry below {bound} in size" for bound in _SMALL if smallest < float(bound))


def _grid_facts(grid: Any) -> Iterator[str]:
    if (grid % 1).any():
        yield "has a fractional entry"
    if grid.max() < 0:
        yield "is all negative"
    if grid.ndim == 1 and (grid[1:] < grid[:-1]).any():
        yield "is not in ascending order"
    if grid.ndim == 1:
        for end, extreme in (("largest", grid.max()), ("smallest", grid.min())):
            places = {"first": grid[0] == extreme, "last": grid[-1] == extreme}
            places["more than once"] = (grid == extreme).sum() > 1
            yield from (f"has its {end} value {place}" for place, holds in places.items() if holds)
    if grid.ndim == 2:
        facts = {
            "has an all-zero column": not grid.any(axis=0).all(),
            "has an all-zero row": not grid.any(axis=1).all(),
            "has a column of ones": (grid == 1).all(axis=0).any(),
            "has a constant column": len(grid) > 1 and (grid == grid[0]).all(axis=0).any(),
            "has two equal rows": len({row.tobytes() for row in grid}) < len(grid),
        }
        yield from (fact for fact, holds in facts.items() if holds)
