"""How a list, string, set, dict or whole number is wrong: what is missing, extra or out of place."""

from collections import Counter
from collections.abc import Callable
from typing import Any

Pair = tuple[Any, Any]
# Different wrong answers needed for a remark, and for one that a few answers could fit by luck.
EVIDENCE, MORE_EVIDENCE = 8, 20


def item_remark(pairs: list[Pair]) -> str | None:
    """Words that follow "it", and hold of every pair of a wrong answer and the right one."""
    kinds = {type(value) for pair in pairs for value in pair}
    if len(kinds) != 1 or len({repr(pair) for pair in pairs}) < EVIDENCE:
        return None
    kind = kinds.pop()
    if kind is int:
        return _of_integers(pairs)
    if kind is str:
        return _of_sequences(pairs, "character")
    if kind is list:
        return _of_sequences([(_texts(got), _texts(right)) for got, right in pairs], "item")
    if kind in (set, dict):
        return _first(pairs, _DICTS if kind is dict else _SETS)
    return None


def _texts(items: list[Any]) -> list[str]:
    return [repr(round(item, 4) + 0.0 if type(item) in (int, float) and abs(item) < 1e15 else item) for item in items]


def _first(pairs: list[Pair], remarks: dict[str, Callable[[Any, Any], bool]]) -> str | None:
    return next((words for words, holds in remarks.items() if all(holds(*pair) for pair in pairs)), None)


def _is_part(part: Any, whole: Any) -> bool:
    """Whether leaving out some items of the whole gives the part."""
    rest = iter(whole)
    return len(part) < len(whole) and all(item in rest for item in part)


def _of_sequences(pairs: list[Pair], noun: str) -> str | None:
    if all(not got for got, _ in pairs):
        return "is empty"
    exact: dict[str, Callable[[Any, Any], bool]] = {
        "is in reverse order": lambda got, right: got == right[::-1],
        f"lacks its last {noun}": lambda got, right: got == right[:-1] != right,
        f"lacks its first {noun}": lambda got, right: got == right[1:] != right,
        f"has one extra {noun} at the end": lambda got, right: got[:-1] == right != got,
        f"has one extra {noun} at the start": lambda got, right: got[1:] == right != got,
        f"has the right {noun}s in another order": lambda got, right: got != right and Counter(got) == Counter(right),
    }
    loose: dict[str, Callable[[Any, Any], bool]] = {
        f"lacks repeats of some {noun}s": lambda got, right: _is_part(got, right) and set(got) == set(right),
        f"repeats some {noun}s too often": lambda got, right: _is_part(right, got) and set(got) == set(right),
        "starts right, but stops too soon": lambda got, right: got == right[: len(got)] != right,
        "ends right, but lacks its start": lambda got, right: got == right[len(right) - len(got) :] != right,
        "starts right, but goes on too long": lambda got, right: got[: len(right)] == right != got,
    }
    general: dict[str, Callable[[Any, Any], bool]] = {
        f"lacks one or more {noun}s, and the rest are right": _is_part,
        f"has all the right {noun}s, and one or more extra": lambda got, right: _is_part(right, got),
    }
    # A string of few letters is a part of another by luck.
    has_evidence = len(pairs) >= MORE_EVIDENCE
    return _first(pairs, exact | (loose if has_evidence else {}) | (general if has_evidence or noun == "item" else {}))


def _of_integers(pairs: list[Pair]) -> str | None:
    # Where the answers are 0 and 1, every mistake is by one.
    if len(pairs) < MORE_EVIDENCE or len({right for _, right in pairs}) < 5:
        return None
    remarks: dict[str, Callable[[Any, Any], bool]] = {
        "is off by one": lambda got, right: abs(got - right) == 1,
        "is too low": lambda got, right: got < right,
        "is too high": lambda got, right: got > right,
    }
    return _first(pairs, remarks)


_SETS: dict[str, Callable[[Any, Any], bool]] = {
    "lacks one or more items, and the rest are right": lambda got, right: got < right,
    "has all the right items, and one or more extra": lambda got, right: got > right,
}
_DICTS: dict[str, Callable[[Any, Any], bool]] = {
    "lacks one or more keys": lambda got, right: got.keys() < right.keys(),
    "has one or more extra keys": lambda got, right: got.keys() > right.keys(),
    "has the right keys, but a wrong value": lambda got, right: got.keys() == right.keys(),
}
