"""Where each name in a module is bound, by Python's rules of scope."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property

from msgspec import Struct

from grader.records.places import Spot
from grader.source import definitions
from grader.source.needs.reader import usage_of
from grader.source.needs.usage import Usage

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
# The function, class or comprehension that a name belongs to; None is the module.
Scope = ast.AST | None


class Binding(Struct, frozen=True):
    """`node` is a definition, an import's alias, a parameter, or a name that is assigned to."""

    node: ast.AST
    # Whether the name is bound whenever the code around it has run, rather than in some branches only.
    certain: bool


class Module:
    """One of the student's files, less the code that never runs and the annotations."""

    def __init__(self, file: str, statements: list[tuple[str, ast.stmt]], is_given: Callable[[ast.stmt], bool]) -> None:
        """`is_given` says whether a top-level statement is the course's."""
        self.file, self.statements = file, [statement for _, statement in statements]
        self._is_given = cache(is_given)
        # Each top-level statement, with the name of its file or cell.
        self.sources = {each: source for source, statement in statements for each in _that_run(statement)}
        self.parent: dict[ast.AST, ast.AST] = {}
        self.scope: dict[ast.AST, Scope] = {}
        self.statement: dict[ast.AST, ast.stmt] = {}
        self.mentions: dict[str, list[ast.Name]] = defaultdict(list)
        self.stars: list[ast.alias] = []
        self._order = {statement: index for index, statement in enumerate(self.sources)}
        self._declared: dict[tuple[Scope, str], ast.Global | ast.Nonlocal] = {}
        self._bindings: dict[tuple[Scope, str], list[Binding]] = defaultdict(list)
        self._usages: dict[ast.stmt, Usage] = {}
        for statement in self.sources:
            self._index(statement)

    def _index(self, statement: ast.stmt) -> None:
        waiting: list[tuple[ast.AST, Scope]] = [(statement, None)]
        while waiting:
            node, scope = waiting.pop()
            self.scope[node], self.statement[node] = scope, statement
            if isinstance(node, ast.Global | ast.Nonlocal):
                self._declared.update({(scope, name): node for name in node.names})
            elif isinstance(node, ast.Name):
                self.mentions[node.id].append(node)
            if (name := self._bound_by(node)) == "*" and isinstance(node, ast.alias):
                self.stars.append(node)
            elif name:
                self._bind(name, node, scope)
            for child in reversed(children(node)):
                self.parent[child] = node
                waiting.append((child, self._scope_of(child, node, scope)))

    def _scope_of(self, child: ast.AST, node: ast.AST, scope: Scope) -> Scope:
        """Defaults, decorators and bases are worked out outside the definition that they belong to."""
        if isinstance(child, ast.arg):
            return self.parent[node]
        if isinstance(node, Definition):
            return node if isinstance(child, ast.stmt) else scope
        if isinstance(node, ast.Lambda):
            return node if child is node.body else scope
        if isinstance(scope, Comprehension) and child is scope.generators[0].iter:
            return self.scope[scope]
        if isinstance(node, ast.NamedExpr) and child is node.target and isinstance(scope, Comprehension):
            return self.scope[scope]
        return node if isinstance(node, Comprehension) else scope

    def _bound_by(self, node: ast.AST) -> str | None:
        match node:
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.arg(arg=name):
                return name
            case ast.alias():
                return node.asname or node.name.partition(".")[0]
            case ast.MatchMapping():
                return node.rest
        is_named = isinstance(node, Definition | ast.ExceptHandler | ast.MatchAs | ast.MatchStar)
        return getattr(node, "name", None) if is_named else None

    def _bind(self, name: str, node: ast.AST, scope: Scope) -> None:
        declared = self._declared.get((scope, name))
        owner = scope
        if declared:
            owner = None if isinstance(declared, ast.Global) else self._owner(name, scope)
        line = node if isinstance(node, Definition) else self.parent[node]
        while isinstance(line, ast.Tuple | ast.List):
            line = self.parent[line]
        if isinstance(line, ast.AnnAssign) and not line.value and scope is None:
            return
        is_plain = isinstance(line, Definition | ast.Assign | ast.AnnAssign | ast.Import | ast.ImportFrom | ast.Delete)
        self._bindings[owner, name].append(Binding(node, is_plain and not declared and self.parent.get(line) is scope))

    def _owner(self, name: str, scope: Scope) -> Scope:
        """The scope whose variable a name is. A method does not see the names in its class's body."""
        start = scope
        while scope is not None and not isinstance(self._declared.get((scope, name)), ast.Global):
            if (scope, name) in self._bindings and (scope is start or not isinstance(scope, ast.ClassDef)):
                return scope
            scope = self.scope[scope]
        return None

    def usage(self, statement: ast.stmt) -> Usage:
        """What a top-level statement binds, reads and changes."""
        if statement not in self._usages:
            self._usages[statement] = usage_of(statement)
        return self._usages[statement]

    @cached_property
    def callers(self) -> dict[str, set[str]]:
        """For each global name, the top-level functions and classes that use it."""
        found: dict[str, set[str]] = defaultdict(set)
        for statement in self.sources:
            if isinstance(statement, Definition) and (body := self.usage(statement).later):
                for name in body.reads:
                    found[name].add(statement.name)
        return found

    def spot(self, node: ast.AST) -> Spot:
        return self.sources[self.statement[node]], getattr(node, "lineno", 0)

    def is_given(self, node: ast.AST) -> bool:
        """Whether it is in code that the course may have given."""
        return any(map(self._is_given, self.pieces_around(node)))

    def pieces_around(self, node: ast.AST) -> list[ast.stmt]:
        """Its top-level statement, and its method if that is a class."""
        statement, method = self.statement[node], node
        if not isinstance(statement, ast.ClassDef):
            return [statement]
        while self.parent.get(method, statement) is not statement:
            method = self.parent[method]
        return [statement, method] if isinstance(method, ast.FunctionDef) else [statement]

    def function_around(self, node: ast.AST) -> ast.AST | None:
        scope = self.scope[node]
        while scope is not None and not isinstance(scope, Function):
            scope = self.scope[scope]
        return scope

    def class_of_self(self, parameter: ast.arg) -> ast.ClassDef | None:
        """A method's first parameter is its object, whatever it is called. For that one, the method's class."""
        function = self.scope[parameter]
        assert isinstance(function, Function)
        owner = self.scope[function]
        is_static = any(getattr(each, "id", "") == "staticmethod" for each in getattr(function, "decorator_list", []))
        is_first = parameter in [*function.args.posonlyargs, *function.args.args][:1]
        return owner if isinstance(owner, ast.ClassDef) and is_first and not is_static else None

    def has_local(self, name: str, scope: Scope) -> bool:
        return (scope, name) in self._bindings

    def bound(self, name: str, scope: Scope = None) -> list[Binding]:
        """The bindings that may be in force once the whole scope has run."""
        return _in_force(self._bindings.get((scope, name), []))

    def reaching(self, name: ast.Name) -> list[Binding]:
        """The bindings that may be in force where a name is read."""
        scope = self.scope[name]
        owner = self._owner(name.id, scope)
        if owner is not None:
            found = self._bindings[owner, name.id]
            earlier = [each for each in found if self._is_done(each, name)]
            if owner is scope and earlier and earlier[-1].certain:
                return earlier[-1:]
            if not isinstance(owner, ast.ClassDef) or earlier:
                return found
        if self.function_around(name):  # a function is called after the whole module has run
            return self.bound(name.id)
        return _in_force([each for each in self._bindings.get((None, name.id), []) if self._is_done(each, name)])

    def _is_done(self, binding: Binding, name: ast.Name) -> bool:
        """Whether the binding comes before the name: in `sorted = sorted` it does not."""
        first, second = self._order[self.statement[binding.node]], self._order[self.statement[name]]
        if first != second:
            return first < second
        parent = self.parent.get(binding.node)
        whole = parent if isinstance(parent, ast.Assign | ast.AnnAssign) else binding.node
        return (vars(whole)["end_lineno"], vars(whole)["end_col_offset"]) <= (name.lineno, name.col_offset)

    def value_of(self, binding: Binding) -> ast.expr | None:
        """The expression that is assigned, if the binding has just one."""
        return self.assigned_to(binding.node)

    def assigned_to(self, target: ast.AST) -> ast.expr | None:
        """The expression that an assignment gives to a target, as `b` gets 2 in `a, b = 1, 2`."""
        parent = self.parent.get(target)
        if isinstance(parent, ast.Assign | ast.AnnAssign | ast.NamedExpr):
            return parent.value
        if isinstance(parent, ast.Tuple | ast.List) and isinstance(target, ast.expr):
            values = self.assigned_to(parent)
            if isinstance(values, ast.Tuple | ast.List) and len(values.elts) == len(parent.elts):
                return values.elts[parent.elts.index(target)]
        return None


def children(node: ast.AST) -> list[ast.AST]:
    """A node's children, less annotations: a type hint uses nothing."""
    hints = (getattr(node, "annotation", None), getattr(node, "returns", None))
    return [child for child in ast.iter_child_nodes(node) if child not in hints]


def _that_run(statement: ast.stmt) -> Iterator[ast.stmt]:
    if isinstance(statement, ast.If) and definitions.is_main_guard(statement):
        yield from statement.orelse
    elif isinstance(statement, ast.If) and isinstance(statement.test, ast.Constant):
        yield from statement.body if statement.test.value else statement.orelse
    else:
        yield statement


def _in_force(bindings: list[Binding]) -> list[Binding]:
    """A certain binding replaces all before it, and a `del` leaves none."""
    start = max((index for index, each in enumerate(bindings) if each.certain), default=0)
    return [each for each in bindings[start:] if not isinstance(getattr(each.node, "ctx", None), ast.Del)]
