"""Walks the code that the graded functions can reach, and lists what it uses that is not the student's own."""

import ast
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import filterfalse

from grader.records.places import Spot
from grader.records.submission import Submission
from grader.records.suite import Instructions
from grader.source.forbidden.meanings import Meaning, Meanings, NotOwn, OwnName, attribute_access
from grader.source.forbidden.methods import Methods
from grader.source.forbidden.scopes import Definition, Module, children
from grader.source.needs.certainty import is_inert
from grader.source.parsing import Program


class Uses:
    """Tests, drafts, other problems' code, and imports that only those need, are never reached."""

    def __init__(self, submission: Submission, instructions: Instructions, program: Program) -> None:
        self.instructions, self.meanings = instructions, Meanings(submission, instructions, program)
        self._waiting: deque[tuple[Module, ast.AST]] = deque()
        self._seen: set[object] = set()
        self._attributes: set[str] = set()
        # Methods of classes that are in use, until some code that is in use names them.
        self._unnamed: dict[str, list[tuple[Module, ast.AST]]] = defaultdict(list)
        self._accesses: list[tuple[Module, ast.AST, ast.expr | None, str]] = []

    def all(self) -> Iterator[tuple[str, Spot]]:
        """Each full name such as `numpy.sort`, and then each forbidden method such as `.sort`, with its place."""
        main = self.meanings.main
        for name in self.instructions.functions:
            places = [binding.node for binding in main.bound(name)] or list(main.stars)
            for dotted in self._follow(self.meanings.exported(main, name)):
                yield dotted, _spot(main, places[-1])
        if self.instructions.program:  # all of its top level runs
            for statement in filterfalse(is_inert, main.sources):
                self._reach(main, statement)
        while self._waiting:
            module, node = self._waiting.popleft()
            yield from ((dotted, _spot(module, node)) for dotted in self._visit(module, node))
        # Only now are all of the student's modules known.
        for module, node, owner, name in self._accesses:
            if not Methods(self.meanings, name, has_inputs=not self.instructions.driver).is_own(module, owner):
                yield f".{name}", _spot(module, node)

    def _reach(self, module: Module, node: ast.AST) -> None:
        if node not in self._seen:
            self._seen.add(node)
            self._waiting.append((module, node))

    def _visit(self, module: Module, node: ast.AST) -> list[str]:
        for child in children(node):
            if isinstance(child, ast.FunctionDef) and self._waits_to_be_named(node, child):
                self._unnamed[child.name].append((module, child))
            else:
                self._reach(module, child)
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

    def _waits_to_be_named(self, kind: ast.AST, method: ast.FunctionDef) -> bool:
        """A driver or a base class may call any method, and Python calls the special ones."""
        if not isinstance(kind, ast.ClassDef) or self.instructions.driver or kind.bases:
            return False
        return not method.name.endswith("__") and method.name not in self._attributes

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
        name = node.name if isinstance(node, Definition) else getattr(node, "id", "")
        if not any(binding.node is node for binding in module.bound(name)) and module.scope[node] is not None:
            return  # a local name is in code that has been reached already
        self._reach(module, node if isinstance(node, Definition) else module.statement[node])
        # Other top-level statements may change it, as `ORDERS["up"] = sorted` does.
        for mention in module.mentions.get(name, []):
            statement, is_binding = module.statement[mention], not isinstance(mention.ctx, ast.Load)
            if not is_binding and not isinstance(statement, Definition) and _changes(module, mention, node):
                self._reach(module, statement)


def _changes(module: Module, mention: ast.Name, bound: ast.AST) -> bool:
    """Whether the top-level statement around a name may change the object: calling a function does not."""
    if isinstance(bound, Definition) and not isinstance(module.parent[mention], ast.Attribute):
        return False
    return mention.id in module.usage(module.statement[mention]).plain_changes()


def _spot(module: Module, node: ast.AST) -> Spot:
    return module.sources[module.statement[node]], getattr(node, "lineno", 0)
