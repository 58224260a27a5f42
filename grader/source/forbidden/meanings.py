"""What a name or attribute stands for: something of the student's own, or of a library by its full spelling."""

import ast
import builtins
import posixpath
import sys
from contextlib import suppress
from importlib import import_module

from msgspec import Struct

from grader.records.submission import Submission
from grader.records.suite import Instructions
from grader.source.forbidden.course import CourseCode
from grader.source.forbidden.scopes import Binding, Definition, Module
from grader.source.layout import Layout, folders_above
from grader.source.parsing import Program


class NotOwn(Struct, frozen=True):
    """A built-in or a library's: after `import numpy as np`, `np.sort` is `numpy.sort`."""

    dotted: str


class OwnModule(Struct, frozen=True):
    """By its path without `.py`."""

    path: str


class OwnName(Struct, frozen=True):
    module: Module
    binding: Binding


Meaning = NotOwn | OwnModule | OwnName


class Meanings:
    """Follows names through imports and aliases, across all of the student's files."""

    def __init__(
        self, submission: Submission, instructions: Instructions, program: Program, given: list[tuple[str, ast.stmt]]
    ) -> None:
        self.course, self.functions = CourseCode(instructions), instructions.functions
        folder, own = posixpath.dirname(submission.main), submission.files | program.written
        provided = {posixpath.join(folder, name): data for name, data in self.course.modules.items()}
        # As the worker writes them: only the given module may be the student's own copy.
        copied = posixpath.join(folder, instructions.given or "")
        self.files = own | provided | {name: own[name] for name in own.keys() & {copied}}
        self.layout = Layout(submission.main, self.files, program)
        self.main = Module(submission.main, given + program.run_apart + program.statements, self.course.may_have)
        self.modules: dict[str, Module | None] = {submission.main: self.main}
        self._known: dict[object, list[Meaning]] = {}

    def known_modules(self) -> list[Module]:
        """Those that have been read so far, beginning with the main one."""
        return list(filter(None, self.modules.values()))

    def of(self, module: Module, node: ast.AST) -> list[Meaning]:
        """All that an expression may stand for; nothing if it is not a name, or an attribute of a module."""
        if node not in self._known:
            self._known[node] = []  # names that are defined by each other mean nothing
            self._known[node] = list(dict.fromkeys(self._of(module, node)))
        return self._known[node]

    def _of(self, module: Module, node: ast.AST) -> list[Meaning]:
        if isinstance(node, ast.Name):
            bindings = module.reaching(node)
            found = [meaning for binding in bindings for meaning in self._bound(module, binding)]
            if self._hides_others(module, node, bindings):
                return found
            return found + (self._starred(module, node.id) or [NotOwn(node.id)])
        if access := attribute_access(node):
            owner, name = access
            return [
                meaning for each in (self.of(module, owner) if owner else []) for meaning in self.member(each, name)
            ]
        return []

    def _hides_others(self, module: Module, name: ast.Name, bindings: list[Binding]) -> bool:
        """Whether the student's own bindings surely stand in the way of a built-in of that name."""
        if any(module.scope[each.node] is not None for each in bindings):
            return True
        working = [each for each in bindings if not self._may_fail(module, each)]
        if any(each.certain for each in working) or (working and len(bindings) > 1):
            return True
        # A variable that is bound in a loop or a branch is still a variable. What is called may be the built-in.
        parent = module.parent.get(name)
        return bool(bindings) and not (isinstance(parent, ast.Call) and parent.func is name)

    def _may_fail(self, module: Module, binding: Binding) -> bool:
        """A top-level statement that fails is skipped, and so binds nothing."""
        if isinstance(binding.node, ast.alias):
            outside = [each.dotted for each in self._bound(module, binding) if isinstance(each, NotOwn)]
            return any(not self.layout.is_library(dotted.partition(".")[0]) for dotted in outside)
        is_result = isinstance(module.value_of(binding), ast.Call)
        return is_result and bool(module.usage(module.statement[binding.node]).reads & {"input", *self.functions})

    def _bound(self, module: Module, binding: Binding) -> list[Meaning]:
        own = OwnName(module, binding)
        if isinstance(binding.node, ast.alias):
            return self.imported(module, binding.node)
        value = module.value_of(binding)
        # The course may offer a forbidden function under a name of its own.
        return [own, *self.of(module, value)] if value and not module.is_given(value) else [own]

    def imported(self, module: Module, alias: ast.alias) -> list[Meaning]:
        """What an import binds."""
        statement = module.parent[alias]
        if not isinstance(statement, ast.ImportFrom):
            return [self._module(module, alias.name if alias.asname else alias.name.partition(".")[0], 0)]
        source = self._module(module, statement.module or "", statement.level)
        return [source] if alias.name == "*" else self.member(source, alias.name)

    def _module(self, importer: Module, dotted: str, level: int) -> Meaning:
        top, *rest = dotted.split(".")
        if level:
            folders = folders_above(importer.file)
            return OwnModule(posixpath.join(folders[min(level, len(folders)) - 1], top, *rest).rstrip("/"))
        if (own := self.layout.find(dotted, importer.file)) and not own.doubtful:
            return OwnModule(posixpath.join(own.path, *rest))
        # The student may have added its folder to sys.path.
        elsewhere = sorted(path for path in self.layout.modules | self.layout.folders if path.endswith(f"/{top}"))
        if elsewhere and not self.layout.is_library(top):
            return OwnModule(posixpath.join(elsewhere[0], *rest))
        return NotOwn(dotted)

    def member(self, owner: Meaning, name: str) -> list[Meaning]:
        """What `owner.name` stands for, if the owner is a module or a library's."""
        if isinstance(owner, NotOwn):
            return [NotOwn(f"{owner.dotted}.{name}")]
        if not isinstance(owner, OwnModule):
            return []
        if (owner, name) not in self._known:
            path = posixpath.join(owner.path, name)
            is_module = path in self.layout.modules or path in self.layout.folders
            self._known[owner, name] = submodule = list[Meaning]([OwnModule(path)] if is_module else [])
            if module := self._parsed(posixpath.join(owner.path, "__init__.py")) or self._parsed(f"{owner.path}.py"):
                self._known[owner, name] = submodule + self.exported(module, name)
        return self._known[owner, name]

    def exported(self, module: Module, name: str) -> list[Meaning]:
        """What a name stands for once its module has run."""
        found = [meaning for binding in module.bound(name) for meaning in self._bound(module, binding)]
        return found or self._starred(module, name)

    def _starred(self, module: Module, name: str) -> list[Meaning]:
        """What `from ... import *` makes of a name. The last one that has it counts."""
        guesses: list[Meaning] = []
        for source in (source for star in reversed(module.stars) for source in self.imported(module, star)):
            offered = _star_names(source.dotted) if isinstance(source, NotOwn) else [name]
            if offered is None and not hasattr(builtins, name):
                guesses += self.member(source, name)
            elif name in (offered or ()) and (found := self.member(source, name)):
                return found
        return guesses

    def _parsed(self, file: str) -> Module | None:
        if file not in self.modules:
            self.modules[file] = None
            with suppress(KeyError, SyntaxError, ValueError):
                statements = [(file, each) for each in ast.parse(self.files[file]).body]
                self.modules[file] = Module(file, statements, self.course.may_have)
        return self.modules[file]


def is_fixed(meanings: list[Meaning]) -> bool:
    """Whether they are those of an import, a built-in or a definition, and not of a variable."""
    return bool(meanings) and all(
        not isinstance(each, OwnName) or isinstance(each.binding.node, Definition) for each in meanings
    )


def attribute_access(node: ast.AST) -> tuple[ast.expr | None, str] | None:
    """The owner and name in `owner.name`, `getattr(owner, "name")` or, with no owner, `methodcaller("name")`."""
    match node:
        case (
            ast.Attribute(value=owner, attr=name, ctx=ast.Load())
            | ast.Call(func=ast.Name(id="getattr"), args=[owner, ast.Constant(value=str(name)), *_])
        ):
            return owner, name
        case ast.Call(
            func=ast.Name(id="methodcaller") | ast.Attribute(attr="methodcaller"),
            args=[ast.Constant(value=str(name)), *_],
        ):
            return None, name
    return None


def _star_names(dotted: str) -> list[str] | None:
    """What a star imports from a library, or None if only a slow import of it could tell."""
    package = dotted.partition(".")[0]
    if package in sys.stdlib_module_names or package in sys.modules:
        with suppress(ImportError):
            library = import_module(dotted)
            return list(getattr(library, "__all__", dir(library)))
    return None
