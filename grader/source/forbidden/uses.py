"""Walks the code that the graded functions can reach, and lists what it uses that is not the student's own."""

import ast
from collections import defaultdict, deque
from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from grader.records.suite import Instructions
from grader.source.forbidden.built_in_types import implied_type, only_tests_a_type
from grader.source.forbidden.meanings import Meaning, Meanings, NotOwn, OwnName, attribute_access
from grader.source.forbidden.methods import Methods
from grader.source.forbidden.scopes import Definition, Module, children
from grader.source.needs.certainty import is_inert
from grader.source.needs.usage import closure


class Use(Struct, frozen=True):
    """`name` is a full one such as `numpy.sort`, a method such as `.sort`, or a construct."""

    name: str
    module: Module
    node: ast.AST


class Uses:
    """Tests, drafts, other problems' code, and imports that only those need, are never reached.

    Nor is an earlier part's function, which answers to that part's rules, unless it calls the graded ones in its turn.

    `reached` has each node that has been, with its module. The course's code is followed, but uses nothing.
    """

    def __init__(self, meanings: Meanings, instructions: Instructions, ignored: Collection[ast.AST] = ()) -> None:
        """The `ignored` statements are taken not to be there."""
        self.instructions, self.meanings = instructions, meanings
        self.reached: dict[ast.AST, Module] = {}
        self._waiting: deque[tuple[Module, ast.AST]] = deque()
        self._seen: set[object] = set(ignored)
        self._attributes = set(instructions.interface.methods if instructions.interface else ())
        # Methods of classes that are in use, until some code that is in use names them.
        self._unnamed: dict[str, list[tuple[Module, ast.AST]]] = defaultdict(list)
        self._accesses: list[tuple[Module, ast.AST, ast.expr | None, str]] = []
        callers = closure(set(instructions.functions), meanings.main.callers) if instructions.earlier_parts else set()
        self._earlier_parts = [name for name in instructions.earlier_parts if name not in callers]
        for name in self._earlier_parts:
            self._seen.update(meanings.exported(meanings.main, name))

    def from_functions(self) -> list[Use]:
        """What the graded functions use."""
        main, found = self.meanings.main, []
        for name in self.instructions.functions:
            places = [binding.node for binding in main.bound(name)] or list(main.stars)
            found += [Use(dotted, main, places[-1]) for dotted in self._follow(self.meanings.exported(main, name))]
        if self.instructions.program:
            self._reach_top_level(main)
        return found + self._walk()

    def _reach_top_level(self, module: Module) -> None:
        """All of a program's runs, and so does that of each module of the student's that it imports."""
        self._seen.add(module)
        for statement in module.sources:
            if not is_inert(statement) and not module.is_given(statement):
                self._reach(module, statement)
        for alias in (node for node in module.scope if isinstance(node, ast.alias)):
            for meaning in self.meanings.imported(module, alias):
                self.meanings.member(meaning, "__name__")  # which reads the module
        for other in self.meanings.known_modules():
            if other not in self._seen:
                self._reach_top_level(other)

    def from_the_rest(self) -> list[Use]:
        """What the other functions use, in the modules that are known by now."""
        exempt = self._of_earlier_parts().keys() - self.reached.keys()
        for module in self.meanings.known_modules():
            for node in module.scope:
                if isinstance(node, ast.FunctionDef | ast.Lambda) and node not in exempt:
                    self._reach(module, node)
        return self._walk()

    def _of_earlier_parts(self) -> dict[ast.AST, Module]:
        """All that they reach, through any of their methods."""
        earlier = Uses(
            self.meanings, replace(self.instructions, functions=self._earlier_parts, earlier_parts=[], program="")
        )
        for module in self.meanings.known_modules():
            earlier._attributes.update(node.name for node in module.scope if isinstance(node, ast.FunctionDef))
        earlier.from_functions()
        return earlier.reached

    def _walk(self) -> list[Use]:
        found = []
        while self._waiting:
            module, node = self._waiting.popleft()
            names = filter(None, [*self._visit(module, node), implied_type(self.meanings, module, node)])
            found += [
                Use(name, module, node) for name in names if not only_tests_a_type(self.meanings, module, node, name)
            ]
        # Only now are all of the student's modules known.
        for module, node, owner, name in self._accesses:
            if not Methods(self.meanings, name, has_inputs=not self.instructions.driver).is_own(module, owner):
                found.append(Use(f".{name}", module, node))
        self._accesses.clear()
        return [use for use in found if not use.module.is_given(use.node)]

    def _reach(self, module: Module, node: ast.AST) -> None:
        if node not in self._seen:
            self._seen.add(node)
            self._waiting.append((module, node))
            self.reached[node] = module

    def _visit(self, module: Module, node: ast.AST) -> list[str]:
        for child in children(node):
            if not isinstance(child, ast.FunctionDef) or not self._waits_to_be_named(module, child):
                self._reach(module, child)
            elif isinstance(module.scope[child], ast.ClassDef):
                self._unnamed[child.name].append((module, child))
        if isinstance(node, ast.alias) and module.scope[node] is not None:  # an import inside a function that is used
            return [each.dotted for each in self.meanings.imported(module, node) if isinstance(each, NotOwn)]
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            self._name_attribute(node.id)  # in its class's body, a method goes by its bare name
            return self._follow(self.meanings.of(module, node))
        if access := attribute_access(node):
            owner, name = access
            self._name_attribute(name)
            meanings = self.meanings.of(module, node)
            if not meanings and f".{name}" in self.instructions.forbid:
                self._accesses.append((module, node, owner, name))
            return self._follow(meanings)
        return []

    def _waits_to_be_named(self, module: Module, function: ast.FunctionDef) -> bool:
        """A decorator, a driver or a base class may call a function, and Python calls the special methods."""
        owner = module.scope[function]
        if not isinstance(owner, ast.ClassDef):
            return not function.decorator_list
        if self.instructions.driver or owner.bases:
            return False
        return not function.name.endswith("__") and function.name not in self._attributes

    def _name_attribute(self, name: str) -> None:
        self._attributes.add(name)
        for module, method in self._unnamed.pop(name, []):
            self._reach(module, method)

    def _follow(self, meanings: list[Meaning]) -> list[str]:
        """Reaches the student's own code behind the meanings, and gives the full names of the rest."""
        for meaning in meanings:
            if isinstance(meaning, OwnName) and meaning not in self._seen:
                self._seen.add(meaning)
                self._reach_binding(meaning.module, meaning.binding.node)
        return [meaning.dotted for meaning in meanings if isinstance(meaning, NotOwn)]

    def _reach_binding(self, module: Module, node: ast.AST) -> None:
        if isinstance(node, Definition):
            self._reach(module, node)
        name = node.name if isinstance(node, Definition) else getattr(node, "id", "")
        if not any(binding.node is node for binding in module.bound(name)) and module.scope[node] is not None:
            return  # a local name is in code that has been reached already
        statements = [] if isinstance(node, Definition) else [module.statement[node]]
        # Other top-level statements may change it, as `ORDERS["up"] = sorted` does.
        statements += [module.statement[each] for each in module.mentions.get(name, []) if _changes(module, each, node)]
        for statement in statements:
            if not self._is_a_test(module, statement):
                self._reach(module, statement)

    def _is_a_test(self, module: Module, statement: ast.stmt) -> bool:
        """A loop that clears the function's memo and then calls it changes its data, but is no part of it."""
        if self.instructions.subject == "variable" or isinstance(statement, Definition | ast.Assign | ast.AnnAssign):
            return False
        usage, functions = module.usage(statement), set(self.instructions.functions)
        return usage.binds.isdisjoint(functions) and not usage.reads.isdisjoint(closure(functions, module.callers))


def _changes(module: Module, mention: ast.Name, bound: ast.AST) -> bool:
    """Whether the top-level statement around a name may change the object: calling a function does not."""
    statement = module.statement[mention]
    if not isinstance(mention.ctx, ast.Load) or isinstance(statement, Definition):
        return False
    if isinstance(bound, Definition) and not isinstance(module.parent[mention], ast.Attribute):
        return False
    return mention.id in module.usage(statement).plain_changes()
