"""Follows names back from the function to every step that defines or may change what it uses."""

import ast
import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable

from grader.source.needs.effects import Effects
from grader.source.needs.steps import Step
from grader.source.needs.usage import closure

# A step that uses one of these may define any name.
DEFINE_ANYTHING = {"exec", "globals", "get_ipython"}


class Selection:
    """`chosen` has the places of the steps that are needed, and `wanted` every name that they look up."""

    def __init__(self, steps: list[Step], functions: list[str]) -> None:
        """`functions` are the ones to be graded."""
        self.steps, self.functions, self.effects = steps, functions, Effects(steps, functions)
        self.chosen: set[int] = set()
        self.wanted: set[str] = set()
        # By name: the steps that bind it, read it and change it, and the functions that change or use it.
        self.binders: dict[str, list[int]] = defaultdict(list)
        self._sure_binders: dict[str, list[int]] = defaultdict(list)
        self._readers: dict[str, list[int]] = defaultdict(list)
        self._changers: dict[str, list[int]] = defaultdict(list)
        self._writers: dict[str, set[str]] = defaultdict(set)
        self._callers: dict[str, set[str]] = defaultdict(set)
        self._aliases: dict[str, set[str]] = defaultdict(set)
        # For each step that is chosen because it may change something, the name of that.
        self.changed_at: dict[int, str] = {}
        # The names that chosen functions look up, and the place of the first chosen step that may call a function.
        self._late_names: set[str] = set()
        self._first_call = len(steps)
        self._unasked: set[str] = set()
        self._code = {name for step in steps if step.usage.later for name in step.usage.binds}
        # For each wanted name, the steps not yet chosen for it that bind it, use it up and change it.
        self._untaken: dict[str, tuple[list[int], list[int], list[int]]] = {}
        self._waiting: list[int] = []
        for place, step in enumerate(steps):
            if not step.is_guarded:
                self._index(place, step)
        for name in functions:
            self._want(name, len(steps), len(steps))
        self.add(place for place, step in enumerate(steps) if _applies_to_all(step))

    def _index(self, place: int, step: Step) -> None:
        usage = step.usage
        changed = self.effects.changed_by(usage) | (usage.reads & self.effects.grow_when_read)
        for table, names in ((self.binders, usage.binds), (self._readers, usage.reads), (self._changers, changed)):
            for name in names:
                table[name].append(place)
        for name in usage.binds if step.always_binds else ():
            self._sure_binders[name].append(place)
        for alias, origin in usage.aliases:
            if self.effects.unchanging.isdisjoint((alias, origin)):
                self._aliases[origin].add(alias)
        if usage.later and not self._is_called_only_as_we_do(step):
            for name in usage.later.binds | self.effects.changed_by(usage.later):
                self._writers[name] |= usage.binds
            for name in usage.later.reads:
                self._callers[name] |= usage.binds

    def _is_called_only_as_we_do(self, step: Step) -> bool:
        """Then a call of it is a demonstration and no set-up, since each call must stand alone."""
        function = step.statement
        if not isinstance(function, ast.FunctionDef) or function.name not in self.functions:
            return False
        return not function.args.defaults and not function.args.kwonlyargs

    def add(self, places: Iterable[int]) -> None:
        """Chooses these steps, and all that they need."""
        self._waiting += places
        while self._waiting:
            while self._waiting:
                self._choose(self._waiting.pop())
            unasked, self._unasked = self._unasked, set()
            for name in unasked:
                self._want(name, self._first_call, len(self.steps))

    def _choose(self, place: int) -> None:
        if place in self.chosen:
            return
        self.chosen.add(place)
        step = self.steps[place]
        kept = {origin for _, origin in step.usage.aliases}
        for name in step.usage.reads:
            self._want(name, place, place, is_kept=name in kept or name in self._code or step.usage.later is not None)
        if place < self._first_call and not self._code.isdisjoint(step.usage.reads):
            self._first_call, self._unasked = place, set(self._late_names)
        if step.usage.later:
            self._unasked |= step.usage.later.reads - self._late_names
            self._late_names |= step.usage.later.reads

    def _want(self, name: str, first: int, last: int, *, is_kept: bool = True) -> None:
        """For a name that is read between two places. If its object is kept, later changes to that count too."""
        if name not in self.wanted:
            self.wanted.add(name)
            uses = self._readers.get(name, []) if name in self.effects.streams else []
            self._untaken[name] = list(self.binders.get(name, [])), list(uses), sorted(self._places_that_change(name))
        binders, uses, changes = self._untaken[name]
        sure, count = self._sure_binders.get(name, []), len(self.steps)
        before, after = bisect_left(sure, first), bisect_left(sure, last)
        start = sure[before - 1] if before else 0
        # Under another name, the object outlives this one's next value.
        end = last if not is_kept else sure[after] if after < len(sure) and name not in self._aliases else count
        changing = _take(changes, start, end)
        self.changed_at |= dict.fromkeys(changing, name)
        self._waiting += [*_take(binders, start, last), *_take(uses, start, last if last < count else 0), *changing]

    def _places_that_change(self, name: str) -> list[int]:
        """Directly, under another name, or by calling a function that does."""
        names = closure({name}, self._aliases)
        functions = closure({each for alias in names for each in self._writers.get(alias, ())}, self._callers)
        direct = [place for alias in names for place in self._changers.get(alias, ())]
        return direct + [place for function in functions for place in self._readers.get(function, ())]

    def chosen_steps(self) -> list[Step]:
        return [self.steps[place] for place in self.chosen]

    def with_users(self, names: set[str], *, apart_from: Collection[str] = ()) -> set[str]:
        """The names, and those that chosen steps make from them or whose functions use them."""
        users: dict[str, set[str]] = defaultdict(set)
        for step in self.chosen_steps():
            for name in (name for usage in step.usage.now_and_later() for name in usage.reads):
                users[name] |= step.usage.binds.difference(apart_from)
        return closure(names, users)

    def with_callers(self, functions: set[str]) -> set[str]:
        return closure(functions, self._callers)

    def packages(self) -> set[str]:
        """The libraries whose settings could matter to the chosen steps."""
        imports = (path for step in self.chosen_steps() for path in step.imports())
        return {path.partition(".")[0] for path in imports} | sys.stdlib_module_names


def _take(places: list[int], start: int, end: int) -> list[int]:
    """Removes and gives those from `start` up to `end`, so that no step is looked at twice."""
    span = slice(bisect_left(places, start), bisect_left(places, end))
    taken = places[span]
    del places[span]
    return taken


def _applies_to_all(step: Step) -> bool:
    usage = step.usage
    is_future = any(path.startswith("__future__.") for path in usage.imports)
    return not step.is_guarded and (is_future or "*" in usage.binds or not DEFINE_ANYTHING.isdisjoint(usage.reads))
