"""Follows names back from the function to every step that defines or may change what it uses."""

import ast
import sys
from collections import defaultdict
from collections.abc import Collection, Iterable

from grader.source.needs.settings import Settings
from grader.source.needs.steps import DEFINITIONS, Step
from grader.source.needs.usage import Usage

# A step that uses one of these may define any name.
DEFINE_ANYTHING = {"exec", "globals", "get_ipython"}
# Given a container and called for no result, a function of one of these may be filling or sorting it.
_CHANGE_IN_PLACE = {"heapq", "bisect", "random", "operator", "numpy", "torch", "setattr", "next"}
_ARITHMETIC = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop)


class Selection:
    """`chosen` has the places of the steps that are needed, and `wanted` every name that they look up."""

    def __init__(self, steps: list[Step], functions: list[str]) -> None:
        """`functions` are the ones to be graded."""
        self.steps, self.functions, self.settings = steps, functions, Settings(steps)
        self.chosen: set[int] = set()
        self.wanted: set[str] = set()
        # By name: the steps that bind it, read it and change it, and the functions that change or use it.
        self.binders: dict[str, list[int]] = defaultdict(list)
        self._readers: dict[str, list[int]] = defaultdict(list)
        self._changers: dict[str, list[int]] = defaultdict(list)
        self._writers: dict[str, set[str]] = defaultdict(set)
        self._callers: dict[str, set[str]] = defaultdict(set)
        self._aliases: dict[str, set[str]] = defaultdict(set)
        self._followed: set[str] = set()
        self._changing_arguments = {name for step in steps if _changes_arguments(step) for name in step.usage.binds}
        self._unchanging = _constants(steps) | self.settings.package_of.keys()
        self._waiting: list[int] = []
        for place, step in enumerate(steps):
            if not step.is_guarded:
                self._index(place, step)
        for name in functions:
            self._want(name, before=len(steps))
        self.add(place for place, step in enumerate(steps) if _applies_to_all(step))

    def _index(self, place: int, step: Step) -> None:
        usage = step.usage
        for table, names in (
            (self.binders, usage.binds),
            (self._readers, usage.reads),
            (self._changers, self.changed_by(usage)),
        ):
            for name in names:
                table[name].append(place)
        for alias, origin in usage.aliases:
            if origin not in self._unchanging:
                self._aliases[origin].add(alias)
        if usage.later:
            # Each call of a graded function must stand alone, so a call of one is a demonstration.
            own = usage.binds.difference(self.functions)
            for name in usage.later.binds | self.changed_by(usage.later):
                self._writers[name] |= own
            for name in usage.later.reads:
                self._callers[name] |= own

    def changed_by(self, usage: Usage) -> set[str]:
        """The program's own objects that the code may change. What it does to a library is a setting."""
        passed = {name for function, name, is_for_effect in usage.passes if self._changes(function, is_for_effect)}
        return (usage.changes() | passed) - self._unchanging

    def _changes(self, function: str, is_for_effect: bool) -> bool:
        if function in self._changing_arguments:
            return function not in self.functions
        return is_for_effect and self.settings.package_of.get(function, function) in _CHANGE_IN_PLACE

    def add(self, places: Iterable[int]) -> None:
        """Chooses these steps, and all that they need."""
        self._waiting += places
        while self._waiting:
            place = self._waiting.pop()
            if place not in self.chosen:
                self.chosen.add(place)
                usage = self.steps[place].usage
                for name in usage.reads:
                    self._want(name, before=place)
                # A function may be called at any time, so every value that it could see counts.
                for name in usage.later.reads if usage.later else ():
                    self._want(name, before=None)

    def _want(self, name: str, *, before: int | None) -> None:
        self.wanted.add(name)
        binders, start, end = self.binders.get(name, []), 0, len(self.steps)
        if before is not None:
            sure = [place for place in binders if self.steps[place].always_binds]
            start = max((place for place in sure if place < before), default=start)
            end = min((place for place in sure if place >= before), default=end)
        self._waiting += [place for place in binders if start <= place < (end if before is None else before)]
        for each in _closure({name}, self._aliases):
            self._waiting += [place for place in self._changers.get(each, ()) if start <= place < end]
            self._follow_callers(self._writers.get(each, set()))

    def _follow_callers(self, functions: set[str]) -> None:
        """Chooses each step that calls one of these, directly or through another function."""
        waiting = list(functions)
        while waiting:
            if (function := waiting.pop()) not in self._followed:
                self._followed.add(function)
                self._waiting += self._readers.get(function, ())
                waiting += self._callers.get(function, ())

    def chosen_steps(self) -> list[Step]:
        return [self.steps[place] for place in self.chosen]

    def with_users(self, names: set[str], *, apart_from: Collection[str] = ()) -> set[str]:
        """The names, and those that chosen steps make from them or whose functions use them."""
        users: dict[str, set[str]] = defaultdict(set)
        for step in self.chosen_steps():
            for name in (name for usage in step.usage.now_and_later() for name in usage.reads):
                users[name] |= step.usage.binds.difference(apart_from)
        return _closure(names, users)

    def packages(self) -> set[str]:
        """The libraries whose settings could matter to the chosen steps."""
        imports = (path for step in self.chosen_steps() for path in step.imports())
        return {path.partition(".")[0] for path in imports} | sys.stdlib_module_names


def _closure(names: set[str], links: dict[str, set[str]]) -> set[str]:
    """The names, and all that their links lead to."""
    found, waiting = set(names), list(names)
    while waiting:
        new = links.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return found


def _constants(steps: list[Step]) -> set[str]:
    """The names that only ever stand for a number or a string."""
    plain, others = set[str](), set[str]()
    for step in steps:
        value = step.statement.value if isinstance(step.statement, ast.Assign | ast.AnnAssign) else None
        is_plain = value is not None and all(isinstance(node, _ARITHMETIC) for node in ast.walk(value))
        (plain if is_plain else others).update(step.usage.binds)
        others.update(step.usage.later.binds if step.usage.later else ())
    return plain - others


def _changes_arguments(step: Step) -> bool:
    later = step.usage.later
    return isinstance(step.statement, DEFINITIONS) and later is not None and later.changes_its_arguments


def _applies_to_all(step: Step) -> bool:
    usage = step.usage
    is_future = any(path.startswith("__future__.") for path in usage.imports)
    return not step.is_guarded and (is_future or "*" in usage.binds or not DEFINE_ANYTHING.isdisjoint(usage.reads))
