"""The changes that a search makes to the order and number of items, in a list, a string or along a dimension."""

from collections.abc import Callable
from typing import Any

from grader.inputs.drawing import Drawing

Items = list[Any]


def rearranged(items: Items, most: int, drawing: Drawing) -> Items:
    """The same items with some left out, repeated or moved. There are no more than `most`."""
    if not items:
        return items
    start, end = stretch(len(items), drawing)
    return drawing.one_of(_CHANGES)(items, start, end, most, drawing)[:most]


def stretch(size: int, drawing: Drawing) -> tuple[int, int]:
    """The ends of some neighbouring items: mostly one or two, and sometimes all."""
    length = min(size, drawing.one_of((1, 1, 1, 2, 2, 3, drawing.integer(1, size), size)))
    start = drawing.integer(0, size - length)
    return start, start + length


def _repeated(items: Items, start: int, end: int, most: int, drawing: Drawing) -> Items:
    """Up to as often as fits, in place of other items if need be."""
    times = drawing.one_of((2, 2, 3, drawing.integer(2, 12), drawing.integer(2, max(2, most // (end - start)))))
    run = (items[start:end] * times)[:most]
    return items[max(0, start + len(run) - most) : start] + run + items[end:]


def _nested(items: Items, start: int, end: int, most: int, drawing: Drawing) -> Items:
    """A stretch goes inside itself, as () becomes (())."""
    middle = drawing.one_of(((start + end) // 2, drawing.integer(start, end)))
    times = drawing.one_of((2, 2, 3, drawing.integer(2, 8)))
    return items[:start] + items[start:middle] * times + items[middle:end] * times + items[end:]


def _wrapped(items: Items, start: int, end: int, most: int, drawing: Drawing) -> Items:
    """Two items go round a stretch, once or many times: its own ends, or any."""
    first, last = (items[start], items[end - 1]) if drawing.one_in(2) else map(drawing.one_of, (items, items))
    times = drawing.one_of((1, 1, drawing.integer(1, max(1, (most - len(items)) // 2))))
    return items[:start] + [first] * times + items[start:end] + [last] * times + items[end:]


def _copied(items: Items, start: int, end: int, most: int, drawing: Drawing) -> Items:
    place = drawing.integer(0, len(items))
    return items[:place] + items[start:end] + items[place + drawing.one_of((0, end - start)) :]


def _moved(items: Items, start: int, end: int, most: int, drawing: Drawing) -> Items:
    rest = items[:start] + items[end:]
    place = drawing.one_of((0, len(rest), drawing.integer(0, len(rest))))
    return rest[:place] + items[start:end] + rest[place:]


def _resized(items: Items, start: int, end: int, most: int, drawing: Drawing) -> Items:
    """To a size that the code names, or to the largest."""
    named = [int(each) + step for each in drawing.clues.thresholds_within(2, most) for step in (0, 1)]
    size = drawing.one_of([*named[:12], most, drawing.integer(1, max(most, 1))])
    return (items + drawing.resampled(items, max(0, size - len(items))))[:size]


_CHANGES: list[Callable[[Items, int, int, int, Drawing], Items]] = [
    *[lambda items, start, end, most, drawing: items[:start] + items[end:]] * 3,
    lambda items, start, end, most, drawing: items[start:end],
    lambda items, start, end, most, drawing: items[:start] + items[start:end][::-1] + items[end:],
    lambda items, start, end, most, drawing: items[:end] + items[:end][::-1][drawing.integer(0, 1) :],
    *[_repeated, _copied] * 2,
    _nested,
    *[_wrapped] * 2,
    _moved,
    _resized,
]
