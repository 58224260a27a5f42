"""Simpler versions of an input, most ambitious first. They need not be valid; the caller checks."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.oracle.dealer import significant
from grader.spec import domain, model
from grader.spec.model import Input, Problem


def simpler(problem: Problem, arguments: list[Any], sizes: dict[str, int]) -> Iterator[list[Any]]:
    declarations = list(problem.inputs.values())
    for name, size in sorted(sizes.items(), key=lambda pair: -pair[1]):
        for kept in _cuts(size):
            yield [_cut(declared, value, name, kept) for declared, value in zip(declarations, arguments)]
    for finely in (False, True):
        for index, (declared, value) in enumerate(zip(declarations, arguments)):
            for variant in _variants(declared, value, finely):
                yield [*arguments[:index], variant, *arguments[index + 1 :]]


def _cuts(size: int) -> Iterator[list[int]]:
    """Which places to keep: the first one or two, then all but ever smaller stretches."""
    yield from (list(range(few)) for few in (1, 2) if few < size - 1)
    stretch = (size + 1) // 2
    while stretch:
        for start in list(range(0, size, stretch))[:-5:-1]:
            yield [place for place in range(size) if not start <= place < start + stretch]
        stretch //= 2


def _kept(value: Any, kept: list[int]) -> Any:
    if isinstance(value, dict):
        return dict(_kept(list(value.items()), kept))
    items = [value[place] for place in kept]
    return "".join(items) if isinstance(value, str) else items


def _cut(declared: Input, value: Any, dimension: str, kept: list[int]) -> Any:
    if isinstance(declared, model.Array):
        array = np.asarray(value)
        for axis, length in enumerate(declared.shape):
            array = array.take(kept, axis) if length == dimension else array
        return domain.delivered(declared, array)
    if getattr(declared, "length", None) == dimension:
        value = _kept(value, kept)
    parts = {key: _cut(part, value[key], dimension, kept) for key, part in _children(declared, value)}
    return _with(value, parts) if parts else value


def _children(declared: Input, value: Any) -> list[tuple[Any, Input]]:
    match declared:
        case model.List():
            return [(index, declared.of) for index in range(len(value))]
        case model.Tuple():
            return list(enumerate(declared.items))
        case model.Record():
            return list(declared.fields.items())
        case model.Dict():
            return [(key, declared.values) for key in value]
    return []


def _with(value: Any, changes: dict[Any, Any]) -> Any:
    if isinstance(value, dict):
        return value | changes
    return type(value)(changes.get(index, item) for index, item in enumerate(value))


def _variants(declared: Input, value: Any, finely: bool) -> Iterator[Any]:
    """Coarse variants change a whole value; fine ones change one number in it."""
    if isinstance(declared, model.Array):
        yield from (domain.delivered(declared, array) for array in _arrays(np.asarray(value), finely))
    elif isinstance(declared, model.Integer | model.Count | model.Real) and not finely:
        yield from _numbers(value)
    elif isinstance(getattr(declared, "length", None), model.Range) and not finely:
        yield from (_kept(value, kept) for kept in _cuts(len(value)))
    for key, part in _children(declared, value)[:30]:
        yield from (_with(value, {key: variant}) for variant in _variants(part, value[key], finely))


def _numbers(value: Any) -> Iterator[Any]:
    shorter = [0, 1, -1, round(value), *(significant(value, digits) for digits in (1, 2, 4, 7) if abs(value) < 1e300)]
    if type(value) is int:
        shorter += [value - value // part for part in (2, 4, 8, 32)] + [value - 1 if value > 0 else value + 1]
    return (number for number in dict.fromkeys(map(type(value), shorter)) if number != value)


def _arrays(array: Any, finely: bool) -> Iterator[Any]:
    if not finely:
        yield from (np.ones_like(array), np.round(array))
        if array.size <= 1000:
            for digits in (1, 2, 4, 7):
                yield np.reshape([significant(item, digits) for item in array.flat], array.shape).astype(array.dtype)
    elif array.size <= 30:
        for index, item in enumerate(array.ravel().tolist()):
            for number in list(_numbers(item))[:5] if abs(item) not in (0, 1) else []:
                changed = array.copy()
                changed.flat[index] = number
                yield changed
