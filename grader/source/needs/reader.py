"""Reads one top-level statement into a Usage."""

import ast
import re
import sys
from _thread import allocate_lock
from collections import defaultdict
from collections.abc import Iterable

from grader.source.needs import vocabulary
from grader.source.needs.sharing import arguments_of, result_of, root_of, shared_by
from grader.source.needs.usage import Usage, closure
from grader.source.rewriting import called_name

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_COMPUTATIONS = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.FormattedValue)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_RETURNED = "return"
_CHANGING_LIMIT = allocate_lock()  # `threading` would slow the start of every run


def usage_of(statement: ast.stmt) -> Usage:
    """Any thread may call it."""
    reader = _Reader()
    with _CHANGING_LIMIT:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(15 * limit)  # Python compiles a sum or an `elif` chain that is deeper than its own limit
        try:
            reader.visit(statement)
        finally:
            sys.setrecursionlimit(limit)
    return reader.usage


def imported_path(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    """A relative one begins with a dot."""
    if isinstance(node, ast.Import):
        return alias.name
    return "." * node.level + ".".join(filter(None, [node.module, alias.name]))


class _Reader(ast.NodeVisitor):
    """Reads one scope, in the order in which it runs."""

    def __init__(self, *, is_function: bool = False) -> None:
        self.usage, self.is_function = Usage(), is_function
        self._only_read: set[ast.AST] = set()

    def visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in filter(None, nodes):
            self.visit(node)

    def _mark_only_read(self, nodes: Iterable[ast.AST]) -> None:
        for node in nodes:
            while isinstance(node, ast.Attribute | ast.Subscript):
                node = node.value
            self._only_read.add(node)

    def visit_Constant(self, node: ast.Constant) -> None:
        if isinstance(node.value, str):
            self.usage.texts.add(node.value)
            if "@" in node.value:  # pandas looks up a name that is marked so, as in `query("km > @LIMIT")`
                self.usage.reads.update(re.findall(r"(?<!\w)@(\w+)", node.value))

    def visit_Name(self, node: ast.Name) -> None:
        # A loop's own variable owes nothing to an earlier statement.
        if not isinstance(node.ctx, ast.Store) and (self.is_function or node.id not in self.usage.binds):
            self.usage.reads.add(node.id)
        if not isinstance(node.ctx, ast.Load):
            self.usage.binds.add(node.id)
        elif node not in self._only_read:
            self.usage.handles.add(node.id)

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> None:
        # A method such as `append` may be handed on, and called where we cannot see.
        if not isinstance(node.ctx, ast.Load) or getattr(node, "attr", "") in ("append", "extend", "update"):
            self.usage.stores_in.add(root_of(node))
        if not isinstance(node.ctx, ast.Load):
            self.usage.assigns_in.add(root_of(node))
        self.visit(node.value)
        if isinstance(node, ast.Attribute):
            self.usage.attributes.add(node.attr)
        else:
            self._mark_only_read([node.slice])
            self.visit(node.slice)

    visit_Subscript = visit_Attribute

    def visit_Assign(self, node: ast.Assign) -> None:
        self._assign(node.targets, node.value)

    def visit_AnnAssign(self, node: ast.AnnAssign | ast.NamedExpr) -> None:
        self.visit_all([getattr(node, "annotation", None)])
        if node.value or self.is_function:
            self._assign([node.target], node.value)

    visit_NamedExpr = visit_AnnAssign

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.usage.stores_in.add(root_of(node.target))
        self._mark_only_read([node.value])
        self.visit_all([ast.Name(root_of(node.target), ast.Load()), node.value, node.target])

    def visit_For(self, node: ast.For | ast.AsyncFor | ast.comprehension) -> None:
        self._assign([node.target], node.iter)
        self.visit_all(node.ifs if isinstance(node, ast.comprehension) else node.body + node.orelse)

    visit_AsyncFor = visit_comprehension = visit_For

    def visit_withitem(self, node: ast.withitem) -> None:
        self._assign([node.optional_vars] if node.optional_vars else [], node.context_expr)

    def _assign(self, targets: list[ast.expr], value: ast.expr | None) -> None:
        self.visit_all([value, *targets])
        for origin in shared_by(value):
            self.usage.aliases.update((name, origin) for target in targets for name in shared_by(target))

    def visit_Return(self, node: ast.Return) -> None:
        self.visit_all([node.value])
        self.usage.aliases.update((_RETURNED, origin) for origin in shared_by(node.value))

    def visit_Expr(self, node: ast.Expr) -> None:
        self._mark_only_read([node.value])
        if isinstance(node.value, ast.Call):
            self.visit_Call(node.value, is_for_effect=True)
        else:
            self.visit(node.value)

    def visit_Call(self, node: ast.Call, *, is_for_effect: bool = False) -> None:
        function, arguments, usage = called_name(node.func), arguments_of(node), self.usage
        if isinstance(node.func, ast.Attribute):
            owner = root_of(node)
            usage.calls_on.add((owner, function, is_for_effect))
            if function.startswith(vocabulary.KEEPS_ARGUMENTS):
                usage.aliases.update((owner, each.id) for each in arguments if isinstance(each, ast.Name))
        elif function in vocabulary.ONLY_READ:
            self._mark_only_read(arguments)
        usage.passes.update((name, function, is_for_effect) for each in arguments for name in shared_by(each))
        for keyword in node.keywords:
            if keyword.arg in ("out", "inplace"):
                usage.stores_in.add(root_of(keyword.value if keyword.arg == "out" else node))
        self.visit_all([node.func, *arguments])

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            self.usage.binds.add(alias.asname or alias.name.partition(".")[0])
            self.usage.imports.add(imported_path(node, alias))

    visit_ImportFrom = visit_Import

    def visit_Global(self, node: ast.Global) -> None:
        self.usage.declared_global.update(node.names)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> None:
        parameters = [each for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg)]
        self.visit_all([*node.args.defaults, *node.args.kw_defaults, *(each.annotation for each in parameters)])
        inner = _Reader(is_function=True)
        inner.visit_all(node.body if isinstance(node, _FUNCTIONS) else [ast.Return(node.body)])
        body, names = inner.usage, {each.arg for each in parameters}
        local = (names | body.binds) - body.declared_global
        changed, origins = _through_aliases(body)
        for each in body.now_and_later():
            self.usage.for_later().take_in(each, local - each.declared_global)
        self.usage.for_later().declared_global |= body.declared_global
        if isinstance(node, _FUNCTIONS):
            harmless = vocabulary.ONLY_READ | vocabulary.PLOTS
            handed_on = {name for name, function, alone in body.passes if alone and function not in harmless}
            if (names - {"self"}) & (changed | handed_on):
                self.usage.argument_changers.add(node.name)
            if parameters and parameters[0].arg in changed:
                self.usage.owner_changers.add(node.name)
            self.usage.aliases.update((result_of(node.name), each) for each in closure({_RETURNED}, origins) - local)
            self.visit_all([node.returns])
            self._define(node)

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self.visit_all([*node.bases, *node.keywords])
        inner = _Reader()
        inner.visit_all(node.body)
        self._take_in(inner.usage, inner.usage.binds)
        self._define(node)

    def _define(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> None:
        self.visit_all(node.decorator_list)
        for decorator in node.decorator_list:
            if isinstance(method := getattr(decorator, "func", decorator), ast.Attribute):
                self.usage.calls_on.add((root_of(method), method.attr, True))
        self.usage.binds.add(node.name)

    def _take_in(self, inner: Usage, local: set[str]) -> None:
        """For a scope that runs at once, and may read a name from outside before it binds its own."""
        self.usage.take_in(inner, local)
        self.usage.reads |= inner.reads
        if inner.later:
            self.usage.for_later().take_in(inner.later, set())

    def generic_visit(self, node: ast.AST) -> None:
        if isinstance(node, _COMPREHENSIONS):
            inner = _Reader()
            items = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
            inner.visit_all([*node.generators, *items])
            _through_aliases(inner.usage)
            self._take_in(inner.usage, {name for each in node.generators for name in shared_by(each.target)})
            return
        if isinstance(node, _COMPUTATIONS):
            self._mark_only_read(ast.iter_child_nodes(node))
        # `except ... as name`, and a name in a pattern.
        if isinstance(name := getattr(node, "name", None) or getattr(node, "rest", None), str):
            self.usage.binds.add(name)
        super().generic_visit(node)


def _through_aliases(scope: Usage) -> tuple[set[str], dict[str, set[str]]]:
    """Records a change made through a local name under the names that it stands for. Gives those, and the links."""
    origins: dict[str, set[str]] = defaultdict(set)
    for alias, origin in scope.aliases:
        origins[alias].add(origin)
    direct = {name for each in scope.now_and_later() for name in each.changes()}
    changed = closure(direct & scope.binds, origins) | direct
    scope.calls_on |= {(name, "", True) for name in changed - direct}
    return changed, origins
