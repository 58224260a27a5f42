"""The changes that could be made to a draft's inputs, the mildest first."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from grader.authoring.drafting.draft import Change, Draft, Place
from grader.authoring.drafting.numbers import tidy
from grader.authoring.drafting.parameters import Declared, cells_of
from grader.authoring.drafting.running import Arguments
from grader.authoring.drafting.texts import HAS_A_FORM, variations
from grader.values import is_number


class Part(Struct, frozen=True):
    """A declaration, which may be inside another."""

    place: Place
    declared: Declared
    # The numbers and strings of its parameter's examples.
    seen: list[Any]
    # The inputs that its bounds may use.
    earlier: dict[str, Declared]

    def change(self, doubt: str = "", **keys: Any) -> Change:
        return Change([(self.place, keys)], doubt)

    @property
    def is_whole(self) -> bool:
        return self.declared.get("dtype", self.declared["type"]) in ("int", "count")

    @property
    def has_plain_bounds(self) -> bool:
        is_free = self.declared.get("structure") not in ("probabilities", "one_hot")
        return is_free and is_number(self.declared.get("min")) and is_number(self.declared.get("max"))


def parts_of(draft: Draft, examples: dict[Place, list[Arguments]]) -> list[Part]:
    """`examples` has the calls for `inputs`, and for each of the `methods`."""
    parts = []
    for owner, calls in examples.items():
        inputs = draft.spec["inputs"] if owner == ("inputs",) else draft.spec["methods"][owner[1]]
        earlier: dict[str, Declared] = {}
        for name, declared in inputs.items():
            if isinstance(declared, dict):
                seen = list(cells_of([each[name] for each in calls if name in each]))
                parts += [Part(place, each, seen, dict(earlier)) for place, each in _inside((*owner, name), declared)]
                if not declared.get("optional"):
                    earlier[name] = declared
    return parts


def _inside(place: Place, declared: Declared) -> Iterator[tuple[Place, Declared]]:
    yield place, declared
    for key in ("of", "keys", "values"):
        if key in declared:
            yield from _inside((*place, key), declared[key])
    for key in ("items", "fields", "columns", "options" if declared["type"] == "any_of" else ""):
        held = declared.get(key, {})
        for step, each in held.items() if isinstance(held, dict) else enumerate(held):
            if each:
                yield from _inside((*place, key, step), each)


def narrowings(draft: Draft, parts: list[Part]) -> list[Change]:
    """For when the solution fails on some inputs."""
    dimensions, bounded = draft.spec["dimensions"], [part for part in parts if part.has_plain_bounds]
    changes = [change for size in (1, 2, 3) for change in longer(dimensions, parts, size)]
    relative = [change for part in bounded for change in _relative(part, dimensions)]
    changes += [*_together([each for each in relative if len(each.edits[0][0]) > 2]), *relative]
    changes += [change for part in parts for change in _structured(part, dimensions)]
    signs = [change for part in bounded for change in _signed(part)]
    changes += [*signs, *(change for part in bounded for change in _smaller(part))]
    changes += [change for part in parts for change in _of_another_kind(part)]
    for name, allowed in dimensions.items():
        changes += [Change([(("dimensions", name), {"max": size})]) for size in (10, 4, 3, 2) if size < allowed["max"]]
        changes += [Change([(("dimensions", name), {"min": size})]) for size in (4, 5, 6) if size <= allowed["max"]]
    return changes + _together(signs) + [change for part in parts for change in _as_in_the_examples(part)]


def _together(changes: list[Change]) -> list[Change]:
    """The same change in every place that can have it."""
    groups: dict[str, list[Change]] = {}
    for change in changes:
        groups.setdefault(repr([keys for _, keys in change.edits]), []).append(change)
    return [Change([edit for each in group for edit in each.edits]) for group in groups.values() if len(group) > 1]


def longer(dimensions: dict[str, Declared], parts: list[Part], size: int) -> Iterator[Change]:
    ranges: dict[Place, Any] = {("dimensions", name): allowed for name, allowed in dimensions.items()}
    ranges |= {(*part.place, key): part.declared.get(key, 0) for part in parts for key in ("length", "rows")}
    for place, allowed in ranges.items():
        if isinstance(allowed, dict) and allowed.get("min", 0) < size <= allowed["max"]:
            yield Change([(place, {"min": size})])


def _relative(part: Part, dimensions: dict[str, Declared]) -> Iterator[Change]:
    """Bounds that follow from earlier inputs."""
    for name, before in part.earlier.items():
        if before["type"] in ("int", "float"):
            if part.is_whole and before["type"] == "int":
                below: Declared = {"min": 0, "max": f"{name} - 1"}
                if (
                    len(part.place) > 2 and part.place[0] == "inputs"
                ):  # such as the nodes of a graph, which must be few if edges are to meet
                    yield Change([(part.place, below), (("inputs", name), {"min": 1, "max": 10})])
                yield part.change(**below)
            yield part.change(max=name)
            yield part.change(min=name)
            yield part.change(min=f"{name} + 1")
        elif part.is_whole and before["type"] in ("list", "str", "array", "table"):
            sizes = [size for size in before.get("shape", []) if size in dimensions] or [f"len({name})"]
            for size in sizes:
                yield part.change(min=0, max=size)
                yield part.change(min=1, max=size)
                yield part.change(min=0, max=f"{size} - 1")
    labels = [
        name for name, each in part.earlier.items() if "int" in (each.get("dtype"), each.get("of", {}).get("type"))
    ]
    labels = [name for name in labels if len(part.earlier[name].get("shape", [])) < 2]
    if part.is_whole and labels:  # such as the number of classes
        largest = f"max([0, {', '.join('*' + name for name in labels)}])"
        yield part.change(min=f"{largest} + 1", max=f"{largest} + 4")


def _structured(part: Part, dimensions: dict[str, Declared]) -> Iterator[Change]:
    declared = part.declared
    doubt = "`distinct` keeps out inputs on which the solution fails, such as all zeros; a `precondition` is finer"
    if declared["type"] == "list" and not declared.get("distinct"):
        length = declared["length"]
        yield part.change(doubt, distinct=True)
        if isinstance(length, dict) or length in dimensions:
            place = (*part.place, "length") if isinstance(length, dict) else ("dimensions", length)
            yield Change([(part.place, {"distinct": True}), (place, {"min": 2})], doubt)
    if declared.get("structure") == "probabilities":
        yield part.change(min=min([0.01, *part.seen]))
    if declared["type"] == "array" and "structure" not in declared:
        if declared["shape"][-2:-1] == declared["shape"][-1:]:
            yield from (part.change(structure=each) for each in ("invertible", "symmetric", "positive_definite"))
        yield part.change(doubt, structure="distinct")


def _signed(part: Part) -> Iterator[Change]:
    low, high = part.declared["min"], part.declared["max"]
    least = min((each for each in part.seen if is_number(each) and each > 0), default=1)
    for bound in (0, 1, 2) if part.is_whole else (0, min(0.1 if high > 1 else 0.01, least), 1):
        if low < bound < high:
            yield part.change(min=bound)
    if not part.is_whole:
        yield part.change(min=0, max=1)
        yield part.change(min=min(0.01, least), max=0.99)
        yield part.change(min=-1, max=1)


def _smaller(part: Part) -> Iterator[Change]:
    low, high = part.declared["min"], part.declared["max"]
    for top in (1000, 100, 20, 10, 5, 3):
        if low < top < high and top >= high / 100:
            yield part.change(min=max(low, -top), max=top)


def _of_another_kind(part: Part) -> Iterator[Change]:
    declared = part.declared
    if declared["type"] == "float" and all(isinstance(each, int) for each in part.seen):
        yield part.change(type="int", min=declared["min"], max=declared["max"])
    if declared["type"] == "array" and "dtype" not in declared and "structure" not in declared:
        yield part.change(dtype="float")
        yield part.change(dtype="int")
        yield part.change(dtype="int", min=0)
    if declared["type"] == "str" and (text := "".join(each for each in part.seen if isinstance(each, str))):
        yield part.change(alphabet="".join(sorted(set(text), reverse=True)))


def _as_in_the_examples(part: Part) -> Iterator[Change]:
    numbers = [tidy(each) for each in part.seen if is_number(each) and abs(each) < 1e300]
    if part.has_plain_bounds and numbers:
        doubt = "the solution fails on some values beyond the examples', so it is kept to those"
        yield part.change(doubt, min=min(numbers), max=max(numbers))
    if part.declared["type"] == "str" and (texts := [each for each in part.seen if isinstance(each, str)]):
        yield part.change(HAS_A_FORM, type="choice", options=variations(texts))
        yield part.change(HAS_A_FORM, type="choice", options=list(dict.fromkeys(texts)))


def widenings(draft: Draft, parts: list[Part]) -> Iterator[Change]:
    """For when some of the solution's lines never run."""
    for name, allowed in draft.spec["dimensions"].items():
        if allowed["min"] == 1:
            yield Change([(("dimensions", name), {"min": 0})])
    for part in parts:
        declared = part.declared
        if part.has_plain_bounds:
            low, high = declared["min"], declared["max"]
            if low > 0:
                yield part.change(min=0)
            if low >= 0:
                yield part.change(min=-max(1, high // 10))
            yield part.change(max=high + max(1, high // 5))
            yield part.change(max=high * 10)
        if declared["type"] == "str" and "alphabet" in declared:
            yield part.change(type="str", length=declared["length"])
        if declared["type"] in ("list", "str") and declared["length"] in list(draft.spec["dimensions"]):
            tied = {key: value for key, value in declared.items() if key != "optional"}
            yield part.change(type="any_of", options=[tied, tied, tied | {"length": {"min": 1, "max": 6}}])


def concentrations(parts: list[Part]) -> Iterator[Change]:
    """For when nearly all inputs have one answer: fewer values, so that more of them meet."""
    smaller = [change for part in parts if part.has_plain_bounds for change in _smaller(part)]
    yield from [*_together(smaller), *smaller]
    for part in parts:
        yield from _of_another_kind(part)
        if part.declared["type"] == "array" and "structure" not in part.declared:
            yield part.change(structure="symmetric")
        if isinstance(part.declared.get("length"), dict):
            yield Change([((*part.place, "length"), {"max": 8})])
        if part.has_plain_bounds:
            yield from _signed(part)
