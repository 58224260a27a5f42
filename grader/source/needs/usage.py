"""What some code does with the module's names, as far as reading it can tell."""

from grader.source.needs import vocabulary


class Usage:
    """Of code as it runs. `later` is the same for the functions that it defines, all together."""

    def __init__(self) -> None:
        self.reads: set[str] = set()
        # Those that it reads other than to compute with them, so that it might do anything to their objects.
        self.handles: set[str] = set()
        self.binds: set[str] = set()
        # Names with an item or attribute that is assigned, or whose objects are surely changed in another way.
        self.stores_in: set[str] = set()
        # Of those, the ones with an item or attribute that is assigned or deleted as it runs.
        self.assigns_in: set[str] = set()
        # A name, a method that is called on it or on a part of it, and whether the result is thrown away.
        self.calls_on: set[tuple[str, str, bool]] = set()
        # A name in the arguments of a call, the function's own name, and whether the result is thrown away.
        self.passes: set[tuple[str, str, bool]] = set()
        # A name, and another whose object it may be, or hold, or be a part of.
        self.aliases: set[tuple[str, str]] = set()
        self.attributes: set[str] = set()
        self.texts: set[str] = set()
        # Dotted names. `from a import b` gives `a.b`, which need not be a module.
        self.imports: set[str] = set()
        self.declared_global: set[str] = set()
        # The functions and methods that it defines which may change their arguments, and their `self`.
        self.argument_changers: set[str] = set()
        self.owner_changers: set[str] = set()
        self.later: Usage | None = None

    def changes(self) -> set[str]:
        """The names whose objects it may change, without knowing what the program's own functions do."""
        called = {
            name for name, method, alone in self.calls_on if vocabulary.changes_owner(method, is_for_effect=alone)
        }
        passed = {name for name, function, _ in self.passes if vocabulary.changes_arguments(function)}
        return self.stores_in | called | passed

    def plain_changes(self) -> set[str]:
        """The part of `changes` that is beyond doubt: an assignment, or a method that is called for its effect."""
        called = {
            name
            for name, method, alone in self.calls_on
            if alone and vocabulary.changes_owner(method, is_for_effect=True)
        }
        return self.assigns_in | called

    def words(self) -> set[str]:
        """Every global name, attribute and module that it spells."""
        return self.reads | self.attributes | {part for path in self.imports for part in path.split(".")}

    def now_and_later(self) -> list["Usage"]:
        return [self, self.later] if self.later else [self]

    def take_in(self, inner: "Usage", local: set[str]) -> None:
        """Adds what an inner scope does with the names that are not its own."""
        self.reads |= inner.reads - local
        self.handles |= inner.handles - local
        self.binds |= inner.binds - local
        self.stores_in |= inner.stores_in - local
        self.calls_on |= {each for each in inner.calls_on if each[0] not in local}
        self.passes |= {each for each in inner.passes if each[0] not in local}
        self.attributes |= inner.attributes
        self.texts |= inner.texts
        self.imports |= inner.imports
        self.argument_changers |= inner.argument_changers
        self.owner_changers |= inner.owner_changers

    def for_later(self) -> "Usage":
        self.later = self.later or Usage()
        return self.later


def closure(names: set[str], links: dict[str, set[str]]) -> set[str]:
    """The names, and all that their links lead to."""
    found, waiting = set(names), list(names)
    while waiting:
        new = links.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return found
