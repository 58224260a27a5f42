"""Statements as steps. A name stands for the step that made its value, so a temporary variable leaves no trace."""

import ast
from collections.abc import Collection

from grader.similarity.expressions import ExpressionReader
from grader.similarity.graph import NotComparable, Step
from grader.similarity.names import LIBRARY, OWN_MODULE, Names, Scope
from grader.source.definitions import is_main_guard

_ENDINGS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
# Each name that a block assigns is joined again in every block around it, so size alone does not bound this.
MAX_JOINS = 50_000


class StatementReader(ExpressionReader):
    """The methods in `called` are used even if no code calls them. Without it, every public method is."""

    def __init__(self, names: Names, own_modules: Collection[str], called: Collection[str]) -> None:
        super().__init__(names)
        self.own_modules, self.called = own_modules, called
        self._joins = 0

    def read(self, statements: list[ast.stmt]) -> None:
        for node in statements:
            getattr(self, f"_{type(node).__name__.lower()}", self._other_statement)(node)
            if isinstance(node, _ENDINGS):
                return

    def _other_statement(self, node: ast.AST) -> None:
        """Its parts in order, as for `try`, `with` and `match`."""
        for part in ast.iter_child_nodes(node):
            if isinstance(part, ast.stmt):
                self.read([part])
            elif isinstance(part, ast.expr):
                self.scope.effects.append(self.value(part))
            else:
                self._capture(part)

    def _capture(self, node: ast.AST) -> None:
        if isinstance(node, ast.withitem) and node.optional_vars:
            self.bind(node.optional_vars, self.value(node.context_expr))
            return
        if name := getattr(node, "name", None) or getattr(node, "rest", None):  # `except ... as name`, or a pattern
            self.scope.values[name] = Step("parameter")
        self._other_statement(node)

    def _expr(self, node: ast.Expr) -> None:
        match node.value:
            case ast.Call(func=ast.Attribute(value=owner)):
                self.change(owner, self.value(node.value))
            case ast.Call() | ast.Yield() | ast.YieldFrom() | ast.Await() | ast.ListComp() | ast.NamedExpr():
                self.scope.effects.append(self.value(node.value))

    def _return(self, node: ast.Return) -> None:
        if node.value:
            self.scope.effects.append(self.step("return", [self.value(node.value)], node))

    def _raise(self, node: ast.Raise) -> None:
        self.scope.effects.append(self.step("raise", [self.value(node.exc)] if node.exc else [], node))

    def _assign(self, node: ast.Assign) -> None:
        match node:
            case ast.Assign([ast.Tuple(elts=targets)], ast.Tuple(elts=values)) if len(targets) == len(values):
                pairs = list(zip(targets, map(self.value, values)))
            case _:
                value = self.value(node.value)
                pairs = [(target, value) for target in node.targets]
        for target, value in pairs:
            if not value.lines:  # so that `total = 0` is shown with the code that uses it
                value.lines = ((self.file, node.lineno),)
            self.bind(target, value)

    def _annassign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.bind(node.target, self.value(node.value))
        elif isinstance(node.target, ast.Name):
            self.bind(node.target, Step("parameter"))

    def _augassign(self, node: ast.AugAssign) -> None:
        self.bind(node.target, self.operation(node.op, [self.value(node.target), self.value(node.value)], node))

    def _if(self, node: ast.If) -> None:
        if isinstance(node.test, ast.Constant) or is_main_guard(node):
            self.read(node.body if getattr(node.test, "value", True) else node.orelse)
            return
        test, effects = self.value(node.test), len(self.scope.effects)
        branches = [self._branch(node.body), self._branch(node.orelse)]
        # A test that decides only dead values is dead too.
        if len(self.scope.effects) > effects or any(isinstance(each, _ENDINGS) for each in node.body + node.orelse):
            self.scope.effects.append(test)
        for name in self._counted(branches[0] | branches[1]):
            values = [value for branch in branches if (value := branch.get(name) or self.scope.get(name))]
            self.scope.values[name] = self.step("IfExp", [test, *values], node) if len(values) > 1 else values[0]
            self.scope.values[name].brings.append(test)

    def _counted(self, names: Collection[str]) -> Collection[str]:
        self._joins += len(names)
        if self._joins > MAX_JOINS:
            raise NotComparable("it has too many variables in nested blocks")
        return names

    def _branch(self, statements: list[ast.stmt]) -> dict[str, Step]:
        """The values that it gives to names."""
        given: dict[str, Step] = {}
        self.scope.values = self.scope.values.new_child(given)
        self.read(statements)
        self.scope.values = self.scope.values.parents
        return given

    def _for(self, node: ast.For | ast.AsyncFor) -> None:
        self._loop(node, self.step("item", [self.value(node.iter)], node))

    def _while(self, node: ast.While) -> None:
        if getattr(node.test, "value", True) or not isinstance(node.test, ast.Constant):
            self._loop(node, None)

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While, item: Step | None) -> None:
        """A value that is carried round a loop is made from its first value and its next."""
        carried = {}
        for name in self._counted(_assigned_in(node.body)):
            if first := self.scope.get(name):
                carried[name] = self.scope.values[name] = self.step("carried", [first], node)
        if isinstance(node, ast.While):
            control = self.value(node.test)
        elif item:
            self.bind(node.target, control := item)
        effects = len(self.scope.effects)
        self.read(node.body)
        if len(self.scope.effects) > effects:
            self.scope.effects.append(control)
        for name, step in carried.items():
            step.inputs.append(self.scope.values[name])
            step.brings.append(control)
            self.scope.values[name] = step
        self.read(node.orelse)

    def _functiondef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        outer, function = self.scope, self.step("function", [], node)
        function.brings += map(self.value, node.decorator_list)
        self.enter(node.args)
        self.read(node.body)
        function.inputs += [each for each in self.scope.effects if each.kind == "return"]
        function.brings += self.scope.effects
        for statement in node.body:
            if isinstance(statement, ast.Global | ast.Nonlocal):
                function.brings += filter(None, map(self.scope.get, statement.names))
        self.scope = outer
        self.scope.values[node.name] = function

    def _classdef(self, node: ast.ClassDef) -> None:
        outer, made = self.scope, self.step("class", [], node)
        made.brings += map(self.value, node.bases)
        self.scope = Scope(outer)
        self.read(node.body)
        for name, member in self.scope.values.items():
            self.names.members[name].append(member)
            if name.endswith("__") or name in self.called or not (self.called or name.startswith("_")):
                made.inputs.append(member)
        self.scope.values.clear()  # its methods do not see these names
        self.scope = outer
        self.scope.values[node.name] = made

    def _import(self, node: ast.Import) -> None:
        for alias in node.names:
            kind = OWN_MODULE if alias.name.rpartition(".")[2] in self.own_modules else LIBRARY + alias.name
            self.names.imported[alias.asname or alias.name.partition(".")[0]] = Step(kind)

    def _importfrom(self, node: ast.ImportFrom) -> None:
        is_own = (node.module or "").rpartition(".")[2] in self.own_modules
        for alias in node.names:
            name = alias.asname or alias.name
            if not is_own:
                self.names.imported[name] = Step(OWN_MODULE if alias.name in self.own_modules else LIBRARY + alias.name)
            elif value := self.names.module.get(alias.name):
                self.scope.values[name] = value

    _asyncfor = _for
    _asyncfunctiondef = _functiondef


def _assigned_in(statements: list[ast.stmt]) -> set[str]:
    nodes = (node for statement in statements for node in ast.walk(statement))
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
