"""Words for how one answer differs from the right one."""

from typing import Any

from grader.records.suite import Suite, Test
from grader.values import Opaque, Raises, compare, is_number, leaves, shape, unpack
from grader.values.compare import Place
from grader.values.literals import abridged, literal


def part_name(outputs: list[str], place: Place) -> str:
    """Such as `weights[2]`."""
    if len(outputs) > 1 and place:
        name, place = outputs[place[0]], place[1:]
    else:
        name = outputs[0] if len(outputs) == 1 else "result"
    return name + "".join(f"[{literal(step, most=5)}]" for step in place)


def at(value: Any, place: Place) -> Any:
    """The part of a nested value that a place leads to."""
    for step in place:
        value = value[step]
    return value


def _is_numeric(value: Any) -> bool:
    return all(map(is_number, leaves(value)))


def kind_of(value: Any, other: Any = None) -> str:
    """Says no more than is needed to tell it from `other`."""
    if isinstance(value, list):
        dimensions, items = shape(value), "1 item" if len(value) == 1 else f"{len(value)} items"
        if not _is_numeric(value) or (isinstance(other, list) and not _is_numeric(other)):
            return f"a list of {items}"
        if dimensions is None:
            return f"a ragged list of {items}"
        return f"a list of {items}, shape {dimensions}" if len(dimensions) == 1 else f"an array of shape {dimensions}"
    if isinstance(value, dict):
        return f"a dict with the keys {abridged(list(value))}"
    if is_number(value):
        return "a single number, shape ()" if isinstance(other, list) else "a number"
    if isinstance(value, Opaque):
        return f"an object of type {value.kind}"
    names = {bool: "True or False", str: "a string", set: "a set", bytes: "bytes"}
    return names.get(type(value), "None")


def mismatch(suite: Suite, test: Test, got: Any) -> str:
    """For an answer that was returned and is wrong."""
    expected, outputs = unpack(test.expected), suite.outputs
    if isinstance(expected, Raises):
        return f"returns a value, where it should raise {expected.kinds[0]}"
    if suite.has_checker:
        return "returns an answer that is not a valid one"
    wrong = list(compare.differences(got, *unpack(test.band)))
    several = len(outputs) > 1
    for difference in wrong:
        if not difference.structural:
            continue
        place = difference.place
        if several and not place:
            count = f"{len(got)} values" if isinstance(got, list) and len(got) != 1 else kind_of(got, expected)
            return f"returns {count}, where {len(outputs)} values are expected: ({', '.join(outputs)})"
        # A wrong shape is told of the whole array, though it shows first in one element.
        whole = place[:several]
        mine, right = at(got, whole), at(expected, whole)
        if not shape(right) or shape(mine) == shape(right) or not _is_numeric([mine, right]):
            whole = place
        mine, right = at(got, whole), at(expected, whole)
        subject = f"`{part_name(outputs, whole)}` is" if whole or outputs else "returns"
        return f"{subject} {kind_of(mine, right)}, where {kind_of(right, mine)} is expected"
    names = list(dict.fromkeys(f"`{part_name(outputs, each.place[:several])}`" for each in wrong))
    total = len(leaves(expected))
    count = ""
    if total > 12:
        count = f" ({len(wrong):,} of {total:,} values {'differs' if len(wrong) == 1 else 'differ'})"
    elif is_faint(suite, test, got):
        count = f" (answers must agree to {suite.decimals} decimals)"
    return f"wrong {listed(names) if outputs else 'answer'}{count}"


def is_faint(suite: Suite, test: Test, got: Any) -> bool:
    """Whether a wrong answer is so close that it would pass for rounding error."""
    return compare.agrees(got, unpack(test.expected), suite.decimals - 2)


def listed(words: list[str]) -> str:
    """Such as `a, b and c`."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
