"""What each name in a student's code stands for."""

from collections import ChainMap, defaultdict
from collections.abc import Collection

from grader.similarity.graph import Step

# The kind of a library or of something imported from one is this and its name.
LIBRARY = "library "
OWN_MODULE = "own module"


class Scope:
    """A module, class or function: the present value of its names, and the steps that it takes for their effect."""

    def __init__(self, outer: "Scope | None") -> None:
        self.outer = outer
        self.values: ChainMap[str, Step] = ChainMap()
        self.effects: list[Step] = []

    def get(self, name: str) -> Step | None:
        for values in self.values.maps:  # ChainMap's own look-up is several times as slow
            if name in values:
                return values[name]
        return None


class Names:
    """A student's modules share one scope. `graded` names are problems of their own, so are not followed."""

    def __init__(self, graded: Collection[str]) -> None:
        self.module, self._graded = Scope(None), graded
        # The libraries, which are known at once wherever they were imported.
        self.imported: dict[str, Step] = {}
        # What the student's classes and assignments define as attributes, by name.
        self.members: defaultdict[str, list[Step]] = defaultdict(list)
        self._later: list[tuple[Step, str, Scope]] = []
        self._attributes: list[tuple[Step, str]] = []

    def value(self, name: str, scope: Scope) -> Step:
        if scope is self.module and name in self._graded:
            return Step(name)
        return scope.get(name) or self.imported.get(name) or self.later(name, scope)

    def later(self, name: str, scope: Scope) -> Step:
        """Stands for the last value that the name has in this scope or one around it."""
        step = Step(LIBRARY + name)
        self._later.append((step, name, scope))
        return step

    def attribute(self, step: Step, name: str) -> Step:
        self._attributes.append((step, name))
        return step

    def settle(self) -> None:
        """Once all is read. An attribute that the student named loses its name, as a variable does."""
        for step, name, scope in self._later:
            step.same_as = self._last_value(name, scope)
        for step, name in self._attributes:
            if name in self.members:
                step.kind = "member"
                step.brings.append(self._all_named(name))

    def _all_named(self, name: str) -> Step:
        members = self.members[name]
        if len(members) != 1:
            together = Step("members")
            together.brings, members[:] = list(members), [together]
        return members[0]

    def _last_value(self, name: str, scope: Scope | None) -> Step | None:
        while scope and not (scope is self.module and name in self._graded):
            if found := scope.get(name):
                return found
            scope = scope.outer
        return None
