"""What one top-level statement does with the module's names, as far as reading it can tell."""

import ast
import re
from collections.abc import Iterable, Iterator

# Methods that change their object even where their result is used.
_CHANGING = {"pop", "popleft", "popitem", "setdefault", "fit", "fit_transform", "partial_fit", "load_state_dict"}
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Usage:
    """Of code as it runs. `later` is the same for the functions that it defines, all together."""

    def __init__(self) -> None:
        self.reads: set[str] = set()
        self.binds: set[str] = set()
        # Names with an item or attribute that is assigned, and names with a method that is called for its effect.
        self.stores_in: set[str] = set()
        self.acts_on: set[tuple[str, str]] = set()
        # The function, a name in its arguments, and whether the result is thrown away.
        self.passes: set[tuple[str, str, bool]] = set()
        # A new name, and the name whose object, or a part of it, it may stand for.
        self.aliases: set[tuple[str, str]] = set()
        self.attributes: set[str] = set()
        # Dotted names. `from a import b` gives `a.b`, which need not be a module.
        self.imports: set[str] = set()
        self.declared_global: set[str] = set()
        self.changes_its_arguments = False
        self.later: Usage | None = None

    def changes(self) -> set[str]:
        """The names whose objects it may change, other than by passing them on."""
        return self.stores_in | {name for name, _ in self.acts_on}

    def now_and_later(self) -> list["Usage"]:
        return [self, self.later] if self.later else [self]

    def take_in(self, inner: "Usage", local: set[str]) -> None:
        """Adds what an inner scope does with the names that are not its own."""
        self.reads |= inner.reads - local
        self.binds |= inner.binds - local
        self.stores_in |= inner.stores_in - local
        self.acts_on |= {each for each in inner.acts_on if each[0] not in local}
        self.passes |= {each for each in inner.passes if each[1] not in local}
        self.attributes |= inner.attributes
        self.imports |= inner.imports
        self.changes_its_arguments |= inner.changes_its_arguments

    def for_later(self) -> "Usage":
        self.later = self.later or Usage()
        return self.later


def usage_of(statement: ast.stmt) -> Usage:
    reader = _Reader()
    reader.visit(statement)
    return reader.usage


def root_of(node: ast.AST) -> str:
    """The `a` of `a.b[0].c()`; empty if the expression does not begin with a name."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Starred | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


class _Reader(ast.NodeVisitor):
    """Reads one scope, in the order in which it runs."""

    def __init__(self, *, is_function: bool = False) -> None:
        self.usage, self.is_function = Usage(), is_function

    def visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in filter(None, nodes):
            self.visit(node)

    def visit_Constant(self, node: ast.Constant) -> None:
        """pandas looks up a name that is marked in a string, as in `query("km > @LIMIT")`."""
        if isinstance(node.value, str) and "@" in node.value:
            self.usage.reads.update(re.findall(r"(?<!\w)@(\w+)", node.value))

    def visit_Name(self, node: ast.Name) -> None:
        # A loop's own variable owes nothing to an earlier statement.
        if not isinstance(node.ctx, ast.Store) and (self.is_function or node.id not in self.usage.binds):
            self.usage.reads.add(node.id)
        if not isinstance(node.ctx, ast.Load):
            self.usage.binds.add(node.id)

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> None:
        if not isinstance(node.ctx, ast.Load):
            self.usage.stores_in.add(root_of(node))
        self.visit(node.value)
        if isinstance(node, ast.Attribute):
            self.usage.attributes.add(node.attr)
        else:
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
        self.visit_all([ast.Name(root_of(node.target), ast.Load()), node.value, node.target])

    def visit_For(self, node: ast.For | ast.AsyncFor) -> None:
        self._assign([node.target], node.iter)
        self.visit_all(node.body + node.orelse)

    visit_AsyncFor = visit_For

    def _assign(self, targets: list[ast.expr], value: ast.expr | None) -> None:
        self.visit_all([value, *targets])
        for origin in _shared_by(value):
            self.usage.aliases.update((name, origin) for target in targets for name in _shared_by(target))

    def visit_Expr(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Call):
            self.visit_Call(node.value, is_for_effect=True)
        else:
            self.visit(node.value)

    def visit_Call(self, node: ast.Call, *, is_for_effect: bool = False) -> None:
        function, usage = root_of(node), self.usage
        if isinstance(node.func, ast.Attribute) and (is_for_effect or node.func.attr in _CHANGING):
            usage.acts_on.add((function, node.func.attr))
        arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
        usage.passes.update((function, name, is_for_effect) for each in arguments for name in _shared_by(each))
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
        inner.visit_all(node.body if isinstance(node, _FUNCTIONS) else [node.body])
        body, names = inner.usage, {each.arg for each in parameters}
        body.acts_on |= {(origin, "") for alias, origin in body.aliases if alias in body.changes()}
        body.changes_its_arguments |= not (names - {"self"}).isdisjoint(body.changes())
        for each in body.now_and_later():
            self.usage.for_later().take_in(each, (names | body.binds) - body.declared_global - each.declared_global)
        self.usage.for_later().declared_global |= body.declared_global
        if isinstance(node, _FUNCTIONS):
            self.visit_all([node.returns])
            self._define(node)

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self.visit_all([*node.bases, *node.keywords])
        inner = _Reader()
        inner.visit_all(node.body)
        self._take_in(inner.usage, inner.usage.binds)
        self.usage.reads |= inner.usage.reads  # as in `rate = rate`
        self._define(node)

    def _define(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> None:
        self.visit_all(node.decorator_list)
        for decorator in node.decorator_list:
            if isinstance(method := getattr(decorator, "func", decorator), ast.Attribute):
                self.usage.acts_on.add((root_of(method), method.attr))
        self.usage.binds.add(node.name)

    def _take_in(self, inner: Usage, local: set[str]) -> None:
        self.usage.take_in(inner, local)
        if inner.later:
            self.usage.for_later().take_in(inner.later, set())

    def generic_visit(self, node: ast.AST) -> None:
        if isinstance(node, _COMPREHENSIONS):
            inner = _Reader()
            inner.visit_all(part for each in node.generators for part in (each.iter, each.target, *each.ifs))
            for item in [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]:
                inner.visit(ast.Expr(item))  # some are written only for their effect
            local = {name for each in node.generators for name in _shared_by(each.target)}
            self._take_in(inner.usage, local)
            self.usage.reads |= inner.usage.reads
            return
        # `except ... as name`, and a name in a pattern.
        if isinstance(name := getattr(node, "name", None) or getattr(node, "rest", None), str):
            self.usage.binds.add(name)
        super().generic_visit(node)


def imported_path(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    """A relative one begins with a dot."""
    if isinstance(node, ast.Import):
        return alias.name
    return "." * node.level + ".".join(filter(None, [node.module, alias.name]))


def _shared_by(node: ast.AST | None) -> Iterator[str]:
    """The names whose objects, or parts of them, an expression may give without copying."""
    match node:
        case ast.Name():
            yield node.id
        case ast.Attribute() | ast.Subscript() | ast.Starred():
            yield from _shared_by(node.value)
        case ast.Tuple() | ast.List():
            for item in node.elts:
                yield from _shared_by(item)
        case ast.Dict():
            for item in node.values:
                yield from _shared_by(item)
        case ast.Call(func=ast.Attribute(value=owner, attr="values" | "items" | "get" | "setdefault" | "parameters")):
            yield from _shared_by(owner)
        case ast.Call(func=ast.Name(id="enumerate" | "zip" | "reversed")):
            for item in node.args:
                yield from _shared_by(item)
