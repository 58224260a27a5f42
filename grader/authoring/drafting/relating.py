"""Bounds that tie one input to another, where the solution would run without them but its answer would mean little."""

from collections.abc import Iterator
from typing import Any

from grader.authoring.drafting import names
from grader.authoring.drafting.draft import Change, Draft, Place
from grader.authoring.drafting.parameters import Declared
from grader.authoring.drafting.solution import Solution, is_named


class Pair:
    """An input and an earlier one. Each method gives the changes that suit one way of being related."""

    def __init__(self, solution: Solution, draft: Draft, earlier: str, name: str, default: Any) -> None:
        self.solution, self.dimensions = solution, draft.spec["dimensions"]
        self.earlier, self.name, self.default = earlier, name, default
        self.before: Declared = draft.spec["inputs"][earlier]
        self.declared: Declared = draft.spec["inputs"][name]

    def changes(self) -> Iterator[Change]:
        for relation in (self._ends, self._window, self._node, self._column, self._target, self._labels, self._kernel):
            yield from relation()

    def _change(self, *more: tuple[Place, Declared], **keys: Any) -> Change:
        return Change([(("inputs", self.name), keys), *more])

    def _ends(self) -> Iterator[Change]:
        are_ends = is_named(self.earlier, names.LOW) and is_named(self.name, names.HIGH)
        if are_ends and all(isinstance(each.get("max"), int | float) for each in (self.before, self.declared)):
            yield self._change(min=self.earlier, max=max(self.declared["max"], self.before["max"]))

    def _window(self) -> Iterator[Change]:
        is_window = self.declared["type"] == "int" and is_named(self.name, "k window")
        is_handled = self.solution.has(r"§ [>%]|%=? §|[<=]=? §|min\(§", self.name)
        if not is_window or is_handled or isinstance(self.declared["max"], str):
            return
        size = self.before.get("shape", [self.before.get("length")])[0]
        least = {"min": self.default if isinstance(self.default, int) else 1}
        if self.before["type"] == "list" and isinstance(size, dict):
            yield self._change((("inputs", self.earlier, "length"), least), min=1, max=f"len({self.earlier})")
        elif isinstance(size, str):
            yield self._change((("dimensions", size), least), min=1, max=size)

    def _node(self) -> Iterator[Change]:
        if (
            self.before["type"] == "dict"
            and self.declared["type"] in ("int", "str")
            and "options" in self.before["keys"]
        ):
            yield self._change(**self.before["keys"])

    def _column(self) -> Iterator[Change]:
        """It names a column of a table, of numbers if that is what the examples name."""
        columns = self.before.get("columns", {})
        if columns and self.declared["type"] == "str":
            numeric = [name for name, each in columns.items() if each["type"] in ("int", "float")]
            for options in (numeric, [name for name in columns if name not in numeric]):
                if options and (self.default is None or self.default in options):
                    yield self._change(type="choice", options=options)

    def _target(self) -> Iterator[Change]:
        """What is looked for among some items is like them."""
        item = self.before.get("of") or self.before.get("keys") or {}
        is_sought = is_named(self.name, "target value item key x threshold word")
        if is_sought and item.get("type") == self.declared["type"]:
            yield self._change(**item)

    def _labels(self) -> Iterator[Change]:
        """They number the columns of a matrix of scores."""
        shape, own = self.before.get("shape", []), self.declared.get("shape")
        is_index = self.solution.has(r"\[.*, §\]|\]\[§|argmax\((\w+, )?(axis=|dim=)", self.name)
        is_index = is_index or (self.solution.has(r"zip\(") and self.solution.has(r"\b(row|p\w*)\[[a-z]\w*\]"))
        fits = len(shape) == 2 and own == shape[:1] and shape[1] in self.dimensions
        if fits and is_index and self.declared.get("dtype") == "int":
            yield self._change(min=0, max=f"{shape[1]} - 1")

    def _kernel(self) -> Iterator[Change]:
        """It is no larger than what it slides over."""
        outer, inner = (each.get("shape", []) for each in (self.before, self.declared))
        if is_named(self.name, "kernel filter") and outer and inner and set(outer).isdisjoint(inner):
            edits: list[tuple[Place, Declared]] = [(("dimensions", size), {"min": 3}) for size in outer]
            edits += [(("dimensions", size), {"max": 3}) for size in inner]
            yield Change([edit for edit in edits if edit[0][1] in self.dimensions])


def relations(solution: Solution, draft: Draft, defaults: dict[str, Any]) -> Iterator[Change]:
    """Each is to be kept only if the examples and the solution allow it."""
    inputs = list(draft.spec["inputs"])
    for place, name in enumerate(inputs):
        for earlier in reversed(inputs[:place]):
            if not draft.spec["inputs"][earlier].get("optional"):
                yield from Pair(solution, draft, earlier, name, defaults.get(name)).changes()
